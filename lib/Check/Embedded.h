#ifndef CLCHECK_CHECK_EMBEDDED_H
#define CLCHECK_CHECK_EMBEDDED_H

#include "Check/Run.h"

namespace clcheck {

/// With the settings of its host file, and under a name that no file has.
/// Number tells one file's programs apart.
Program programFor(const EmbeddedProgram &Embedded, const Program &HostFile,
                   size_t Number);

/// Checks the kernel source that the lint of host files has found, and appends
/// it to Programs and Results as more programs of those files.
void checkEmbedded(std::vector<Program> &Programs,
                   std::vector<CheckedProgram> &Results,
                   const RunSettings &Settings, Report &Outcome);

} // namespace clcheck

#endif
