#include "Core/Merge.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

static bool claims(const Finding &Holder, const Finding &Diagnostic) {
  return any_of(Holder.Claims, [&](const Claim &Held) {
    auto IsThere = [&](const Note &Added) {
      return Held.At.sharesLineWith(Added.At);
    };
    return (!Held.IsForErrorsOnly || Diagnostic.Level == Severity::Error) &&
           StringRef(Diagnostic.Message).contains(Held.Keyword) &&
           (Held.At.sharesLineWith(Diagnostic.At) ||
            (Held.CoversNotes && any_of(Diagnostic.Notes, IsThere)));
  });
}

static bool isFromClang(const Finding &Found) {
  return Found.Rule == CompileErrorRule || Found.Rule == CompileWarningRule;
}

static bool isFromDriver(const Finding &Found) {
  return Found.Rule == BuildErrorRule || Found.Rule == BuildWarningRule;
}

/// Compilers word one fault differently, and older ones follow an error with
/// its consequences. So on one line, an error covers whatever else is said.
static bool describesSameFault(const Finding &Known, const Finding &Driver) {
  if (claims(Known, Driver))
    return true;
  if (!Known.At.sharesLineWith(Driver.At))
    return false;
  if (Known.Message == Driver.Message)
    return true;
  if (Known.At.Line == 0)
    return false;
  if (isFromDriver(Known))
    return Known.At.Column == Driver.At.Column && Known.Level == Driver.Level;
  return Known.Level == Severity::Error ||
         (isFromClang(Known) && Known.At.Column == Driver.At.Column);
}

void mergeCompilerFinding(std::vector<Finding> &Findings, Finding Diagnostic) {
  for (Finding &Known : Findings) {
    if (claims(Known, Diagnostic)) {
      Known.Level = std::max(Known.Level, Diagnostic.Level);
      Known.RestsOnProfile |= Diagnostic.RestsOnProfile;
      return;
    }
  }
  Findings.push_back(std::move(Diagnostic));
}

void mergeDriverFinding(std::vector<Finding> &Findings, Finding Diagnostic,
                        StringRef Speaker) {
  // Prefer the very column, for a line that holds several faults.
  Finding *Same = nullptr;
  for (Finding &Known : Findings)
    if (describesSameFault(Known, Diagnostic) &&
        (!Same || Known.At.place() == Diagnostic.At.place()))
      Same = &Known;
  if ((!Same || Same->hidesConsequences()) &&
      any_of(Findings, std::mem_fn(&Finding::hidesConsequences)))
    return;
  if (!Same || (Same->Message == Diagnostic.Message && isFromDriver(*Same) &&
                Same->At.place() != Diagnostic.At.place())) {
    Diagnostic.note(Diagnostic.At, "reported by {0}", Speaker);
    Findings.push_back(std::move(Diagnostic));
    return;
  }
  if (Diagnostic.Level > Same->Level) {
    Same->Level = Diagnostic.Level;
    if (Same->Rule == BuildWarningRule)
      Same->Rule = BuildErrorRule;
  }
  if (Same->Message == Diagnostic.Message)
    Same->note(Diagnostic.At, "also reported by {0}", Speaker);
  else
    Same->note(Diagnostic.At, "{0} says: {1}", Speaker, Diagnostic.Message);
}

void sortAndUnique(std::vector<Finding> &Findings) {
  // A rule's message may hold a witness, which differs from kernel to kernel.
  auto Identity = [](const Finding &Found) {
    bool ByMessage = isFromClang(Found) || isFromDriver(Found) ||
                     Found.Rule == UndecidedRule;
    return std::tuple(Found.At.place(), StringRef(Found.Rule),
                      ByMessage ? StringRef(Found.Message) : StringRef());
  };
  stable_sort(Findings, [&](const Finding &Left, const Finding &Right) {
    return Identity(Left) < Identity(Right);
  });
  std::vector<Finding> Kept;
  for (Finding &Found : Findings) {
    if (Kept.empty() || Identity(Kept.back()) != Identity(Found)) {
      Kept.push_back(std::move(Found));
      continue;
    }
    Kept.back().Level = std::max(Kept.back().Level, Found.Level);
    for (auto Names : {&Finding::Variants, &Finding::Targets})
      for (std::string &Name : Found.*Names)
        if (!is_contained(Kept.back().*Names, Name))
          (Kept.back().*Names).push_back(std::move(Name));
    // An edit to shared code must suit every program that reports it.
    if (!Found.safeFix())
      for (Fix &Offered : Kept.back().Fixes)
        Offered.Is = Safety::Suggested;
  }
  Findings = std::move(Kept);
}

} // namespace clcheck
