#ifndef CLCHECK_SESSION_REPLAY_H
#define CLCHECK_SESSION_REPLAY_H

#include "Session/CheckedProgram.h"

namespace clcheck {

/// For the programs that come from recordings: adds the builds that were
/// recorded, and moves findings to the files and strings below the working
/// directory that hold the same text.
std::vector<CheckedProgram> replay(std::vector<CheckedProgram> Programs);

/// What one recording holds beside its programs, and what that means.
struct Recording {
  RecordedRun Run;
  std::vector<Gap> Gaps;
  std::vector<std::string> Troubles;

  static Recording of(RecordedRun Run, llvm::StringRef Folder);
};

/// Those that the programs come from.
std::vector<Recording> recordingsOf(llvm::ArrayRef<CheckedProgram> Programs);

} // namespace clcheck

#endif
