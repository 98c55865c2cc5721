#ifndef CLCHECK_CHECK_CHECK_H
#define CLCHECK_CHECK_CHECK_H

#include "Check/Run.h"
#include "Project/Workspace.h"

namespace clcheck {

enum class BaselineUse : uint8_t { Filter, Update };

/// Checks the programs that Names stand for, and merges what is said about them
/// into one report, less what comments, settings and baselines hide.
Report check(Workspace &Project, llvm::ArrayRef<std::string> Names,
             const RunSettings &Settings,
             BaselineUse Use = BaselineUse::Filter);

/// The last step of check, for results that were got in another way.
Report summarize(Workspace &Project, llvm::ArrayRef<Program> Programs,
                 std::vector<CheckedProgram> Results, Report Outcome,
                 BaselineUse Use = BaselineUse::Filter);

} // namespace clcheck

#endif
