#ifndef CLCHECK_ANALYSIS_HOST_LAUNCHSAMPLES_H
#define CLCHECK_ANALYSIS_HOST_LAUNCHSAMPLES_H

#include "Analysis/Host/Trace.h"

namespace clcheck {

/// A launch of the host's with a number for each of its symbols.
struct LaunchSample {
  RecordedLaunch Launch;
  /// False if the launch is made of constants.
  bool IsExample = false;
  /// Such as "n = 65", for the symbols that have names.
  std::string Values;
};

/// What goes wrong in a launch, whichever values its symbols have and whichever
/// kernel of the name is meant.
struct LaunchOutcome {
  /// The first, in which they show.
  LaunchSample Sample;
  std::vector<LaunchFault> Faults;
};

/// A launch that is made of constants is tried as it is. Otherwise a fault must
/// show in each of several samples: small and large ones, and with each symbol
/// in turn far larger than the others, since the source may not show how they
/// are related. Nothing is found if some sample would be no launch, or would
/// fail one of the host's own tests.
LaunchOutcome outcomeOf(const HostLaunch &Launch, const HostFacts &Host);

} // namespace clcheck

#endif
