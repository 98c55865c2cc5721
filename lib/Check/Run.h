#ifndef CLCHECK_CHECK_RUN_H
#define CLCHECK_CHECK_RUN_H

#include "Check/Lint.h"
#include "Device/BuildPool.h"

namespace clcheck {

struct RunSettings {
  LintSettings Lint;
  /// Empty for --no-build.
  std::optional<BuildSettings> Build = BuildSettings();
  /// Empty to assume the device that is built on.
  std::optional<Profile> Pinned;
  bool UsesCache = true;
  unsigned Jobs = 1;
};

/// Lints and builds the programs, side by side, and merges what is said.
Report check(llvm::ArrayRef<Program> Programs, const RunSettings &Settings);

} // namespace clcheck

#endif
