#include "Core/Report.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

Dependency Dependency::ofFile(StringRef Path, StringRef Contents) {
  return {Path.str(), Kind::File, hashOf(Contents) ^ hashOf(realPath(Path))};
}

bool LintResult::isSkipped(const Finding &Found) const {
  return Found.Level == Severity::Warning &&
         any_of(Skipped, [&](const LineRange &Lines) {
           return Lines.contains(Found.At);
         });
}

StringRef nameOf(Verdict Answer) {
  switch (Answer) {
  case Verdict::Undecided:
    return "undecided";
  case Verdict::Proved:
    return "proved";
  case Verdict::Fault:
    return "fault";
  }
  llvm_unreachable("unknown verdict");
}

StringRef nameOf(BuildStatus Status) {
  switch (Status) {
  case BuildStatus::Passed:
    return "passed";
  case BuildStatus::Warned:
    return "warned";
  case BuildStatus::Failed:
    return "failed";
  case BuildStatus::Crashed:
    return "crashed";
  }
  llvm_unreachable("unknown build status");
}

} // namespace clcheck
