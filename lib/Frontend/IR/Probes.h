#ifndef CLCHECK_FRONTEND_IR_PROBES_H
#define CLCHECK_FRONTEND_IR_PROBES_H

#include "Frontend/IR/LoweredProgram.h"

namespace clcheck {

/// Marks the value that a variable has where the source names it: the one that
/// is read there, or else the one that is written. It works on code as Clang
/// emits it, and the marks have the role Probe.
void probeVariable(LoweredProgram &Lowered, const Location &Declared,
                   const Location &Named);

} // namespace clcheck

#endif
