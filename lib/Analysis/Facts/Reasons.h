#ifndef CLCHECK_ANALYSIS_FACTS_REASONS_H
#define CLCHECK_ANALYSIS_FACTS_REASONS_H

#include "Analysis/Facts/Narrator.h"
#include "Analysis/Witness/Suspects.h"

namespace clcheck {

/// Where the search gave up on a suspect, and why.
Note whyOpen(const OpenSuspect &Open, const Narrator &Words);

/// What became of each suspect of one kind in one part, unless it is a fault.
std::vector<Note> explainSuspects(const KernelModel &Model, FaultKind Kind,
                                  Part Wanted, const Watch &Watched,
                                  const SearchResult &Done);

} // namespace clcheck

#endif
