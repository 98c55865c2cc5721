#ifndef CLCHECK_PROJECT_BASELINE_H
#define CLCHECK_PROJECT_BASELINE_H

#include "Core/Report.h"

namespace clcheck {

/// Findings that a project has accepted for now. Each is known by its file, its
/// rule and the text of its line, so lines may move and be indented anew.
class Baseline {
public:
  static llvm::Expected<Baseline> load(llvm::StringRef Path);

  /// Takes the warnings that it holds out of the report, each once.
  void filter(Report &Outcome) const;

  /// Writes the report's warnings to Path, and keeps the entries there that the
  /// run says nothing about. The result is the number of entries.
  static llvm::Expected<size_t> update(llvm::StringRef Path,
                                       const Report &Outcome,
                                       llvm::ArrayRef<Program> Programs);

private:
  struct Entry {
    /// A normal path.
    std::string File;
    std::string Rule;
    /// The line, or the message of a finding that has none.
    std::string Code;
    /// The line above, which tells equal lines apart.
    std::string After;

    auto operator<=>(const Entry &) const = default;
  };

  static Entry entryOf(const Finding &Found, SourceFiles &Files);
  static bool outlivesRun(const Entry &Old, const Report &Outcome,
                          llvm::ArrayRef<Program> Programs, SourceFiles &Files);

  std::vector<Entry> Entries;
};

} // namespace clcheck

#endif
