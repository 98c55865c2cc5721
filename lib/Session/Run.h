#ifndef CLCHECK_SESSION_RUN_H
#define CLCHECK_SESSION_RUN_H

#include "Device/DeviceBuild.h"
#include "Lint/Lint.h"
#include "Session/CheckedProgram.h"
#include <chrono>
#include <functional>

namespace clcheck {

struct RunSettings {
  LintSettings Lint;
  std::chrono::seconds BuildTimeLimit{60};
  /// If false, lint assumes the device as it was last seen, and no driver runs.
  bool Builds = true;
  BuildExtras Extras;
  bool UsesCache = true;
  /// For the names that a program lacks. It is too slow for each keystroke.
  bool SearchesProject = false;
  unsigned Jobs = 1;
  /// Told how many programs are done, and of how many. May be empty.
  std::function<void(size_t, size_t)> OnProgress;
};

struct RunResult {
  /// One for each task, in their order.
  std::vector<CheckedProgram> Programs;
  /// What concerns no one program, such as a missing device.
  std::vector<std::string> Troubles;
  /// Why no device was found to build on, if that is so.
  std::string NotBuilt;
};

/// The profile by the devices that were last seen; empty if it takes a driver
/// to tell.
std::optional<Profile> rememberedProfile(const Destination &On);

/// Lints and builds the programs, side by side.
RunResult run(std::vector<Task> Tasks, const RunSettings &Settings);

} // namespace clcheck

#endif
