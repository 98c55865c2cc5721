#ifndef CLCHECK_SESSION_RELOCATE_H
#define CLCHECK_SESSION_RELOCATE_H

#include "Session/CheckedProgram.h"

namespace clcheck {

/// Moves all places to where they were written. Fixes are dropped, since they
/// do not know how the text is quoted.
CheckedProgram relocate(CheckedProgram Checked, const TextMap &Places);

} // namespace clcheck

#endif
