#ifndef CLCHECK_ANALYSIS_KERNEL_COPYWINDOWS_H
#define CLCHECK_ANALYSIS_KERNEL_COPYWINDOWS_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// Whether two accesses by one group, at least one of them an async copy, may
/// overlap in time. A copy is ordered after what precedes a barrier before it,
/// and before what follows the wait for its event.
bool mayMeetCopy(const KernelModel &Model, const Access &First,
                 const Access &Second, const MemoryObject &Object);

} // namespace clcheck

#endif
