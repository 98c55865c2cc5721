#include "Project/ProjectFiles.h"
#include "Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

std::string folderOf(StringRef File) {
  return File == StandardInputName ? normalPath(".")
                                   : sys::path::parent_path(File).str();
}

const Configuration *ProjectFiles::configurationFor(StringRef File) {
  auto [Search, IsNewSearch] = ConfigurationPaths.try_emplace(folderOf(File));
  std::string &Path = Search->second;
  for (StringRef Folder = Search->first;
       IsNewSearch && Path.empty() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (std::string Candidate = normalPath(ConfigurationName, Folder);
        sys::fs::exists(Candidate))
      Path = Candidate;
  if (Path.empty())
    return nullptr;
  auto [Entry, IsNew] = Configurations.try_emplace(Path);
  if (IsNew)
    if (Error Failed = Configuration::load(Path).moveInto(Entry->second))
      Troubles.push_back(toString(std::move(Failed)));
  return Entry->second ? &*Entry->second : nullptr;
}

Expected<std::vector<CompileCommand>> ProjectFiles::load(StringRef Database,
                                                         Side Wanted) const {
  Expected<RecordedBuilds> Recorded =
      LoadRecording(sys::path::parent_path(Database));
  if (!Recorded)
    return Recorded.takeError();
  return loadCompileCommands(Database, Wanted, *Recorded);
}

ArrayRef<CompileCommand> ProjectFiles::commandsIn(const std::string &Database,
                                                  Side Wanted) {
  auto [Entry, IsNew] = Databases.try_emplace({Database, Wanted});
  if (IsNew)
    if (Error Failed = load(Database, Wanted).moveInto(Entry->second))
      if (std::string Trouble = toString(std::move(Failed));
          !is_contained(Troubles, Trouble))
        Troubles.push_back(Trouble);
  return Entry->second ? ArrayRef(*Entry->second) : ArrayRef<CompileCommand>();
}

std::vector<std::string> ProjectFiles::findDatabases(StringRef File,
                                                     Side Wanted) {
  if (!BuildFolder.empty())
    return sys::fs::is_regular_file(BuildFolder) ? std::vector{BuildFolder}
                                                 : databasesIn(BuildFolder);
  const Configuration *Config = configurationFor(File);
  // If it is missing, reading it says so.
  if (Config && !Config->CompileCommands.empty())
    return databasesIn(Config->CompileCommands).empty()
               ? std::vector{databasePlacesIn(Config->CompileCommands).front()}
               : databasesIn(Config->CompileCommands);
  // The nearest that speak of this side at all.
  std::string Start = folderOf(File);
  for (StringRef Folder = Start; !Folder.empty() && File != StandardInputName;
       Folder = sys::path::parent_path(Folder)) {
    std::vector<std::string> Found = databasesIn(Folder);
    append_range(Found, databasesIn(normalPath("build", Folder)));
    if (any_of(Found, [&](const std::string &Database) {
          return !commandsIn(Database, Wanted).empty() ||
                 !Databases[{Database, Wanted}];
        }))
      return Found;
  }
  return {};
}

const std::vector<std::string> &ProjectFiles::databasesFor(StringRef File) {
  auto [Entry, IsNew] = DatabasePaths.try_emplace(
      File == StandardInputName ? "" : folderOf(File));
  if (IsNew)
    for (const std::string &Path : findDatabases(File, Side::Kernels))
      Entry->second.push_back(realPath(Path));
  return Entry->second;
}

ArrayRef<CompileCommand> ProjectFiles::hostCommandsAround(StringRef File) {
  for (const std::string &Database : findDatabases(File, Side::Host))
    if (!commandsIn(Database, Side::Host).empty())
      return commandsIn(Database, Side::Host);
  return {};
}

bool ProjectFiles::isBroken(StringRef File) {
  return (!configurationFor(File) &&
          !ConfigurationPaths[folderOf(File)].empty()) ||
         any_of(databasesFor(File), [&](const std::string &Database) {
           return commandsIn(Database).empty() &&
                  !Databases[{Database, Side::Kernels}];
         });
}

std::vector<std::string> ProjectFiles::placesThatGovern(StringRef File) {
  std::vector<std::string> Places;
  const Configuration *Config = configurationFor(File);
  for (const std::string &Named :
       {BuildFolder, Config ? Config->CompileCommands : ""})
    if (!Named.empty())
      append_range(Places, databasePlacesIn(Named));
  std::string Start = folderOf(File);
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    Places.push_back(normalPath(ConfigurationName, Folder));
    append_range(Places, databasePlacesIn(Folder));
    append_range(Places, databasePlacesIn(normalPath("build", Folder)));
  }
  return Places;
}

std::vector<const Configuration *>
ProjectFiles::configurationsAbove(StringRef File) {
  std::vector<const Configuration *> Chain;
  for (const Configuration *Next = configurationFor(File); Next;
       Next = configurationFor(Next->Folder))
    Chain.push_back(Next);
  return Chain;
}

const Configuration *ProjectFiles::excluderOf(StringRef File) {
  for (const Configuration *Config : configurationsAbove(File))
    if (Config->matches(File, Config->Excluded))
      return Config;
  return nullptr;
}

} // namespace clcheck
