#ifndef CLCHECK_SESSION_EMBEDDED_H
#define CLCHECK_SESSION_EMBEDDED_H

#include "Session/CheckedProgram.h"

namespace clcheck {

struct EmbeddedTasks {
  std::vector<Task> Tasks;
  /// For templates whose holes cannot be filled.
  std::vector<Gap> Gaps;
};

/// For the kernel source that the lint of host files has found. A kernel is
/// checked only in the programs of which most is known.
EmbeddedTasks embeddedTasks(llvm::ArrayRef<CheckedProgram> Programs);

/// Empty unless the text has a hole.
std::optional<Gap> templateGap(const MappedText &Source);

/// Makes the result of a task that comes from strings one more program of its
/// host file. Findings that may only come of what is not known give way to a
/// gap.
CheckedProgram placeInHost(CheckedProgram Checked);

} // namespace clcheck

#endif
