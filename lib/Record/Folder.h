#ifndef CLCHECK_RECORD_FOLDER_H
#define CLCHECK_RECORD_FOLDER_H

// A recording on disk: sources, their compile commands, profiles and a
// manifest.

#include "Core/Profile.h"
#include "Record/Journal.h"
#include "Record/Manifest.h"
#include <map>
#include <memory>

namespace clcheck {

/// Below it, a header lies at the path that it had.
inline constexpr llvm::StringLiteral RecordedHeaders = "headers";

bool isRecording(llvm::StringRef Folder);

/// Fails unless Folder is absent, empty, or a recording that can be replaced.
llvm::Error checkRecordingPlace(llvm::StringRef Folder);

llvm::Error saveRecording(const Journal &Seen, llvm::StringRef Folder);

llvm::Expected<Manifest> loadManifest(llvm::StringRef Folder);

struct LoadedProgram {
  std::shared_ptr<const RecordedProgram> Program;
  Profile Device;
};

/// By the "output" of their compile commands. Empty if Folder is no recording.
llvm::Expected<std::map<std::string, LoadedProgram>>
loadRecordedPrograms(llvm::StringRef Folder);

} // namespace clcheck

#endif
