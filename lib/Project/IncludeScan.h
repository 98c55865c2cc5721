#ifndef CLCHECK_PROJECT_INCLUDESCAN_H
#define CLCHECK_PROJECT_INCLUDESCAN_H

#include "Core/Report.h"

namespace clcheck {

/// Looks at each path once, so it sees the disk as it was at one time.
class IncludeScan {
public:
  explicit IncludeScan(UnsavedFiles Unsaved = nullptr)
      : Unsaved(std::move(Unsaved)) {}

  const Dependency &stateOf(llvm::StringRef Path) { return scan(Path).State; }

  /// The program's files, and each place where one of their #include lines may
  /// lead. Conditions are ignored, so this holds for any compiler's macros.
  std::vector<Dependency> reachOf(const Program &Source);

private:
  struct ScannedFile {
    Dependency State;
    std::vector<std::string> Includes;
  };

  const ScannedFile &scan(llvm::StringRef Path);

  UnsavedFiles Unsaved;
  llvm::StringMap<ScannedFile> Files;
};

} // namespace clcheck

#endif
