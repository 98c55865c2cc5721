#ifndef CLCHECK_CHECK_LINTHOST_H
#define CLCHECK_CHECK_LINTHOST_H

#include "Core/Report.h"

namespace clcheck {

/// Runs the host rules on a file of C or C++, and lists the kernel source in
/// it.
LintResult lintHost(const Program &Source);

} // namespace clcheck

#endif
