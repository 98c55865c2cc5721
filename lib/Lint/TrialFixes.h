#ifndef CLCHECK_LINT_TRIALFIXES_H
#define CLCHECK_LINT_TRIALFIXES_H

#include "Core/Task.h"
#include "Lint/LintResult.h"

namespace clcheck {

/// Checks the program that a task describes, with verdicts.
using Relint = llvm::function_ref<LintResult(const Task &)>;

/// Applies each fix that is on trial to a copy of the program, and checks that.
/// The fix becomes safe if its race is gone, and nothing else has become worse
/// or less certain; all the races that it mends then share it. The others stay
/// on trial.
void tryFixes(const Task &Asked, std::vector<Finding> &Findings, Relint Check);

} // namespace clcheck

#endif
