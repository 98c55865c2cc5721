#ifndef CLCHECK_CHECK_REPLAY_H
#define CLCHECK_CHECK_REPLAY_H

#include "Check/Run.h"

namespace clcheck {

/// For the programs that come from recordings: adds the builds that were
/// recorded, and moves findings to the files below the working directory that
/// hold the same text.
void addRecordings(llvm::ArrayRef<Program> Programs,
                   llvm::MutableArrayRef<CheckedProgram> Results,
                   Report &Outcome);

} // namespace clcheck

#endif
