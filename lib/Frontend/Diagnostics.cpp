#include "Frontend/Diagnostics.h"
#include "Core/Extensions.h"
#include "Frontend/Advice.h"
#include "Frontend/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace clcheck {

static bool namesLocalMemory(const Diagnostic &Info,
                             const ASTContext &Context) {
  // Clang analyses each function as soon as it has parsed it.
  const FunctionDecl *Function = nullptr;
  for (const Decl *Next : Context.getTranslationUnitDecl()->decls())
    if (isa<FunctionDecl>(Next) && !Next->isImplicit())
      Function = cast<FunctionDecl>(Next);
  if (!Function)
    return false;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  return llvm::any_of(Function->decls(), [&](const Decl *Candidate) {
    const auto *Variable = dyn_cast<VarDecl>(Candidate);
    return Variable &&
           Message.starts_with("variable '" + Variable->getNameAsString() +
                               "'") &&
           Variable->getType().getAddressSpace() == LangAS::opencl_local;
  });
}

bool DiagnosticCollector::isWrong(const Diagnostic &Info) const {
  switch (Info.getID()) {
  case diag::warn_pragma_unknown_extension:
  case diag::warn_pragma_unsupported_extension: {
    // The device knows its extensions better than Clang does.
    StringRef Name = Info.getArgIdentifier(0)->getName();
    return Device.has(Name) &&
           (Info.getID() == diag::warn_pragma_unknown_extension ||
            !facilityNamed(Name));
  }
  case diag::warn_sometimes_uninit_var:
  case diag::warn_maybe_uninit_var:
    // Clang does not know that another work-item may have set it.
    return namesLocalMemory(Info, Compiler.getASTContext());
  default:
    return false;
  }
}

Location DiagnosticCollector::placeOf(const Diagnostic &Info) const {
  if (!Info.hasSourceManager())
    return {File};
  Locator Places(Info.getSourceManager(), Compiler.getLangOpts());
  if (!Places.isUserCode(Info.getLocation()))
    return {File};
  return Places.locate(Info.getLocation(), Info.getNumRanges()
                                               ? Info.getRange(0).getAsRange()
                                               : SourceRange());
}

void DiagnosticCollector::advise(CompilerDiagnostic &Said,
                                 const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Said.At));
  size_t Column = Sources.getColumnNumber(File, Offset) - 1;
  StringRef Line = Sources.getBufferData(File).substr(Offset - Column);
  auto [Spelled, SpelledAt] = Sources.getDecomposedSpellingLoc(Said.At);
  std::string Advice =
      adviceOnCharacter(Sources.getBufferData(Spelled).substr(SpelledAt));
  if (Advice.empty() && Said.Found.Level == Severity::Error)
    Advice =
        adviceFor(Said, Line.substr(0, Line.find_first_of("\r\n")), Column);
  if (Advice.empty() && suggestsMissingContext(Said) &&
      !std::exchange(HasHinted, true))
    Advice =
        "if the host passes options or joins several files, give clcheck "
        "the same: with -D, -I and -include, in compile_commands.json, or as "
        "'options' and 'programs' in .clcheck.yaml";
  // One mistake often brings several errors.
  if (!Advice.empty() && Advised.emplace(Said.Found.At.Line, Advice).second)
    Said.Found.note(Said.Found.At, "{0}", Advice);
}

void DiagnosticCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                           const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Location At = placeOf(Info);
  if (Level == DiagnosticsEngine::Note) {
    // A built-in's overloads would each bring a note that shows nothing.
    if (!DroppedLast && At.Line && !Message.starts_with("candidate function"))
      Collected.back().Found.note(At, "{0}", Message);
    return;
  }
  // INFINITY, for one, is warned about as a macro and again as a value.
  bool Repeats = !Collected.empty() && Level == DiagnosticsEngine::Warning &&
                 Collected.back().Id == Info.getID() && At.Line &&
                 Collected.back().Found.At.place() == At.place();
  DroppedLast = Level < DiagnosticsEngine::Warning || Repeats || isWrong(Info);
  if (DroppedLast)
    return;

  bool IsError = Level >= DiagnosticsEngine::Error;
  CompilerDiagnostic Next{
      {(IsError ? CompileErrorRule : CompileWarningRule).str(),
       IsError ? Severity::Error : Severity::Warning, Message.str().str(), At},
      Info.getID(),
      Info.getLocation()};
  if (At.Line) {
    const SourceManager &Sources = Info.getSourceManager();
    const LangOptions &Lang = Compiler.getLangOpts();
    SourceLocation Spelled = Sources.getSpellingLoc(Next.At);
    SmallString<32> Buffer;
    Next.Token = Lexer::getSpelling(Spelled, Buffer, Sources, Lang);
    Locator Places(Sources, Lang);
    if (Spelled != Sources.getFileLoc(Next.At) && Places.isUserCode(Spelled) &&
        !Sources.isWrittenInScratchSpace(Spelled))
      Next.Found
          .note(Places.locate(Spelled), "expanded from macro '{0}'",
                Lexer::getImmediateMacroName(Next.At, Sources, Lang))
          .anchor();
    advise(Next, Sources);
  }
  Collected.push_back(std::move(Next));
}

} // namespace clcheck
