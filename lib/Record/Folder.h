#ifndef CLCHECK_RECORD_FOLDER_H
#define CLCHECK_RECORD_FOLDER_H

// A recording on disk: sources, their compile commands, profiles and a
// manifest.

#include "Core/Task.h"
#include "Record/Journal.h"
#include "Record/Manifest.h"

namespace clcheck {

/// The folder that a recording is to go to, as it was before the application
/// ran. The application may write there too, and none of that is touched.
class RecordingPlace {
public:
  /// Fails unless Folder is absent, empty, or a recording that can be replaced.
  static llvm::Expected<RecordingPlace> reserve(llvm::StringRef Folder);

  /// Returns the recording's folder. That is one further down if others' files
  /// are in the way.
  llvm::Expected<std::string> save(const Journal &Seen) const;

private:
  using Files = std::map<std::string, std::string>;

  bool isReplaceable(const std::string &Path) const;
  bool hasRoomFor(const Files &Recording) const;
  llvm::Error write(const Files &Recording) const;

  std::string Folder;
  /// The stamps of an older recording's files, by path.
  Files Older;
};

llvm::Expected<Manifest> loadManifest(llvm::StringRef Folder);

/// Empty if Folder is no recording.
llvm::Expected<RecordedBuilds> loadRecordedBuilds(llvm::StringRef Folder);

} // namespace clcheck

#endif
