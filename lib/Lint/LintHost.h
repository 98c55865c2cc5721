#ifndef CLCHECK_LINT_LINTHOST_H
#define CLCHECK_LINT_LINTHOST_H

#include "Core/Task.h"
#include "Lint/LintResult.h"

namespace clcheck {

/// Runs the host rules on a file of C or C++, and lists the kernel source in
/// it.
LintResult lintHost(const Task &HostFile);

/// With the settings of its host file, and under a name that no file has.
/// Number tells one file's programs apart.
Task taskFor(const EmbeddedProgram &Embedded, const Task &HostFile,
             size_t Number);

} // namespace clcheck

#endif
