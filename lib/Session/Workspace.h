#ifndef CLCHECK_SESSION_WORKSPACE_H
#define CLCHECK_SESSION_WORKSPACE_H

#include "Core/Gap.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Frontend/Strings/FindStrings.h"
#include "Project/ProjectFiles.h"
#include "Project/Recipe.h"
#include "Session/Holding.h"
#include "llvm/ADT/SetVector.h"

namespace clcheck {

/// The programs that a run is to check.
struct Selection {
  std::vector<Task> Tasks;
  /// Each file that the user takes to be checked. In the end, some program must
  /// have read it, or it is a gap.
  std::vector<std::string> Files;
  /// Files of kinds that clcheck does not read, which seem to hold kernels.
  std::vector<std::string> Foreign;
  /// Named files that are to be checked through an #include of them.
  std::vector<std::string> Included;
  /// Those in which every program is chosen.
  std::vector<std::string> Folders;
  std::vector<Gap> Gaps;
  std::vector<std::string> Troubles;
  std::vector<std::string> Notices;
};

/// Turns the names of files into the programs that they are part of. It looks
/// at the disk once, so a later run needs a new one.
class Workspace {
public:
  /// BuildFolder is the value of -p, or empty to search.
  Workspace(Settings CommandLine, std::string BuildFolder,
            UnsavedFiles Unsaved = nullptr);
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  /// Names are files, folders and "-". None stands for all of BuildFolder.
  Selection select(llvm::ArrayRef<std::string> Names);
  /// Takes each file as a program of its own.
  Selection selectAlone(llvm::ArrayRef<std::string> Files);

  /// Whether File is a header of the program that the configuration excludes.
  bool isExcludedPart(const std::string &File, const Task &Asked);
  /// False for a warning in a header or fragment that the configuration
  /// excludes, or for which it turns the rule off.
  bool isWanted(const Finding &Found, const Task &Asked);

  ProjectFiles &files() { return Project; }
  const Settings &commandLine() const { return CommandLine; }

private:
  using Recipes =
      llvm::SetVector<Recipe, std::vector<Recipe>, std::set<Recipe>>;
  /// By real path.
  using RecipesByFile = std::map<std::string, Recipes>;

  /// The programs that a configuration and compile commands declare.
  struct Declared {
    Recipes All;
    RecipesByFile ByPart;
    std::optional<RecipesByFile> ByInclude;
  };

  Recipe alone(const std::string &File) {
    return {File, Project.configurationFor(File)};
  }
  Declared &declaredAround(llvm::StringRef File);
  void declare(const Recipe &Plan, Declared &Into);
  RecipesByFile indexIncludes(llvm::ArrayRef<Recipe> Plans);
  /// For those of Files that nothing declares or excludes.
  RecipesByFile indexUndeclared(llvm::ArrayRef<std::string> Files);
  std::vector<Recipe> includersOf(const std::string &File);
  Holding holdingOf(const std::string &File);
  /// For a file that nobody named. One that cannot be read is a gap.
  bool isWorthChecking(const std::string &File);
  /// Whether a change to File may be one to a kernel.
  bool concernsKernels(const std::string &File);
  /// File is not checked, and the run is to end with status 2.
  void refuse(const std::string &File, const std::string &Trouble);
  /// Says why File is checked with no compile command, if one was to be
  /// expected.
  void noteLackOfCommand(const std::string &File);
  void addHost(const std::string &File, bool IsNamed, Recipes &Chosen);
  void addFile(const std::string &File, bool IsNamed, Recipes &Chosen);
  void addFolder(const std::string &Folder, std::vector<std::string> &Files,
                 Recipes &Listed);
  llvm::Expected<std::string>
  read(const std::string &File, std::string (*Decode)(llvm::StringRef)) const;
  llvm::Expected<const std::pair<Program, HostStrings> &>
  readStrings(const std::string &File);
  llvm::Error addTasks(const Recipe &Plan);
  Selection finish(llvm::ArrayRef<Recipe> Chosen);
  const std::string &identityOf(const std::string &File);

  Settings CommandLine;
  UnsavedFiles Unsaved;
  Selection Result;
  ProjectFiles Project;
  IncludeScan Scan{Unsaved};
  std::map<std::pair<const Configuration *, std::vector<std::string>>, Declared>
      Declarations;
  /// The includes of the files in this run, and by folder of those around.
  RecipesByFile IncludesInRun;
  std::map<std::string, RecipesByFile> IncludesAround;
  std::map<std::string, std::string> RealPaths;
  std::map<std::string, Holding> Holdings;
  /// Why some of those files could not be read.
  llvm::StringMap<std::string> ReadErrors;
  std::map<std::string, std::pair<Program, HostStrings>> Strings;
};

} // namespace clcheck

#endif
