#include "Core/KernelReport.h"

using namespace llvm;

namespace clcheck {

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

StringRef nameOf(Coverage Analysis) {
  switch (Analysis) {
  case Coverage::None:
    return "none";
  case Coverage::Partial:
    return "partial";
  case Coverage::Complete:
    return "complete";
  }
  llvm_unreachable("unknown coverage");
}

} // namespace clcheck
