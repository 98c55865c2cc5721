#ifndef CLCHECK_PROJECT_FOREIGNCOMMANDS_H
#define CLCHECK_PROJECT_FOREIGNCOMMANDS_H

// Compile commands that were written on another machine, or for another
// compiler.

#include "llvm/Support/JSON.h"

namespace clcheck {

/// An entry from Windows gets slashes. One whose file is not where it says gets
/// the paths of this copy of the project, if a folder above Folder, the
/// database's own, holds that file. Any other entry stays as it is.
llvm::json::Object adaptForeignEntry(llvm::json::Object Entry,
                                     llvm::StringRef Folder);

/// A command's options as Clang's own driver spells them: without the
/// compiler's name, with those of cl.exe translated, and with those in -Wp and
/// -Xclang taken out.
std::vector<std::string> unwrapOptions(llvm::ArrayRef<std::string> Command);

} // namespace clcheck

#endif
