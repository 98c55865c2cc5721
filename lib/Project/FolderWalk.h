#ifndef CLCHECK_PROJECT_FOLDERWALK_H
#define CLCHECK_PROJECT_FOLDERWALK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace clcheck {

enum class Depth : uint8_t { Folder, Tree };

struct FolderContents {
  /// Those whose names are wanted.
  std::set<std::string> Files;
  /// All that were entered.
  std::set<std::string> Folders;
  /// Those that could not be read to their end, and why.
  std::map<std::string, std::string> Unreadable;
};

/// Hidden entries, CMake's own folders and recordings below Folder are skipped,
/// and links to folders are not followed.
FolderContents walkFolder(llvm::StringRef Folder, Depth Reach,
                          llvm::function_ref<bool(llvm::StringRef)> IsWanted);

} // namespace clcheck

#endif
