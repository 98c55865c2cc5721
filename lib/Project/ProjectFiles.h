#ifndef CLCHECK_PROJECT_PROJECTFILES_H
#define CLCHECK_PROJECT_PROJECTFILES_H

#include "Project/CompileCommands.h"
#include "Project/Configuration.h"
#include <map>

namespace clcheck {

/// Finds the configuration and the compile commands that govern a file, and
/// reads each once.
class ProjectFiles {
public:
  /// Gives the builds that a folder has recorded, if any.
  using RecordingLoader = llvm::Expected<RecordedBuilds> (*)(llvm::StringRef);

  /// BuildFolder is the value of -p, or empty to search.
  ProjectFiles(std::string BuildFolder, RecordingLoader LoadRecording)
      : BuildFolder(std::move(BuildFolder)), LoadRecording(LoadRecording) {}

  /// What could not be read since the last call.
  std::vector<std::string> takeTroubles() {
    return std::exchange(Troubles, {});
  }

  const std::string &buildFolder() const { return BuildFolder; }

  /// Null if there is none, or it cannot be read.
  const Configuration *configurationFor(llvm::StringRef File);
  /// That one and those above it, whose exclusions and programs reach File too.
  std::vector<const Configuration *> configurationsAbove(llvm::StringRef File);
  const std::vector<std::string> &databasesFor(llvm::StringRef File);
  llvm::ArrayRef<CompileCommand> commandsIn(const std::string &Database,
                                            Side Wanted = Side::Kernels);
  /// The commands of the nearest database that has any for host code.
  llvm::ArrayRef<CompileCommand> hostCommandsAround(llvm::StringRef File);

  /// Whether settings for File exist and cannot be read. Without them it would
  /// get findings that mean nothing.
  bool isBroken(llvm::StringRef File);
  /// The configuration that excludes File, or null.
  const Configuration *excluderOf(llvm::StringRef File);
  bool isExcluded(llvm::StringRef File) { return excluderOf(File); }

  /// Every path at which a file could change the settings of File.
  std::vector<std::string> placesThatGovern(llvm::StringRef File);

private:
  llvm::Expected<std::vector<CompileCommand>> load(llvm::StringRef Database,
                                                   Side Wanted) const;
  std::vector<std::string> findDatabases(llvm::StringRef File, Side Wanted);

  std::string BuildFolder;
  RecordingLoader LoadRecording;
  std::vector<std::string> Troubles;
  /// By the folder that the search starts in; empty if it finds none.
  std::map<std::string, std::string> ConfigurationPaths;
  std::map<std::string, std::vector<std::string>> DatabasePaths;
  std::map<std::string, std::optional<Configuration>> Configurations;
  std::map<std::pair<std::string, Side>,
           std::optional<std::vector<CompileCommand>>>
      Databases;
};

/// Standard input counts as a file in the working directory.
std::string folderOf(llvm::StringRef File);

} // namespace clcheck

#endif
