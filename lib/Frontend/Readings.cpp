// The part of ParsedProgram that chooses among ways to read a program.

#include "Frontend/ParsedProgram.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace clcheck {

std::vector<Finding> ParsedProgram::errors() const {
  std::vector<Finding> Errors;
  for (const CompilerDiagnostic &Said : diagnostics())
    if (Said.Found.Level == Severity::Error)
      Errors.push_back(Said.Found);
  return Errors;
}

ParsedProgram::Result ParsedProgram::read(const Reading &Way) {
  Result Parsed = readOnce(Way);
  if (!Parsed || !(*Parsed)->hasErrors() || !(*Parsed)->hasSkippedBodies())
    return Parsed;
  Reading Whole = Way;
  Whole.Skips = nullptr;
  return readOnce(Whole);
}

std::unique_ptr<ParsedProgram>
ParsedProgram::readAgain(const llvm::BitVector &Skipped) const {
  auto Skips = [&](ArrayRef<Definition> Earlier) {
    return Earlier.size() < Skipped.size() && Skipped[Earlier.size()];
  };
  std::unique_ptr<ParsedProgram> Again =
      expectedToOptional(readOnce({Source, Device, Triple, Granted,
                                   /*IsTentative=*/true, Skips}))
          .value_or(nullptr);
  auto FingerprintsOf = [](const ParsedProgram &Parsed) {
    return llvm::map_range(Parsed.recorder().definitions(),
                           std::mem_fn(&Definition::Fingerprint));
  };
  // A header may have changed meanwhile, or a body may need declarations that
  // the first reading could do without.
  if (!Again || Again->hasErrors() || Again->recorder().hasRemoteWarnings() ||
      Again->recorder().hasHiddenCalls() ||
      !llvm::equal(FingerprintsOf(*this), FingerprintsOf(*Again)))
    return nullptr;
  Again->Rejections = Rejections;
  Again->DefaultLanguageErrors = DefaultLanguageErrors;
  return Again;
}

std::vector<Rejection> ParsedProgram::grantableErrors() const {
  unsigned Version = Source.language().Version;
  auto IsGrantable = [&](const Facility *Lacked) {
    return Lacked && Version >= Lacked->Since &&
           !Lacked->isSupported(Assumed, Version);
  };
  std::vector<Rejection> Found;
  for (const CompilerDiagnostic &Said : diagnostics()) {
    Need Lacks = Said.Lacks;
    // With no -cl-std, reading it as 2.0 is the shorter story.
    if (Said.Id == diag::err_typecheck_incompatible_address_space &&
        Source.Options.Stated)
      Lacks = {facilityNamed("__opencl_c_generic_address_space"),
               "this pointer conversion", "address space"};
    if (Said.Found.Level == Severity::Error && IsGrantable(Lacks.Of))
      Found.push_back({Said.Found, Lacks});
  }
  if (!Found.empty() || errors().empty())
    return Found;
  // The lack of an overload shows only in that no other one fits.
  for (const ExtensionPragma &Pragma : pragmas())
    if (Pragma.Enables && IsGrantable(facilityNamed(Pragma.Name)))
      return {{errors().front(),
               {facilityNamed(Pragma.Name), "this code", Pragma.Name}}};
  return {};
}

std::unique_ptr<ParsedProgram>
ParsedProgram::readWithGrants(Reading Way, const ParsedProgram &Failed) {
  std::unique_ptr<ParsedProgram> Last;
  std::vector<Rejection> All;
  // Each round grants at least one more facility, so the rounds end.
  for (const ParsedProgram *Tried = &Failed; Tried->hasErrors();
       Tried = Last.get()) {
    std::vector<Rejection> More = Tried->grantableErrors();
    for (const Rejection &Next : More)
      if (!llvm::is_contained(Way.Granted, Next.Lacks.Of))
        Way.Granted.push_back(Next.Lacks.Of);
    // Clang does not start with a feature that needs one which it lacks.
    auto Parsed = More.empty() ? std::nullopt : expectedToOptional(read(Way));
    if (!Parsed)
      break;
    llvm::append_range(All, More);
    Last = std::move(*Parsed);
    Last->Rejections = All;
  }
  return Last;
}

ParsedProgram::Result ParsedProgram::parse(const Program &Source,
                                           const Profile &Device,
                                           StringRef Triple,
                                           const BodyFilter &Skips) {
  Reading Way{.Source = Source,
              .Device = Device.adjustedBy(Source.Options.Extensions),
              .Triple = Triple,
              .Skips = Skips};
  Result AsAsked = read(Way);
  if (!AsAsked || !(*AsAsked)->hasErrors() ||
      llvm::any_of((*AsAsked)->diagnostics(),
                   std::mem_fn(&CompilerDiagnostic::isMissingHeader)))
    return AsAsked;

  Way.IsTentative = true;
  std::vector<Finding> Errors = (*AsAsked)->errors();
  if (std::unique_ptr<ParsedProgram> Granted = readWithGrants(Way, **AsAsked)) {
    if (!Granted->hasErrors())
      return Granted;
    // The errors before this one are not the language's doing.
    if (std::vector<Finding> Left = Granted->errors(); !Left.empty())
      Errors.insert(Errors.begin(), Left.front());
  }
  if (Source.Options.fixesLanguageOf(Source.File))
    return AsAsked;

  // 3.0 first, since that is what NVIDIA and PoCL read.
  for (StringRef Standard : {"CL3.0", "CL2.0"}) {
    Way.Source.Options.Default = llvm::cantFail(Language::parse(Standard));
    if (Way.Source.Options.Default.Version > Device.DeviceVersion)
      continue;
    std::unique_ptr<ParsedProgram> Later =
        expectedToOptional(read(Way)).value_or(nullptr);
    if (Later && Later->hasErrors())
      Later = readWithGrants(Way, *Later);
    if (Later && !Later->hasErrors()) {
      Later->DefaultLanguageErrors = std::move(Errors);
      return Later;
    }
  }
  return AsAsked;
}

} // namespace clcheck
