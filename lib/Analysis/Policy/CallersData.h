#ifndef CLCHECK_ANALYSIS_POLICY_CALLERSDATA_H
#define CLCHECK_ANALYSIS_POLICY_CALLERSDATA_H

// Buffer contents are the caller's to choose when they are sizes or indices,
// and the world's when they are values.

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Simulation/Trial.h"

namespace clcheck {

/// The ends of its array that the kernel itself must keep an access within; see
/// Watch::boundsBit. Towards the others, an index or a limit from memory is
/// trusted.
uint32_t kernelsBounds(const KernelModel &Model, const Access &Made);

/// Whether a test is on values, which may make it go either way.
bool mayGoEitherWay(const KernelModel &Model, const llvm::CmpInst &Test);

/// The condition on the caller's data under which a failure does not happen, or
/// does no harm. Empty if there is none, and the kernel answers for it.
llvm::StringRef conditionOnData(const KernelModel &Model, const Fault &Seen);

} // namespace clcheck

#endif
