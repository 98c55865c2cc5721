#ifndef CLCHECK_SESSION_CHECKEDPROGRAM_H
#define CLCHECK_SESSION_CHECKEDPROGRAM_H

#include "Core/BuildResult.h"
#include "Core/Task.h"
#include "Lint/LintResult.h"

namespace clcheck {

/// A task, and what lint and the devices say about it.
struct CheckedProgram {
  Task Asked;
  LintResult Linted;
  std::vector<BuildResult> Builds;
  std::string Profile;
  bool IsCached = false;
  /// It turned out that it cannot be judged, and nothing counts but its gap.
  bool IsSkipped = false;

  static CheckedProgram skipped(Task Asked, Gap Why) {
    return {.Asked = std::move(Asked),
            .Linted = {.Gaps = {std::move(Why)}},
            .IsSkipped = true};
  }
};

} // namespace clcheck

#endif
