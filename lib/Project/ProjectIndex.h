#ifndef CLCHECK_PROJECT_PROJECTINDEX_H
#define CLCHECK_PROJECT_PROJECTINDEX_H

#include "Core/Finding.h"
#include "Frontend/Scan/Outline.h"
#include "Project/FolderWalk.h"
#include "Support/SourceFiles.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace clcheck {

/// Where in a tree of sources names are defined, or passed to a compiler. It
/// only reads text.
class ProjectIndex {
public:
  /// A "-DNAME=..." in host code or a build file, or a constant of the host.
  struct Setting {
    Location At;
    /// Empty if the host computes it.
    std::optional<std::string> Value;
    bool IsOption = false;
    /// The host prints it with %f or the like.
    bool IsFloat = false;
  };
  /// A file of kernels, a header that they might use, or a string of the host.
  struct Source {
    std::string Path;
    SourceText Lines;
    Outline Parts;
  };
  /// Gives the text of a host file's strings, by their names.
  using StringReader = llvm::function_ref<std::map<std::string, std::string>(
      const std::string &File)>;

  /// With no reader, strings are not among the sources.
  ProjectIndex(llvm::StringRef Root, Depth Reach,
               StringReader StringsOf = nullptr);

  /// By path.
  const std::map<std::string, Source> &sources() const { return Sources; }
  /// Each list starts with the one nearest to the file From.
  std::vector<Setting> settingsOf(llvm::StringRef Name,
                                  llvm::StringRef From) const;
  std::vector<std::pair<const Source *, const Outline::Definition *>>
  definitionsOf(llvm::StringRef Name, llvm::StringRef From) const;
  /// The folder from which an #include of this name finds a file; or empty.
  std::string folderWith(llvm::StringRef Header, llvm::StringRef From) const;

private:
  void readOptions(const std::string &File, llvm::StringRef Text);
  void readConstants(const std::string &File, llvm::StringRef Text);
  /// Arithmetic with numbers in place of the host's constants; empty if it is
  /// anything else.
  std::optional<std::string> expand(llvm::StringRef Written,
                                    llvm::StringRef File,
                                    unsigned Depth = 0) const;

  std::set<std::string> Files;
  std::map<std::string, Source> Sources;
  llvm::StringMap<std::vector<Setting>> Settings;
  /// The host's, with their values as they are written.
  llvm::StringMap<std::vector<std::pair<Location, std::string>>> Constants;
  /// The host files that name each kernel file or string, by its stem.
  llvm::StringMap<std::set<std::string>> Users;
};

} // namespace clcheck

#endif
