#ifndef CLCHECK_SESSION_CHECK_H
#define CLCHECK_SESSION_CHECK_H

#include "Session/Summary.h"

namespace clcheck {

/// Checks the programs that Names stand for, and merges what is said about them
/// into one report, less what comments, settings and baselines hide.
Report check(Workspace &Project, llvm::ArrayRef<std::string> Names,
             const RunSettings &Settings,
             BaselineUse Use = BaselineUse::Filter);

} // namespace clcheck

#endif
