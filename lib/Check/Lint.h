#ifndef CLCHECK_CHECK_LINT_H
#define CLCHECK_CHECK_LINT_H

#include "Core/Profile.h"
#include "Core/Program.h"
#include "Core/Report.h"
#include "Core/RuleSelection.h"

namespace clcheck {

/// Checks one program in this process: parses it, runs the rules, and merges
/// their findings with Clang's.
LintResult lint(const Program &Source, const Profile &Device,
                const RuleSelection &Rules);

} // namespace clcheck

#endif
