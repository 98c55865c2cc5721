#include "Project/Workspace.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

/// Standard input counts as a file in the working directory.
static std::string folderOf(StringRef File) {
  return File == StandardInputName ? normalPath(".")
                                   : sys::path::parent_path(File).str();
}

static bool isHostFile(StringRef File) {
  return is_contained({".c", ".cc", ".cpp", ".cxx"},
                      sys::path::extension(File).lower());
}

/// Hidden entries are skipped, and links to folders are not followed.
static Error findKernelFiles(StringRef Folder,
                             std::vector<std::string> &Files) {
  std::set<std::string> Found;
  std::error_code Failed;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Failed, false), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    if (sys::path::filename(Entry->path()).starts_with("."))
      Entry.no_push();
    else if (isKernelFile(Entry->path()) &&
             Entry->type() != sys::fs::file_type::directory_file)
      Found.insert(Entry->path());
  }
  append_range(Files, Found);
  if (Failed)
    return failure("cannot read all of {0}: {1}", displayPath(Folder),
                   Failed.message());
  return Error::success();
}

const std::string &Workspace::identityOf(const std::string &File) {
  auto [Entry, IsNew] = RealPaths.try_emplace(File);
  if (IsNew)
    Entry->second = realPath(File);
  return Entry->second;
}

const Configuration *Workspace::configurationFor(StringRef File) {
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
      Result.Troubles.push_back(toString(std::move(Failed)));
  return Entry->second ? &*Entry->second : nullptr;
}

ArrayRef<CompileCommand> Workspace::commandsIn(const std::string &Database) {
  auto [Entry, IsNew] = Databases.try_emplace(Database);
  if (IsNew)
    if (Error Failed = loadCompileCommands(Database).moveInto(Entry->second))
      Result.Troubles.push_back(toString(std::move(Failed)));
  return Entry->second ? ArrayRef(*Entry->second) : ArrayRef<CompileCommand>();
}

std::vector<std::string> Workspace::databasesFor(StringRef File) {
  if (!BuildFolder.empty())
    return sys::fs::is_regular_file(BuildFolder) ? std::vector{BuildFolder}
                                                 : databasesIn(BuildFolder);
  const Configuration *Config = configurationFor(File);
  if (Config && !Config->CompileCommands.empty())
    return databasesIn(Config->CompileCommands);
  // The nearest that speak of kernels at all.
  std::string Start = folderOf(File);
  for (StringRef Folder = Start; !Folder.empty() && File != StandardInputName;
       Folder = sys::path::parent_path(Folder)) {
    std::vector<std::string> Found = databasesIn(Folder);
    append_range(Found, databasesIn(normalPath("build", Folder)));
    if (any_of(Found, [&](const std::string &Database) {
          return !commandsIn(Database).empty() || !Databases[Database];
        }))
      return Found;
  }
  return {};
}

/// Without its settings, a file would get findings that mean nothing.
bool Workspace::isBroken(StringRef File) {
  return (!configurationFor(File) &&
          !ConfigurationPaths[folderOf(File)].empty()) ||
         any_of(databasesFor(File), [&](const std::string &Database) {
           return commandsIn(Database).empty() && !Databases[Database];
         });
}

bool Workspace::isExcluded(StringRef File) {
  const Configuration *Config = configurationFor(File);
  return Config && Config->matches(File, Config->Excluded);
}

std::vector<Workspace::Recipe> Workspace::declaredAround(StringRef File) {
  std::vector<Recipe> Declared;
  if (const Configuration *Config = configurationFor(File))
    for (const Section &Listed : Config->Programs)
      Declared.push_back({Listed.Files.back(), nullptr, &Listed, Config});
  size_t ListedCount = Declared.size();
  for (const std::string &Database : databasesFor(File))
    for (const CompileCommand &Command : commandsIn(Database))
      // Unless -p asks for them, a listed program outranks its file's commands.
      if (!isExcluded(Command.File) &&
          (!BuildFolder.empty() ||
           none_of(ArrayRef(Declared).take_front(ListedCount),
                   [&](const Recipe &Listed) {
                     return identityOf(Listed.File) == identityOf(Command.File);
                   })))
        Declared.push_back(
            {Command.File, &Command, nullptr, configurationFor(Command.File)});
  return Declared;
}

std::vector<std::string> Workspace::partsOf(const Recipe &Plan) {
  if (Plan.Listed)
    return Plan.Listed->Files;
  std::vector<std::string> Parts = Plan.Command->Given.Options.ForcedIncludes;
  Parts.push_back(Plan.File);
  return Parts;
}

std::vector<Workspace::Recipe>
Workspace::includersOf(const std::string &File, ArrayRef<std::string> Others) {
  std::vector<Recipe> Candidates = declaredAround(File);
  std::vector<std::string> Undeclared = Others.vec();
  // For a header it is worth looking through all the kernels around.
  if (!isKernelFile(File) && BuildFolder.empty()) {
    const Configuration *Config = configurationFor(File);
    if (Config) {
      consumeError(findKernelFiles(Config->Folder, Undeclared));
    } else {
      std::error_code Failed;
      for (sys::fs::directory_iterator Entry(folderOf(File), Failed), End;
           !Failed && Entry != End; Entry.increment(Failed))
        Undeclared.push_back(Entry->path());
      sort(Undeclared);
    }
  }
  std::set<std::string> Taken = {identityOf(File)};
  for (const Recipe &Plan : Candidates)
    for (const std::string &Part : partsOf(Plan))
      Taken.insert(identityOf(Part));
  for (const std::string &Other : Undeclared)
    if (isKernelFile(Other) && !isExcluded(Other) &&
        Taken.insert(identityOf(Other)).second)
      Candidates.push_back({Other, nullptr, nullptr, configurationFor(Other)});

  auto ReachOf = [&](const Recipe &Plan) -> const std::set<std::string> & {
    auto [Entry, IsNew] = Reaches.try_emplace(Plan);
    if (IsNew)
      for (const Program &Source : programsOf(Plan))
        for (const Dependency &Reached : Scan.reachOf(Source))
          if (Reached.Is == Dependency::Kind::File)
            Entry->second.insert(identityOf(Reached.Path));
    return Entry->second;
  };
  // Two files that include each other must not leave the check to each other.
  erase_if(Candidates, [&](const Recipe &Plan) {
    return !ReachOf(Plan).contains(identityOf(File)) ||
           (isKernelFile(File) &&
            ReachOf({File, nullptr, nullptr, configurationFor(File)})
                .contains(identityOf(Plan.File)));
  });
  return Candidates;
}

void Workspace::addFile(const std::string &File, ArrayRef<std::string> All,
                        bool IsNamed, Recipes &Chosen) {
  if (isBroken(File))
    return;
  std::vector<Recipe> Holders = declaredAround(File);
  erase_if(Holders, [&](const Recipe &Plan) {
    return none_of(partsOf(Plan), [&](const std::string &Part) {
      return identityOf(Part) == identityOf(File);
    });
  });
  Chosen.insert_range(Holders);
  if (!Holders.empty())
    return;
  if (isExcluded(File)) {
    if (IsNamed)
      Result.Notices.push_back(
          formatv("{0} is not checked: {1} excludes it", displayPath(File),
                  displayPath(configurationFor(File)->Path)));
    return;
  }
  if (isHostFile(File)) {
    Result.Troubles.push_back(
        formatv("{0} is named like host code, which is not checked; if it is a "
                "kernel, use 'clcheck - < {0}'",
                displayPath(File)));
    return;
  }
  std::vector<Recipe> Includers;
  if (sys::fs::is_regular_file(File))
    Includers = includersOf(File, All);
  if (!Includers.empty()) {
    Result.Included.push_back(File);
    // One in this run is added in its own turn, unless it is included itself.
    for (const Recipe &Plan : Includers)
      if (Plan.Command || Plan.Listed || !is_contained(All, Plan.File))
        Chosen.insert(Plan);
    return;
  }
  if (!BuildFolder.empty())
    Result.Notices.push_back(formatv("{0} has no compile command in {1}",
                                     displayPath(File),
                                     displayPath(BuildFolder)));
  Chosen.insert({File, nullptr, nullptr, configurationFor(File)});
}

void Workspace::addFolder(const std::string &Folder,
                          std::vector<std::string> &Files) {
  size_t Before = Files.size();
  if (Error Failed = findKernelFiles(Folder, Files))
    Result.Troubles.push_back(toString(std::move(Failed)));
  // Declared programs may have files of any name.
  for (const Recipe &Plan :
       declaredAround(normalPath(ConfigurationName, Folder)))
    if (!pathBelow(Plan.File, Folder).empty() &&
        !is_contained(Files, Plan.File))
      Files.push_back(Plan.File);
  if (Files.size() == Before)
    Result.Troubles.push_back("there is no .cl or .clcpp file in " +
                              displayPath(Folder));
}

Selection Workspace::select(ArrayRef<std::string> Names) {
  Recipes Chosen;
  if (!BuildFolder.empty() && databasesFor("").empty()) {
    Result.Troubles.push_back(formatv("there is no {0} in {1}",
                                      CompileCommandsName,
                                      displayPath(BuildFolder)));
    return finish({});
  }
  std::vector<std::string> Files;
  std::set<std::string> Named;
  for (const std::string &Name : Names) {
    std::string Path = Name == "-" ? StandardInputName.str() : normalPath(Name);
    // A changed configuration concerns all that lies below it.
    if (sys::path::filename(Path) == ConfigurationName && sys::fs::exists(Path))
      Path = folderOf(Path);
    if (sys::fs::is_directory(Path))
      addFolder(Path, Files);
    else if (Named.insert(Path).second)
      Files.push_back(Path);
  }
  for (const std::string &File : Files)
    addFile(File, Files, Named.contains(File), Chosen);
  if (Names.empty())
    for (const std::string &Database : databasesFor(""))
      for (const CompileCommand &Command : commandsIn(Database))
        if (!isBroken(Command.File) && !isExcluded(Command.File))
          Chosen.insert({Command.File, &Command, nullptr,
                         configurationFor(Command.File)});
  if (Chosen.empty() && Result.Troubles.empty() && Result.Notices.empty())
    Result.Troubles.emplace_back(
        Names.empty() ? "the compile commands hold no OpenCL file to check"
                      : "nothing was checked: every file is excluded");
  return finish(Chosen.getArrayRef());
}

Selection Workspace::selectAlone(ArrayRef<std::string> Files) {
  std::vector<Recipe> Chosen;
  for (const std::string &File : Files)
    Chosen.push_back({File, nullptr, nullptr, configurationFor(File)});
  return finish(Chosen);
}

std::vector<Program> Workspace::programsOf(const Recipe &Plan) {
  Program Base;
  Base.File = Plan.File;
  if (Plan.Command) {
    Base.Options.Folder = Plan.Command->Given.Options.Folder;
    Plan.Command->Given.applyTo(Base);
  }
  ArrayRef<Variant> Variants;
  auto Apply = [&](const Section &Next) {
    Next.Given.applyTo(Base);
    if (Next.Variants)
      Variants = *Next.Variants;
  };
  if (Plan.Config) {
    Apply(Plan.Config->Top);
    for (const Section &Override : Plan.Config->Overrides)
      if (Plan.Config->matches(Plan.File, Override.Files))
        Apply(Override);
  }
  if (Plan.Listed)
    Apply(*Plan.Listed);
  std::vector<Program> Programs(std::max<size_t>(Variants.size(), 1), Base);
  for (auto [Source, Next] : zip(Programs, Variants)) {
    Source.Variant = Next.Name;
    Next.Given.applyTo(Source);
  }
  for (Program &Source : Programs) {
    CommandLine.applyTo(Source);
    if (!Plan.Listed || Plan.Listed->Files.size() == 1)
      continue;
    // Fragments come after every -include, as on the host.
    Settings Fragments{Plan.Listed->Given.From};
    for (const std::string &File : drop_end(Plan.Listed->Files)) {
      Fragments.Options.ForcedIncludes.push_back(File);
      append_values(Fragments.Options.Spelled, "-include", displayPath(File));
    }
    Fragments.applyTo(Source);
  }
  return Programs;
}

/// Programs of one file that have no names go by the options that set them
/// apart.
static void nameVariants(MutableArrayRef<Program> Programs) {
  std::map<StringRef, std::vector<Program *>> ByFile;
  for (Program &Source : Programs)
    ByFile[Source.File].push_back(&Source);
  for (const auto &[File, Kin] : ByFile) {
    for (Program *Source : Kin) {
      if (Kin.size() == 1 || !Source->Variant.empty())
        continue;
      std::vector<std::string> Own = Source->Options.Spelled;
      erase_if(Own, [&](const std::string &Word) {
        return all_of(Kin, [&](const Program *Other) {
          return is_contained(Other->Options.Spelled, Word);
        });
      });
      Source->Variant = Own.empty() ? "default" : join(Own, " ");
    }
  }
}

Selection Workspace::finish(ArrayRef<Recipe> Chosen) {
  for (const Recipe &Plan : Chosen) {
    if (Plan.Command && !Plan.Command->Problem.empty()) {
      Result.Troubles.push_back(
          formatv("{0}, in the entry for {1}: {2}",
                  displayPath(Plan.Command->Given.From.File),
                  displayPath(Plan.File), Plan.Command->Problem));
      continue;
    }
    if (Plan.Listed) {
      auto Missing =
          find_if_not(Plan.Listed->Files, [](const std::string &File) {
            return sys::fs::is_regular_file(File);
          });
      if (Missing != Plan.Listed->Files.end()) {
        Result.Troubles.push_back(formatv(
            "{0}:{1}: there is no file {2}", displayPath(Plan.Config->Path),
            Plan.Listed->Given.From.Line, displayPath(*Missing)));
        continue;
      }
    }
    auto Contents = Plan.File == StandardInputName
                        ? MemoryBuffer::getSTDIN()
                        : MemoryBuffer::getFile(Plan.File);
    if (!Contents) {
      Result.Troubles.push_back(formatv("cannot read {0}: {1}",
                                        displayPath(Plan.File),
                                        Contents.getError().message()));
      continue;
    }
    for (Program &Source : programsOf(Plan)) {
      Source.Text = (*Contents)->getBuffer();
      Result.Programs.push_back(std::move(Source));
    }
  }
  nameVariants(Result.Programs);
  return std::exchange(Result, {});
}

bool Workspace::isExcludedPart(const std::string &File, const Program &Source) {
  const Configuration *Config = configurationFor(Source.File);
  return Config && File != Source.File &&
         Config->matches(File, Config->Excluded) &&
         none_of(Config->Programs, [&](const Section &Listed) {
           return is_contained(Listed.Files, File);
         });
}

bool Workspace::isWanted(const Finding &Found, const Program &Source) {
  const Configuration *Config = configurationFor(Source.File);
  const std::string &File = Found.At.File;
  if (!Config || Found.Level == Severity::Error || File == Source.File)
    return true;
  if (isExcludedPart(File, Source))
    return false;
  RuleSelection Rules = Source.Rules;
  for (const Section &Override : Config->Overrides)
    if (Config->matches(File, Override.Files))
      Rules.apply(Override.Given.Rules);
  Rules.apply(CommandLine.Rules);
  return Rules.contains(Found.Rule);
}

} // namespace clcheck
