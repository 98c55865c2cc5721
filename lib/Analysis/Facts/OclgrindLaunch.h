#ifndef CLCHECK_ANALYSIS_FACTS_OCLGRINDLAUNCH_H
#define CLCHECK_ANALYSIS_FACTS_OCLGRINDLAUNCH_H

#include "Analysis/Witness/Search.h"

namespace clcheck {

/// A witness as a launch for oclgrind-kernel, with the data that it rests on
/// and buffers as long as it needs. Watched is what the search for it watched.
/// The source and its build options are left for the caller to add.
Reproducer oclgrindLaunchOf(const KernelModel &Model, const Watch &Watched,
                            const Witness &Shown);

} // namespace clcheck

#endif
