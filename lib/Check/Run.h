#ifndef CLCHECK_CHECK_RUN_H
#define CLCHECK_CHECK_RUN_H

#include "Check/Lint.h"
#include "Device/DeviceBuild.h"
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
  unsigned Jobs = 1;
  /// Told how many programs are done, and of how many. May be empty.
  std::function<void(size_t, size_t)> OnProgress;
};

/// What lint and the devices say about one program.
struct CheckedProgram {
  LintResult Linted;
  std::vector<BuildResult> Builds;
  std::string Profile;
  bool IsCached = false;
};

/// The profile of Source by the devices that were last seen; empty if it takes
/// a driver to tell.
std::optional<Profile> rememberedProfile(const Program &Source);

/// Lints and builds the programs, side by side. What concerns no one program,
/// such as a missing device, goes into Outcome.
std::vector<CheckedProgram> run(llvm::ArrayRef<Program> Programs,
                                const RunSettings &Settings, Report &Outcome);

} // namespace clcheck

#endif
