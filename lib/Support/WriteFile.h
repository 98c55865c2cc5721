#ifndef CLCHECK_SUPPORT_WRITEFILE_H
#define CLCHECK_SUPPORT_WRITEFILE_H

// A file is written beside its place and then renamed, so that a full disk or a
// signal leaves the older one whole. One that is replaced keeps its mode and
// owner.

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace clcheck {

/// Creates or replaces a file.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// The same for several, by path, and for their folders. None is replaced until
/// all have found room. The error names the file.
llvm::Error writeFiles(const std::map<std::string, std::string> &Files);

/// The same for what the user names as output: "-", a pipe and a link are
/// written to, not replaced. The error names the file.
llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Contents);

/// Fails if writeOutput is bound to, and changes nothing.
llvm::Error checkOutput(llvm::StringRef Path);

/// Edits a file of the user's. It is refused if the file is read-only, or no
/// longer holds Before.
llvm::Error replaceContents(llvm::StringRef Path, llvm::StringRef Before,
                            llvm::StringRef After);

/// A new folder that is deleted with this object. Links in it are not followed.
class ScratchFolder {
public:
  /// Below TMPDIR, unless that holds one of the characters in Unusable.
  static llvm::Expected<ScratchFolder> create(llvm::StringRef Unusable = "");

  ScratchFolder(ScratchFolder &&Other) noexcept
      : Path(std::exchange(Other.Path, "")) {}
  ~ScratchFolder();

  const std::string &path() const { return Path; }

private:
  explicit ScratchFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace clcheck

#endif
