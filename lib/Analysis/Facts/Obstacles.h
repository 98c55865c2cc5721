#ifndef CLCHECK_ANALYSIS_FACTS_OBSTACLES_H
#define CLCHECK_ANALYSIS_FACTS_OBSTACLES_H

#include "Analysis/Facts/Narrator.h"
#include "Analysis/Proof/Obstacle.h"

namespace clcheck {

/// Why a proof fails, in words.
struct Explanation {
  Location At;
  /// "that 'out' is free of races".
  std::string Goal;
  std::string Cause;
  /// What to do about it, where no condition on the launch helps.
  std::string Remedy;
  /// What some buffer must hold for the goal to be true; else empty.
  std::string Demand;
};

Explanation explain(Property Wanted, const Obstacle &Point,
                    const KernelModel &Model);

} // namespace clcheck

#endif
