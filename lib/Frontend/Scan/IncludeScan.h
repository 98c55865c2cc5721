#ifndef CLCHECK_FRONTEND_SCAN_INCLUDESCAN_H
#define CLCHECK_FRONTEND_SCAN_INCLUDESCAN_H

#include "Core/Dependency.h"
#include "Core/Program.h"

namespace clcheck {

/// What a compiler may read for a program, whatever macros it defines.
struct Reach {
  /// The program's files, and each place where an #include may lead.
  std::vector<Dependency> Paths;
  /// False if a macro names a header. Paths then holds only the likely ones.
  bool IsComplete = true;

  bool operator==(const Reach &) const = default;
};

/// Looks at each path once, so it sees the disk as it was at one time.
class IncludeScan {
public:
  explicit IncludeScan(UnsavedFiles Unsaved = nullptr)
      : Unsaved(std::move(Unsaved)) {}

  const Dependency &stateOf(llvm::StringRef Path) { return scan(Path).State; }

  /// Conditions are ignored.
  Reach reachOf(const Program &Source);

private:
  /// What the directives of one text say of headers.
  struct Mentions {
    explicit Mentions(llvm::StringRef Text = "");

    std::vector<std::string> Included;
    /// Names in macros, which count only if some #include is computed.
    std::vector<std::string> Likely;
    bool IsComplete = true;
  };
  struct ScannedFile {
    Dependency State;
    Mentions Headers;
  };

  const ScannedFile &scan(llvm::StringRef Path);
  Reach follow(const Program &Source, bool FollowsLikely);

  UnsavedFiles Unsaved;
  llvm::StringMap<ScannedFile> Files;
};

} // namespace clcheck

#endif
