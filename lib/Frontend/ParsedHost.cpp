#include "Frontend/ParsedHost.h"
#include "Frontend/Comments.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/ArgumentsAdjusters.h"

using namespace clang;

namespace clcheck {

namespace {

class ErrorKeeper final : public DiagnosticConsumer {
public:
  explicit ErrorKeeper(std::string &First) : First(First) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || !First.empty())
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    First = Message.str();
    if (Info.hasSourceManager())
      if (PresumedLoc At =
              Info.getSourceManager().getPresumedLoc(Info.getLocation());
          At.isValid())
        First += llvm::formatv(" ({0}:{1})",
                               displayPath(normalPath(At.getFilename())),
                               At.getLine());
  }

private:
  std::string &First;
};

class SkipLibraries final : public ASTConsumer {
public:
  bool shouldSkipFunctionBody(Decl *Function) override {
    return Function->getASTContext().getSourceManager().isInSystemHeader(
        Function->getLocation());
  }
};

class HostAction final : public ASTFrontendAction {
protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<SkipLibraries>();
  }
};

} // namespace

static Expected<std::shared_ptr<CompilerInvocation>>
invocationFor(const Program &Source, ArrayRef<std::string> Command) {
  Expected<std::string> Resources = helperPath("../lib/clcheck");
  if (!Resources)
    return Resources.takeError();
  std::string Folder = normalPath(".", Source.Options.Folder);
  std::vector<std::string> Words =
      tooling::getClangStripDependencyFileAdjuster()(Command.vec(),
                                                     Source.File);
  // From there, Clang finds the system's C++ library.
  Words[0] = StringRef(Words[0]).contains("++") ? "/usr/bin/clang++"
                                                : "/usr/bin/clang";
  // An assert is a check in a release build too, as far as its author goes.
  Words.insert(llvm::find(Words, "--"),
               {"-Wno-everything", "-w", "-UNDEBUG",
                "-resource-dir=" + *Resources, "-working-directory=" + Folder});
  SmallVector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  // The command may be for GCC, whose own options do no harm.
  DiagnosticOptions Defaults;
  CreateInvocationOptions Options;
  Options.RecoverOnError = true;
  Options.VFS = llvm::vfs::createPhysicalFileSystem();
  Options.Diags = CompilerInstance::createDiagnostics(
      *Options.VFS, Defaults, new IgnoringDiagConsumer());
  std::shared_ptr<CompilerInvocation> Made =
      createInvocation(Pointers, Options);
  if (!Made || Made->getFrontendOpts().Inputs.size() != 1)
    return failure("its compile command does not compile one file");

  // Places are named by the paths that Clang is given.
  for (HeaderSearchOptions::Entry &Searched :
       Made->getHeaderSearchOpts().UserEntries)
    Searched.Path = normalPath(Searched.Path, Folder);
  FrontendOptions &Front = Made->getFrontendOpts();
  Front.Inputs[0] = FrontendInputFile(Source.File, Front.Inputs[0].getKind());
  Front.SkipFunctionBodies = true;
  Made->getDependencyOutputOpts() = {};
  Made->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  Made->getDiagnosticOpts().DiagnosticLogFile.clear();
  Made->getPreprocessorOpts().ImplicitPCHInclude.clear();
  Made->getPreprocessorOpts().addRemappedFile(
      Source.File,
      llvm::MemoryBuffer::getMemBuffer(Source.Text, Source.File).release());
  return Made;
}

ParsedHost::ParsedHost(const Program &Source)
    : Files(llvm::makeIntrusiveRefCnt<TrackedFiles>(Source, decodeText)) {}

ParsedHost::~ParsedHost() {
  if (Action)
    Action->EndSourceFile();
}

Expected<std::unique_ptr<ParsedHost>>
ParsedHost::parse(const Program &Source, ArrayRef<std::string> Command) {
  auto Invocation = invocationFor(Source, Command);
  if (!Invocation)
    return Invocation.takeError();
  std::unique_ptr<ParsedHost> Parsed(new ParsedHost(Source));
  Parsed->Compiler = std::make_unique<CompilerInstance>(std::move(*Invocation));
  CompilerInstance &Compiler = *Parsed->Compiler;
  Compiler.setVirtualFileSystem(Parsed->Files);
  Compiler.createDiagnostics(new ErrorKeeper(Parsed->FirstError));
  Compiler.createFileManager();
  auto Parse = std::make_unique<HostAction>();
  if (!Compiler.createTarget() ||
      !Parse->BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]))
    return failure("Clang could not start: {0}", Parsed->FirstError);
  Parsed->Action = std::move(Parse);
  CommentCollector Comments(Compiler.getPreprocessor());
  if (llvm::Error Failed = Parsed->Action->Execute())
    return Failed;
  if (!Parsed->FirstError.empty())
    return failure("{0}", Parsed->FirstError);
  Parsed->Nolints = Comments.suppressions(Parsed->locator());
  return Parsed;
}

ASTContext &ParsedHost::context() const { return Compiler->getASTContext(); }

Preprocessor &ParsedHost::preprocessor() const {
  return Compiler->getPreprocessor();
}

Locator ParsedHost::locator() const {
  return {Compiler->getSourceManager(), Compiler->getLangOpts()};
}

} // namespace clcheck
