#ifndef CLCHECK_SESSION_BASELINE_H
#define CLCHECK_SESSION_BASELINE_H

#include "Session/CheckedProgram.h"

namespace clcheck {

/// What a run has looked at, so that an update leaves the rest alone.
struct RunScope {
  llvm::ArrayRef<CheckedProgram> Programs;
  /// Those in which every program was chosen.
  llvm::ArrayRef<std::string> Folders;
};

/// Findings that a project has accepted for now. Each is known by its file, its
/// rule and the text of its line, so lines may move and be indented anew.
class Baseline {
public:
  static llvm::Expected<Baseline> load(llvm::StringRef Path);

  /// Findings less the warnings that it holds, each once.
  std::vector<Finding> filter(std::vector<Finding> Findings,
                              SourceFiles &Files) const;

  /// Writes Findings to Path, and keeps the entries there that the run says
  /// nothing about. The result is the number of entries.
  static llvm::Expected<size_t> update(llvm::StringRef Path,
                                       llvm::ArrayRef<Finding> Findings,
                                       const RunScope &Scope,
                                       SourceFiles &Files);

  struct Entry {
    /// A real path.
    std::string File;
    std::string Rule;
    /// The line, or the message of a finding that has none.
    std::string Code;
    /// The line above, which tells equal lines apart.
    std::string After;

    auto operator<=>(const Entry &) const = default;
  };

private:
  std::vector<Entry> Entries;
};

} // namespace clcheck

#endif
