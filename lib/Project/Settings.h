#ifndef CLCHECK_PROJECT_SETTINGS_H
#define CLCHECK_PROJECT_SETTINGS_H

#include "Core/Task.h"
#include "Device/OfflineTarget.h"

namespace clcheck {

/// What one source says about how to check a program: a compile command, a
/// section of the configuration, or the command line. Later ones win.
struct Settings {
  /// Words are filled in by applyTo.
  Origin From;
  BuildOptions Options;
  LaunchFacts Facts;
  RuleChanges Rules;
  std::optional<Profile> Pinned;
  /// Empty for no change.
  std::string Device, Baseline, Kernel;
  /// See Task.
  std::vector<std::string> HostCommand;
  std::shared_ptr<const RecordedProgram> Recorded;
  /// Each makes a program of its own. Only the command line has any.
  std::vector<OfflineTarget> Targets;
  /// Whether the device is among the targets.
  bool TargetsDevice = false;
  /// A file that is a program of its own does not stand for others that it is a
  /// fragment of.
  bool PrefersOwnProgram = false;
  /// A named file that has nothing to do with kernels is passed over, as it is
  /// in a folder.
  bool SkipsUnrelated = false;

  void applyTo(Task &Target) const;
};

} // namespace clcheck

#endif
