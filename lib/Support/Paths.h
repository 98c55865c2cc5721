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

/// How a normal path is shown: relative to the working directory when below it.
std::string displayPath(llvm::StringRef Path);

/// Replaces a file's contents in one step.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// The same for a file of the user's: its mode and owner stay, and one that is
/// read-only is refused.
llvm::Error replaceContents(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace clcheck

#endif
