#ifndef CLCHECK_LINT_LINTHOST_H
#define CLCHECK_LINT_LINTHOST_H

#include "Core/Task.h"
#include "Lint/LintResult.h"

namespace clcheck {

/// Lists the kernel source in a file of host code, and runs the host rules on C
/// and C++. A string that is seen to reach OpenCL is listed twice: as the call
/// takes it, and under its name.
LintResult lintHost(const Task &HostFile);

/// With the settings of its host file, and under a name that no file has.
/// Number tells one file's programs apart.
Task taskFor(const EmbeddedProgram &Embedded, const Task &HostFile,
             size_t Number);

} // namespace clcheck

#endif
