#ifndef CLCHECK_SESSION_FIXES_H
#define CLCHECK_SESSION_FIXES_H

#include "Core/Report.h"
#include "Session/CheckedProgram.h"

namespace clcheck {

/// A fix stays safe only if each program that compiles the same text wants it:
/// another variant may need the digits that an 'f' suffix would drop.
std::vector<CheckedProgram>
demoteDisputedFixes(std::vector<CheckedProgram> Programs);

/// The safe fixes that can be made together. One that overlaps an earlier one
/// is left out. Their files are real paths, since links give a header several
/// names.
std::vector<Fix> compatibleFixes(llvm::ArrayRef<Finding> Findings);

/// Checks, applies the safe fixes to the files on disk, and checks again until
/// none is left. If they break the build, they are undone.
Report checkAndFix(llvm::function_ref<Report()> Check);

} // namespace clcheck

#endif
