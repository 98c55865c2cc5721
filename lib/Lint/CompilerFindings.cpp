#include "Lint/CompilerFindings.h"
#include "Frontend/Advice.h"
#include "Support/Text.h"
#include "clang/Basic/DiagnosticLex.h"

using namespace llvm;

namespace clcheck {

static void listNames(Finding &Cause, ArrayRef<MissingName> Missing) {
  constexpr size_t MostNamed = 24;
  std::vector<std::string> Names;
  for (const MissingName &Next : Missing.take_front(MostNamed)) {
    Names.push_back("'" + Next.Name + "'");
    Cause.note({Cause.At.File}, "'{0}' seems to be {1}", Next.Name,
               Next.description());
  }
  if (Missing.size() > MostNamed)
    Names.push_back(counted(Missing.size() - MostNamed, "other name"));
  Cause.Message = listed(Names) + " are not defined";
}

std::vector<Finding> compilerFindings(const ParsedProgram &Parsed,
                                      ArrayRef<MissingName> Missing) {
  ArrayRef<CompilerDiagnostic> All = Parsed.diagnostics();
  const auto *Cause = find_if(All, [&](const CompilerDiagnostic &Said) {
    return Said.isMissingHeader() ||
           Said.Id == clang::diag::err_pp_hash_error ||
           (!Missing.empty() && &Said == Missing.front().First);
  });
  // After a mistake on its own line, the name may be a consequence itself.
  if (Cause != All.end() && Cause != All.begin() &&
      Cause[-1].Found.Level == Severity::Error && !Cause[-1].Lacks.Of &&
      Cause[-1].Found.At.sharesLineWith(Cause->Found.At))
    Cause = All.end();
  std::vector<Finding> Findings;
  for (const CompilerDiagnostic &Said : make_range(All.begin(), Cause))
    Findings.push_back(Said.Found);
  if (Cause == All.end())
    return Findings;

  Finding &Found = Findings.emplace_back(Cause->Found);
  Found.Claims.push_back(Claim::ofConsequences());
  size_t Hidden = std::count_if(Cause + 1, All.end(), [](const auto &Said) {
    return Said.Found.Level == Severity::Error;
  });
  if (Missing.size() > 1 && Cause == Missing.front().First) {
    // Clang's guess at a misspelling is wrong where much is missing.
    Found.Notes.clear();
    listNames(Found, Missing);
    Found.note({Found.At.File}, "{0}", MissingContextAdvice);
    return Findings;
  }
  for (const MissingName &Next : Missing)
    Found.note({Found.At.File}, "'{0}' seems to be {1}", Next.Name,
               Next.description());
  if (Hidden)
    Found.note({Found.At.File}, "{0} that may follow from this {1} not shown",
               counted(Hidden, "error"), Hidden == 1 ? "is" : "are");
  return Findings;
}

} // namespace clcheck
