#ifndef CLCHECK_ANALYSIS_POLICY_CALLERSOPERANDS_H
#define CLCHECK_ANALYSIS_POLICY_CALLERSOPERANDS_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// The alignments, divisors, shift counts and products that may be wrong, less
/// those that only the caller can make so, or that the kernel plainly expects.
llvm::SmallSetVector<const llvm::Instruction *, 4>
operandsToCheck(const KernelModel &Model);

} // namespace clcheck

#endif
