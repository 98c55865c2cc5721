#ifndef CLCHECK_ANALYSIS_WITNESS_LIMITSUSPECTS_H
#define CLCHECK_ANALYSIS_WITNESS_LIMITSUSPECTS_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Witness/Trial.h"

namespace clcheck {

/// The alignments, divisors, shift counts and products that are worth
/// simulating. They get a search of their own, so that a launch which they make
/// senseless still counts for races and bounds.
Watch findLimitSuspects(const KernelModel &Model);

} // namespace clcheck

#endif
