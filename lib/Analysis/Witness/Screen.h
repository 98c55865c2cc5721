#ifndef CLCHECK_ANALYSIS_WITNESS_SCREEN_H
#define CLCHECK_ANALYSIS_WITNESS_SCREEN_H

#include "Analysis/Witness/Search.h"
#include "Analysis/Witness/Suspects.h"
#include <map>

namespace clcheck {

using SuspectsByPart = std::map<Part, Watch>;

/// Keeps the parts whose slices are much the same, so that one launch for them
/// all costs little more than one for each. Empty if no search would be saved.
SuspectsByPart partsToScreen(const KernelModel &Model, SuspectsByPart All);

/// Explores launches once for all these parts. A part in which nothing fails
/// has nothing to excuse, so its result is final. The others are left out, and
/// need a search of their own.
std::map<Part, SearchResult> screen(const KernelModel &Model,
                                    const SuspectsByPart &Parts,
                                    std::optional<Extent> KnownGroup);

} // namespace clcheck

#endif
