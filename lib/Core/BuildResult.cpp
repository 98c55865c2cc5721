#include "Core/BuildResult.h"

using namespace llvm;

namespace clcheck {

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
