#ifndef CLCHECK_CORE_KERNELREPORT_H
#define CLCHECK_CORE_KERNELREPORT_H

#include "Core/Contract.h"
#include "Core/Resources.h"

namespace clcheck {

enum class Verdict : uint8_t { Undecided, Proved, Fault };

struct Verdicts {
  Verdict DataRace = Verdict::Undecided;
  Verdict BarrierDivergence = Verdict::Undecided;
  Verdict OutOfBounds = Verdict::Undecided;

  auto fields() { return std::tie(DataRace, BarrierDivergence, OutOfBounds); }
};

/// How much of a kernel the selected rules have seen.
enum class Coverage : uint8_t { None, Partial, Complete };

struct KernelReport {
  std::string Name;
  /// Of its name.
  Location At;
  /// Anything less than Complete comes with a gap.
  Coverage Analysis = Coverage::None;
  Verdicts Judged;
  /// As the source shows it.
  Resources Needs;

  /// It proves nothing unless contracts are wanted.
  Contract Offered;

  auto fields() { return std::tie(Name, At, Analysis, Judged, Needs, Offered); }
};

llvm::StringRef nameOf(Verdict Answer);
llvm::StringRef nameOf(Coverage Analysis);

} // namespace clcheck

#endif
