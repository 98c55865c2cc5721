#ifndef CLCHECK_ANALYSIS_KERNEL_SPINLOOPS_H
#define CLCHECK_ANALYSIS_KERNEL_SPINLOOPS_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// A loop that does nothing to end itself, and waits for a write that another
/// work-item of the same group makes only after the loop, or beside it.
struct SpinLoop {
  const llvm::Instruction *Exit;
  const Access *Poll;
  const Access *Release;
};

std::vector<SpinLoop> findSpinLoops(const KernelModel &Model);

} // namespace clcheck

#endif
