#ifndef CLCHECK_PROJECT_WORKSPACE_H
#define CLCHECK_PROJECT_WORKSPACE_H

#include "Project/CompileCommands.h"
#include "Project/Configuration.h"
#include "Project/IncludeScan.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace clcheck {

/// The programs that a run is to check.
struct Selection {
  std::vector<Program> Programs;
  /// Named files that are to be checked through an #include of them.
  std::vector<std::string> Included;
  std::vector<std::string> Troubles;
  std::vector<std::string> Notices;
};

/// Finds out how files are built, from the configurations and compile commands
/// around them. It reads each of those once.
class Workspace {
public:
  /// BuildFolder is the value of -p, or empty to search.
  Workspace(Settings CommandLine, std::string BuildFolder)
      : CommandLine(std::move(CommandLine)),
        BuildFolder(std::move(BuildFolder)) {}

  /// Names are files, folders and "-". None stands for all of BuildFolder.
  Selection select(llvm::ArrayRef<std::string> Names);
  /// Takes each file as a program of its own.
  Selection selectAlone(llvm::ArrayRef<std::string> Files);

  /// Whether File is a header of Source that the configuration excludes.
  bool isExcludedPart(const std::string &File, const Program &Source);
  /// False for a warning in a header or fragment that the configuration
  /// excludes, or for which it turns the rule off.
  bool isWanted(const Finding &Found, const Program &Source);

  const Settings &commandLine() const { return CommandLine; }

private:
  /// How to get a program, before variants.
  struct Recipe {
    /// The last fragment.
    std::string File;
    /// At most one of these is set.
    const CompileCommand *Command = nullptr;
    const Section *Listed = nullptr;
    const Configuration *Config = nullptr;

    auto operator<=>(const Recipe &) const = default;
  };
  using Recipes =
      llvm::SetVector<Recipe, std::vector<Recipe>, std::set<Recipe>>;

  /// Null if there is none. One that cannot be read makes isBroken true.
  const Configuration *configurationFor(llvm::StringRef File);
  bool isBroken(llvm::StringRef File);
  llvm::ArrayRef<CompileCommand> commandsIn(const std::string &Database);
  std::vector<std::string> databasesFor(llvm::StringRef File);
  bool isExcluded(llvm::StringRef File);

  /// The programs that the settings around File speak of.
  std::vector<Recipe> declaredAround(llvm::StringRef File);
  std::vector<std::string> partsOf(const Recipe &Plan);
  std::vector<Recipe> includersOf(const std::string &File,
                                  llvm::ArrayRef<std::string> Others);
  void addFile(const std::string &File, llvm::ArrayRef<std::string> All,
               bool IsNamed, Recipes &Chosen);
  void addFolder(const std::string &Folder, std::vector<std::string> &Files);
  /// One for each variant, with no text yet.
  std::vector<Program> programsOf(const Recipe &Plan);
  Selection finish(llvm::ArrayRef<Recipe> Chosen);
  const std::string &identityOf(const std::string &File);

  Settings CommandLine;
  std::string BuildFolder;
  /// By the folder that the search starts in; empty if it finds none.
  std::map<std::string, std::string> ConfigurationPaths;
  std::map<std::string, std::optional<Configuration>> Configurations;
  std::map<std::string, std::optional<std::vector<CompileCommand>>> Databases;
  std::map<std::string, std::string> RealPaths;
  std::map<Recipe, std::set<std::string>> Reaches;
  IncludeScan Scan;
  Selection Result;
};

} // namespace clcheck

#endif
