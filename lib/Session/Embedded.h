#ifndef CLCHECK_SESSION_EMBEDDED_H
#define CLCHECK_SESSION_EMBEDDED_H

#include "Session/CheckedProgram.h"

namespace clcheck {

/// For the kernel source that the lint of a host file has found.
std::vector<Task> embeddedTasks(const CheckedProgram &HostFile);

/// Makes the result of such a task one more program of its host file. It is
/// skipped if its findings may only come of options that are not known.
CheckedProgram placeInHost(CheckedProgram Checked);

} // namespace clcheck

#endif
