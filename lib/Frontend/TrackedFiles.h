#ifndef CLCHECK_FRONTEND_TRACKEDFILES_H
#define CLCHECK_FRONTEND_TRACKEDFILES_H

#include "Core/Dependency.h"
#include "Core/Program.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace clcheck {

/// The real file system, under an editor's text. It notes every path that is
/// asked for, and what was there, since a header that appears can change the
/// result as well.
class TrackedFiles final : public llvm::vfs::ProxyFileSystem {
public:
  using Decoder = std::string (*)(llvm::StringRef);

  /// Source must outlive it.
  TrackedFiles(const Program &Source, Decoder Decode)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), Source(Source),
        Decode(Decode) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Asked) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Asked) override;

  std::vector<Dependency> dependencies() const;

private:
  /// Where the file lies that Clang asks for; see Program::HeaderRoot.
  std::string placeOf(const llvm::Twine &Asked) const;

  const Program &Source;
  Decoder Decode;
  std::map<std::string, Dependency> Seen;
};

} // namespace clcheck

#endif
