#ifndef CLCHECK_SUPPORT_PATHS_H
#define CLCHECK_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace clcheck {

inline constexpr llvm::StringLiteral StandardInputName = "<stdin>";

/// The one spelling under which a file is known inside clcheck: absolute and
/// free of dots. Names such as "<stdin>" stay as they are.
std::string normalPath(llvm::StringRef Path);

/// The same for a path that is relative to Folder.
std::string normalPath(llvm::StringRef Path, llvm::StringRef Folder);

/// The same for a name from a file of settings. Those hold UTF-8, so each part
/// of the name may also stand for its Latin-1 spelling on disk.
std::string storedPath(llvm::StringRef Name, llvm::StringRef Folder);

/// The same for a name on the command line, which may be "-".
inline std::string pathOfOperand(llvm::StringRef Name) {
  return Name == "-" ? StandardInputName.str() : normalPath(Name);
}

/// Of the Git work tree around the working directory; empty if there is none.
std::string repositoryRoot();

/// Path relative to Folder; empty if it does not lie below it.
llvm::StringRef pathBelow(llvm::StringRef Path, llvm::StringRef Folder);

/// Links resolved, as far as the path exists. Equal for one file's names.
std::string realPath(llvm::StringRef Path);

/// Whether a relative path, or a folder above it, matches a pattern as in
/// .gitignore: one with a slash is anchored, and ** spans folders.
bool matchesPattern(llvm::StringRef Path, llvm::StringRef Pattern);

/// Percent-encodes a path for a URI; an absolute one gets "file://".
std::string uriOf(llvm::StringRef Path);

/// How a normal path is shown: relative to the working directory when below it.
std::string displayPath(llvm::StringRef Path);

/// Changes whenever the file is written, appears or goes.
std::string stampOf(llvm::StringRef File);

/// Sets its time to now, if that can be done.
void touch(llvm::StringRef File);

/// A name in the user's cache folder for clcheck; empty if there is none. Each
/// name ends in its format's version.
std::string cachePath(llvm::StringRef Name);

/// A file that is installed with clcheck, by its path from the program's
/// folder.
llvm::Expected<std::string> helperPath(llvm::StringRef Name);

} // namespace clcheck

#endif
