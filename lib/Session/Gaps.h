#ifndef CLCHECK_SESSION_GAPS_H
#define CLCHECK_SESSION_GAPS_H

#include "Session/CheckedProgram.h"
#include "Session/Workspace.h"

namespace clcheck {

/// The gaps of a whole run. What one variant leaves out and another compiles is
/// none. Each of the selection's files that nothing has read is one, whatever
/// the cause.
std::vector<Gap> gapsOf(const Selection &Chosen,
                        llvm::ArrayRef<CheckedProgram> Programs);

/// Those of Files that no program is or includes.
std::vector<std::string> unreadFiles(std::vector<std::string> Files,
                                     llvm::ArrayRef<CheckedProgram> Programs);

} // namespace clcheck

#endif
