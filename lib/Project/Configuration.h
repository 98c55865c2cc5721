#ifndef CLCHECK_PROJECT_CONFIGURATION_H
#define CLCHECK_PROJECT_CONFIGURATION_H

#include "Project/Settings.h"

namespace clcheck {

inline constexpr llvm::StringLiteral ConfigurationName = ".clcheck.yaml";

struct Variant {
  std::string Name;
  Settings Given;
};

/// Settings, and what they apply to.
struct Section {
  /// Patterns for an override; normal paths, in their order, for a program.
  std::vector<std::string> Files;
  Settings Given;
  /// They replace those of earlier sections.
  std::optional<std::vector<Variant>> Variants;
};

/// A .clcheck.yaml; docs/configuration.md describes it.
struct Configuration {
  static llvm::Expected<Configuration> load(llvm::StringRef Path);

  bool matches(llvm::StringRef File,
               llvm::ArrayRef<std::string> Patterns) const;

  std::string Path;
  std::string Folder;
  Section Top;
  std::vector<std::string> Excluded;
  std::vector<Section> Overrides;
  std::vector<Section> Programs;
  /// A folder to take compile commands from, as with -p; empty to search.
  std::string CompileCommands;
};

} // namespace clcheck

#endif
