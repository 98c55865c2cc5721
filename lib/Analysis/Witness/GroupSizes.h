#ifndef CLCHECK_ANALYSIS_WITNESS_GROUPSIZES_H
#define CLCHECK_ANALYSIS_WITNESS_GROUPSIZES_H

#include "Analysis/Policy/LaunchShape.h"

namespace clcheck {

/// Sensible group sizes, the likeliest first, and at least one. Constants are
/// numbers that the kernel computes with.
std::vector<Extent> groupSizesToTry(const KernelModel &Model,
                                    const LaunchShape &Shape,
                                    llvm::ArrayRef<int64_t> Constants);

/// A group with one work-item for each element of a local array, if no power
/// of two comes near that.
std::optional<Extent> groupOfOddArray(const KernelModel &Model,
                                      const LaunchShape &Shape);

} // namespace clcheck

#endif
