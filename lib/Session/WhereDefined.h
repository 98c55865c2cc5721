#ifndef CLCHECK_SESSION_WHEREDEFINED_H
#define CLCHECK_SESSION_WHEREDEFINED_H

#include "Session/CheckedProgram.h"
#include "Session/Workspace.h"

namespace clcheck {

/// Adds to the error of each program that lacks names where the project defines
/// or passes them. It reads the whole project, if there is such a program.
void noteDefinitions(Workspace &Project,
                     llvm::MutableArrayRef<CheckedProgram> Programs);

} // namespace clcheck

#endif
