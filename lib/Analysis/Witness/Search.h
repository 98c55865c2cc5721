#ifndef CLCHECK_ANALYSIS_WITNESS_SEARCH_H
#define CLCHECK_ANALYSIS_WITNESS_SEARCH_H

#include "Analysis/Witness/OpenSuspects.h"

namespace clcheck {

/// A fault, and a launch in which it happens.
struct Witness {
  Fault Seen;
  Launch Run;
  /// What Run.Inputs stand for.
  std::vector<Input> Inputs;
};

struct SearchResult {
  /// Faults that no sensible launch was found to avoid.
  std::vector<Witness> Faults;
  /// Faults that some launches have, and a sensible caller need not meet.
  std::vector<Witness> Excused;
  std::vector<OpenSuspect> Open;
};

/// Looks for faults in likely launches, then tries hard to get rid of each by
/// launching differently. If the budget ends first, the fault is not reported,
/// and its suspect stays open.
SearchResult searchWitnesses(const KernelModel &Model, const Watch &Watched);

} // namespace clcheck

#endif
