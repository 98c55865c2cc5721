#ifndef CLCHECK_CORE_MERGE_H
#define CLCHECK_CORE_MERGE_H

// One fault is one finding: a rule's outranks Clang's, Clang's outranks the
// driver's, and the driver's word becomes a note.

#include "Core/Finding.h"

namespace clcheck {

/// Adds one of Clang's diagnostics, unless a rule has claimed it. A claimed
/// error makes the rule's finding an error, since the file does not compile.
void mergeCompilerFinding(std::vector<Finding> &Findings, Finding Diagnostic);

/// Adds a diagnostic from a build, or notes it on the finding that
/// already describes the fault.
void mergeDriverFinding(std::vector<Finding> &Findings, Finding Diagnostic,
                        llvm::StringRef Speaker);

/// Sorts by place, and keeps one of the findings that several kernels or
/// programs report for the same header or helper.
void sortAndUnique(std::vector<Finding> &Findings);

} // namespace clcheck

#endif
