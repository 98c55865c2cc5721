#ifndef CLCHECK_ANALYSIS_WITNESS_SINGLEGROUP_H
#define CLCHECK_ANALYSIS_WITNESS_SINGLEGROUP_H

// Signs that a kernel reads its global id, and yet is written for one group.

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

bool indexesLocalMemoryByGlobalId(const KernelModel &Model, uint64_t Dimension);

/// The global id picks no branch and no address, save in buffers where it and
/// the local id stand in for each other.
bool neverTellsGroupsApart(const KernelModel &Model, uint64_t Dimension);

} // namespace clcheck

#endif
