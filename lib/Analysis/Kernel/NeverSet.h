#ifndef CLCHECK_ANALYSIS_KERNEL_NEVERSET_H
#define CLCHECK_ANALYSIS_KERNEL_NEVERSET_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// A scalar variable that no path has set where it is computed with.
struct NeverSet {
  /// The stand-in for its value.
  const llvm::Instruction *Unset;
  const llvm::Instruction *FirstUse;
};

/// Those whose value goes on to decide a branch or an address, or to reach the
/// host. It takes no launch to know that they are faults, however hard they are
/// to get to.
std::vector<NeverSet> findNeverSet(const KernelModel &Model);

/// False if no unset variable can have an effect: each is a vector that is
/// filled lane by lane, or whose unset lanes are only stored beside set ones.
bool mayUseUnsetVariable(const KernelModel &Model);

} // namespace clcheck

#endif
