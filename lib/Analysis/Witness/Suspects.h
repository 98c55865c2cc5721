#ifndef CLCHECK_ANALYSIS_WITNESS_SUSPECTS_H
#define CLCHECK_ANALYSIS_WITNESS_SUSPECTS_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Witness/Trial.h"

namespace clcheck {

/// What is worth simulating: whatever the cheap analyses cannot clear, less
/// what would be left to the caller even if it went wrong.
Watch findSuspects(const KernelModel &Model);

/// Whether uniformity alone shows that all work-items make the call together,
/// with equal arguments.
bool isConvergent(const KernelModel &Model, const llvm::CallBase &Collective);

} // namespace clcheck

#endif
