#include "Frontend/ParsedProgram.h"
#include "Frontend/Comments.h"
#include "Frontend/TokenWatch.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/CodeCompleteConsumer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

static unsigned diagnosticCount(const DiagnosticsEngine &Said) {
  return Said.getNumWarnings() + Said.getNumErrors();
}

namespace {

class DirectiveRecorder final : public PPCallbacks {
public:
  explicit DirectiveRecorder(Directives &Seen) : Seen(Seen) {}

  void SourceRangeSkipped(SourceRange Lines, SourceLocation) override {
    Seen.Skipped.push_back(Lines);
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File)
      ++Seen.Entries[&File->getFileEntry()];
  }

  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind) override {
    --Seen.Entries[&File.getFileEntry()];
  }

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    if (Macro.getMacroInfo()->isVariadic())
      Seen.VariadicMacros.insert(Macro.getMacroInfo()->getDefinitionLoc());
  }

  void PragmaOpenCLExtension(SourceLocation NameAt, const IdentifierInfo *Name,
                             SourceLocation, unsigned State) override {
    // Higher states are Clang's own "begin" and "end".
    if (State <= 1)
      Seen.Pragmas.push_back({NameAt, Name->getName().str(), State == 1});
  }

private:
  Directives &Seen;
};

class DeclRecorder final : public ASTConsumer {
public:
  DeclRecorder(std::vector<Decl *> &Decls, const DiagnosticsEngine &Said,
               bool EndsAtError)
      : Decls(Decls), Said(Said), EndsAtError(EndsAtError) {}

  /// Null to let Clang skip every body that it would.
  void setDefinitions(DefinitionRecorder *Recorder) { Definitions = Recorder; }

  bool shouldSkipFunctionBody(Decl *Declared) override {
    return !Definitions ||
           Definitions->beginBody(*cast<FunctionDecl>(Declared));
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Decls, Group);
    if (Definitions)
      Definitions->endDeclaration(Decls.back(), diagnosticCount(Said));
    return !EndsAtError || !Said.hasUncompilableErrorOccurred();
  }
  void HandleInlineFunctionDefinition(FunctionDecl *Function) override {
    Decls.push_back(Function);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Decls.push_back(Variable);
  }

private:
  std::vector<Decl *> &Decls;
  const DiagnosticsEngine &Said;
  bool EndsAtError;
  DefinitionRecorder *Definitions = nullptr;
};

class ParseAction final : public ASTFrontendAction {
public:
  ParseAction(std::vector<Decl *> &Decls, bool EndsAtError)
      : Decls(Decls), EndsAtError(EndsAtError) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<DeclRecorder>(Decls, Compiler.getDiagnostics(),
                                          EndsAtError);
  }

private:
  std::vector<Decl *> &Decls;
  bool EndsAtError;
};

} // namespace

ParsedProgram::ParsedProgram(const Reading &Way)
    : Source(Way.Source), Device(Way.Device), Assumed(Device),
      Triple(Way.Triple), Granted(Way.Granted), IsTentative(Way.IsTentative),
      Compiler(std::make_unique<CompilerInstance>()),
      Collector(*Compiler, Source.File, Device) {
  for (const Facility *Lacked : Granted)
    Assumed.Capabilities.insert(Lacked->macroIn(300).str());
}

ParsedProgram::~ParsedProgram() {
  if (Action)
    Action->EndSourceFile();
}

/// Macros and paths are left out, since the tokens show what comes of them.
static std::string settingsOf(Program Source, const Profile &Device,
                              Declarations Builtins) {
  Source.Options.Macros.clear();
  Source.Options.IncludeFolders.clear();
  Source.Options.ForcedIncludes.clear();
  Source.Options.Folder = "/";
  return llvm::join(compilerArguments(Source, Device, Builtins, ""), " ") +
         Source.language().Standard.str() + Device.Processor;
}

llvm::Error ParsedProgram::run(Declarations Builtins, const BodyFilter &Skips,
                               llvm::function_ref<void()> BeforeParsing) {
  std::vector<std::string> Arguments =
      compilerArguments(Source, Assumed, Builtins, Triple);
  Arguments.push_back(Source.File);
  std::vector<const char *> Pointers;
  Pointers.reserve(Arguments.size());
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());

  auto Refusal = [&] {
    return failure("Clang could not start: {0}",
                   diagnostics().empty() ? "no reason given"
                                         : diagnostics().back().Found.Message);
  };
  DiagnosticOptions Defaults;
  DiagnosticsEngine Early(DiagnosticIDs::create(), Defaults, &Collector,
                          /*ShouldOwnClient=*/false);
  if (!CompilerInvocation::CreateFromArgs(Compiler->getInvocation(), Pointers,
                                          Early))
    return Refusal();
  Compiler->getPreprocessorOpts().addRemappedFile(
      Source.File,
      llvm::MemoryBuffer::getMemBuffer(Source.Text, Source.File).release());
  Compiler->setVirtualFileSystem(
      compilerFileSystem(Files, Source, Assumed, Builtins, Granted));
  Compiler->createDiagnostics(&Collector, /*ShouldOwnClient=*/false);
  Compiler->createFileManager();
  // Makes the main file known even if it is a pipe or does not exist.
  Compiler->getFileManager().getVirtualFileRef(
      Source.File, static_cast<off_t>(Source.Text.size()), 0);

  auto Parse = std::make_unique<ParseAction>(TopLevel, IsTentative);
  if (!Compiler->createTarget())
    return Refusal();
  if (Triple.empty())
    addVendorTarget(*Compiler, Device);
  if (!Parse->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs[0]))
    return Refusal();
  Action = std::move(Parse);
  Compiler->getPreprocessor().addPPCallbacks(
      std::make_unique<DirectiveRecorder>(Seen));
  Recorder = std::make_unique<DefinitionRecorder>(
      Compiler->getPreprocessor(),
      settingsOf({.File = Source.File, .Options = Source.Options}, Assumed,
                 Builtins),
      Skips);
  watchTokens(Compiler->getPreprocessor(), /*ForLint=*/Triple.empty(),
              *Recorder);
  if (BeforeParsing) {
    BeforeParsing();
  } else if (Triple.empty() && !Source.language().IsCpp) {
    // With this, the consumer is asked about each body.
    Compiler->getFrontendOpts().SkipFunctionBodies = true;
    static_cast<DeclRecorder &>(Compiler->getASTConsumer())
        .setDefinitions(Recorder.get());
  }
  CommentCollector Comments(Compiler->getPreprocessor());
  llvm::Error Failed = Action->Execute();
  Recorder->finish(diagnosticCount(Compiler->getDiagnostics()));
  Nolints = Comments.suppressions(locator());
  Launches = Comments.launchComments();
  return Failed;
}

bool ParsedProgram::lacksDeclarations() const {
  return llvm::any_of(diagnostics(), [&](const CompilerDiagnostic &Said) {
    if (Said.Token == "float32")
      return Device.has("cl_qcom_extra_vector_types");
    if (!Said.isUndeclared())
      return false;
    const Facility *Provider = facilityProviding(Said.Token);
    return Provider ? Provider->isSupported(Device, Source.language().Version)
                    : StringRef(Said.Token).starts_with("intel_") ||
                          StringRef(Said.Token).starts_with("arm_");
  });
}

ParsedProgram::Result ParsedProgram::readOnce(const Reading &Way) {
  std::unique_ptr<ParsedProgram> Parsed;
  for (Declarations Builtins :
       {Declarations::OnDemand, Declarations::Complete}) {
    // Clang's table goes by macros, and what is granted has none.
    if (Builtins == Declarations::OnDemand && !Way.Granted.empty())
      continue;
    Parsed.reset(new ParsedProgram(Way));
    if (llvm::Error Failed = Parsed->run(Builtins, Way.Skips))
      return Failed;
    if (!Parsed->lacksDeclarations())
      break;
  }
  return Parsed;
}

void ParsedProgram::complete(const Program &Source, const Profile &Device,
                             Declarations Builtins, const Location &At,
                             std::unique_ptr<CodeCompleteConsumer> Consumer) {
  ParsedProgram Parsed({Source, Device.adjustedBy(Source.Options.Extensions)});
  CompilerInstance &Compiler = *Parsed.Compiler;
  consumeError(Parsed.run(Builtins, nullptr, [&] {
    // Clang still parses the body that holds the place.
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    if (OptionalFileEntryRef File =
            Compiler.getFileManager().getOptionalFileRef(At.File))
      Compiler.getPreprocessor().SetCodeCompletionPoint(*File, At.Line,
                                                        At.Column);
    Compiler.createSema(TU_Complete, Consumer.get());
  }));
}

ASTContext &ParsedProgram::context() const { return Compiler->getASTContext(); }

Locator ParsedProgram::locator() const {
  return {Compiler->getSourceManager(), Compiler->getLangOpts()};
}

std::vector<LineRange> ParsedProgram::inactiveLines() const {
  const SourceManager &Sources = Compiler->getSourceManager();
  std::vector<LineRange> Lines;
  for (SourceRange Code : Seen.Skipped) {
    FileID File = Sources.getFileID(Code.getBegin());
    unsigned Entries = Seen.Entries.lookup(Sources.getFileEntryForID(File)) +
                       (File == Sources.getMainFileID());
    if (Entries == 1 && locator().isUserCode(Code.getBegin()))
      Lines.push_back({normalPath(Sources.getFilename(Code.getBegin())),
                       Sources.getSpellingLineNumber(Code.getBegin()),
                       Sources.getSpellingLineNumber(Code.getEnd())});
  }
  return Lines;
}

std::map<std::string, StringRef> ParsedProgram::userFiles() const {
  const SourceManager &Sources = Compiler->getSourceManager();
  std::map<std::string, StringRef> Texts;
  for (const auto &[File, Contents] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (!File.getName().starts_with(BuiltinFolder))
      Texts[normalPath(File.getName())] =
          Contents->getBufferDataIfLoaded().value_or("");
  return Texts;
}

bool ParsedProgram::mentions(StringRef Text) const {
  return llvm::any_of(userFiles(), [&](const auto &File) {
    return File.second.contains(Text);
  });
}

bool ParsedProgram::hasSkippedBodies() const {
  return llvm::any_of(Recorder->definitions(),
                      std::mem_fn(&Definition::IsSkipped));
}

bool ParsedProgram::hasErrors() const {
  return Compiler->getDiagnostics().hasUncompilableErrorOccurred();
}

} // namespace clcheck
