#ifndef CLCHECK_PROJECT_FOLDERWALK_H
#define CLCHECK_PROJECT_FOLDERWALK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>
#include <vector>

namespace clcheck {

enum class Depth : uint8_t { Folder, Tree };

/// Adds the files whose names are wanted. Hidden entries, CMake's own folders
/// and recordings below Folder are skipped, and links to folders are not
/// followed.
void findFiles(llvm::StringRef Folder, Depth Reach,
               llvm::function_ref<bool(llvm::StringRef)> IsWanted,
               std::set<std::string> &Files,
               std::vector<std::string> &Troubles);

} // namespace clcheck

#endif
