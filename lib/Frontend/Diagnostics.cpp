#include "Frontend/Diagnostics.h"
#include "Core/Extensions.h"
#include "Frontend/Advice.h"
#include "Frontend/DiagnosticArguments.h"
#include "Frontend/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticLex.h"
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
  auto Name = DeclarationName::getFromOpaqueInteger(Info.getRawArg(0));
  return llvm::any_of(Function->decls(), [&](const Decl *Candidate) {
    const auto *Variable = dyn_cast<VarDecl>(Candidate);
    return Variable && Variable->getDeclName() == Name &&
           Variable->getType().getAddressSpace() == LangAS::opencl_local;
  });
}

bool CompilerDiagnostic::isMissingHeader() const {
  return llvm::is_contained<unsigned>(
      {diag::err_pp_file_not_found, diag::err_pp_file_not_found_typo_not_fatal,
       diag::err_pp_file_not_found_angled_include_not_fatal},
      Id);
}

bool CompilerDiagnostic::isUndeclared() const {
  return llvm::is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
       diag::err_undeclared_use, diag::err_undeclared_use_suggest,
       diag::ext_implicit_function_decl_c99},
      Id);
}

static Need needBehind(const CompilerDiagnostic &Said, const Diagnostic &Info,
                       unsigned Version) {
  Need OfName{facilityProviding(Said.Token), "'" + Said.Token + "'",
              Said.Token};
  Need OfHalf{facilityNamed("cl_khr_fp16"), "a value of type 'half'", "half"};
  switch (Said.Id) {
  case diag::err_half_const_requires_fp16:
    return OfHalf;
  case diag::err_opencl_cast_to_half:
  case diag::err_opencl_half_declaration:
  case diag::err_opencl_half_load_store:
  case diag::err_opencl_invalid_param:
  case diag::err_opencl_invalid_return:
    return hasTypeArgument(
               Info,
               [](QualType Type) {
                 return Type->getPointeeOrArrayElementType()->isHalfType();
               })
               ? OfHalf
               : Need();
  case diag::err_opencl_requires_extension:
    // Such as "cl_khr_fp64 and __opencl_c_fp64".
    return {facilityNamed(stringArgument(Info, 2).split(' ').first),
            OfName.What, "requires"};
  case diag::err_opencl_global_invalid_addr_space:
    if (Version < 300 || stringArgument(Info, 1) != "constant")
      return {};
    return {facilityNamed("__opencl_c_program_scope_global_variables"),
            "a program-scope variable outside __constant", "must reside"};
  case diag::err_blocks_disable:
    return {facilityNamed("__opencl_c_device_enqueue"), "a block", "blocks"};
  case diag::err_opencl_unknown_type_specifier:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
    return OfName;
  default:
    return Said.isUndeclared() ? OfName : Need();
  }
}

/// A built-in's overloads would each bring a note that shows nothing.
static bool isOverloadNote(unsigned Id) {
  return llvm::is_contained<unsigned>(
      {diag::note_ovl_candidate, diag::note_ovl_candidate_arity,
       diag::note_ovl_candidate_arity_one, diag::note_ovl_candidate_bad_conv,
       diag::note_ovl_candidate_bad_addrspace,
       diag::note_ovl_candidate_bad_cvr},
      Id);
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
                                 const Diagnostic &Info) {
  const SourceManager &Sources = Info.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Said.At));
  size_t Column = Sources.getColumnNumber(File, Offset) - 1;
  StringRef Line = Sources.getBufferData(File).substr(Offset - Column);
  auto [Spelled, SpelledAt] = Sources.getDecomposedSpellingLoc(Said.At);
  std::string Advice =
      adviceOnCharacter(Sources.getBufferData(Spelled).substr(SpelledAt));
  if (Advice.empty() && Said.Found.Level == Severity::Error)
    Advice = adviceFor(Said, Info, Line.substr(0, Line.find_first_of("\r\n")),
                       Column);
  if (Advice.empty() && suggestsMissingContext(Said) &&
      !std::exchange(HasHinted, true))
    Advice = MissingContextAdvice;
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
    if (!DroppedLast && At.Line && !isOverloadNote(Info.getID()))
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
    advise(Next, Info);
    Next.Lacks = needBehind(Next, Info, Lang.getOpenCLCompatibleVersion());
    Next.Found.RestsOnProfile =
        Next.Lacks.Of &&
        !Next.Lacks.Of->isSupported(Device, Lang.getOpenCLCompatibleVersion());
  }
  Collected.push_back(std::move(Next));
}

} // namespace clcheck
