#ifndef CLCHECK_ANALYSIS_FACTS_LAUNCHFAULTS_H
#define CLCHECK_ANALYSIS_FACTS_LAUNCHFAULTS_H

#include "Analysis/Host/KernelCatalog.h"

namespace clcheck {

class KernelFacts;

/// The overruns, races and divergent barriers of a kernel under its facts, and
/// the stated assumptions that those break. The worst come first.
std::vector<LaunchFault> launchFaultsOf(KernelFacts &Kernel);

} // namespace clcheck

#endif
