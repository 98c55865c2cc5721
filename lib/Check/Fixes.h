#ifndef CLCHECK_CHECK_FIXES_H
#define CLCHECK_CHECK_FIXES_H

#include "Core/Finding.h"
#include <map>

namespace clcheck {

struct FixOutcome {
  /// The findings that were mended.
  unsigned Count = 0;
  /// The files that were edited, and what they held at first.
  std::map<std::string, std::string> Originals;
  std::vector<std::string> Troubles;
};

/// The safe fixes that can be made together. One that overlaps an earlier one
/// is left out. Their files are real paths, since links give a header several
/// names.
std::vector<Fix> compatibleFixes(llvm::ArrayRef<Finding> Findings);

/// Applies the safe fixes of the findings to the files on disk. A fix is made
/// whole or not at all, and one that overlaps another is left for a later call.
void applyFixes(llvm::ArrayRef<Finding> Findings, FixOutcome &Outcome);

/// Puts every edited file back as it was.
void undoFixes(FixOutcome &Outcome);

} // namespace clcheck

#endif
