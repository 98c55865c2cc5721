#ifndef CLCHECK_FRONTEND_RECORDINGFILES_H
#define CLCHECK_FRONTEND_RECORDINGFILES_H

#include "Core/Report.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace clcheck {

/// The real file system, under an editor's text. It notes every path that is
/// asked for, and what was there, since a header that appears can change the
/// result as well.
class RecordingFiles final : public llvm::vfs::ProxyFileSystem {
public:
  explicit RecordingFiles(const Program &Source)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        Unsaved(Source.Unsaved),
        Decode(Source.isHost() ? decodeText : decodeSource) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  std::vector<Dependency> dependencies() const;

private:
  UnsavedFiles Unsaved;
  std::string (*Decode)(llvm::StringRef);
  std::map<std::string, Dependency> Seen;
};

} // namespace clcheck

#endif
