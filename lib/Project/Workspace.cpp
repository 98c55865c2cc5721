#include "Project/Workspace.h"
#include "Core/ApiNames.h"
#include "Project/FolderWalk.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

const std::string &Workspace::identityOf(const std::string &File) {
  auto [Entry, IsNew] = RealPaths.try_emplace(File);
  if (IsNew)
    Entry->second = realPath(File);
  return Entry->second;
}

void Workspace::declare(const Recipe &Plan, Declared &Into) {
  Into.All.insert(Plan);
  for (const std::string &Part : Plan.parts())
    Into.ByPart[identityOf(Part)].insert(Plan);
}

Workspace::Declared &Workspace::declaredAround(StringRef File) {
  const Configuration *Config = Project.configurationFor(File);
  auto [Entry, IsNew] =
      Declarations.try_emplace({Config, Project.databasesFor(File)});
  Declared &Known = Entry->second;
  if (!IsNew)
    return Known;
  Declared Listed;
  for (const Configuration *Lister : Project.configurationsAbove(File))
    for (const Section &Next : Lister->Programs)
      declare({Next.Files.back(), Lister, nullptr, &Next}, Listed);
  // A command for a listed program's file lends it its options, unless it joins
  // fragments in its own way. One for an earlier fragment is second best.
  std::set<const Section *> Commanded;
  std::map<const Section *, const CompileCommand *> OfFragments;
  for (const std::string &Database : Project.databasesFor(File)) {
    for (const CompileCommand &Command : Project.commandsIn(Database)) {
      const Recipes &Holders = Listed.ByPart[identityOf(Command.File)];
      if (Holders.empty() || !Command.Given.Options.ForcedIncludes.empty()) {
        // A generated file lies outside the project that its command runs in.
        const Configuration *Own = Project.configurationFor(Command.File);
        if (!Own)
          Own = Project.configurationFor(
              normalPath(ConfigurationName, Command.Given.Options.Folder));
        if (!Project.isExcluded(Command.File))
          declare({Command.File, Own, &Command}, Known);
        continue;
      }
      for (const Recipe &Plan : Holders) {
        OfFragments.emplace(Plan.Listed, &Command);
        if (identityOf(Plan.File) != identityOf(Command.File))
          continue;
        Commanded.insert(Plan.Listed);
        declare({Plan.File, Plan.Config, &Command, Plan.Listed}, Known);
      }
    }
  }
  for (const Recipe &Plan : Listed.All)
    if (!Commanded.contains(Plan.Listed))
      declare({Plan.File, Plan.Config, OfFragments[Plan.Listed], Plan.Listed},
              Known);
  return Known;
}

Workspace::RecipesByFile Workspace::indexIncludes(ArrayRef<Recipe> Plans) {
  RecipesByFile Index;
  for (const Recipe &Plan : Plans)
    for (const Program &Source : Plan.programs(CommandLine))
      for (const Dependency &Reached : Scan.reachOf(Source))
        if (Reached.Is == Dependency::Kind::File &&
            identityOf(Reached.Path) != identityOf(Plan.File))
          Index[identityOf(Reached.Path)].insert(Plan);
  return Index;
}

Workspace::RecipesByFile
Workspace::indexUndeclared(ArrayRef<std::string> Files) {
  std::vector<Recipe> Plans;
  for (const std::string &File : Files)
    if (isKernelFile(File) && !Project.isExcluded(File) &&
        !declaredAround(File).ByPart.contains(identityOf(File)))
      Plans.push_back(alone(File));
  return indexIncludes(Plans);
}

std::vector<Recipe> Workspace::includersOf(const std::string &File) {
  Declared &Known = declaredAround(File);
  if (!Known.ByInclude)
    Known.ByInclude = indexIncludes(Known.All.getArrayRef());
  Recipes Found = (*Known.ByInclude)[identityOf(File)];
  Found.insert_range(IncludesInRun[identityOf(File)]);
  // For a header it is worth looking through all the kernels around.
  if (isKernelFile(File) || !Project.buildFolder().empty())
    return Found.takeVector();
  const Configuration *Config = Project.configurationFor(File);
  auto [Entry, IsNew] =
      IncludesAround.try_emplace(Config ? Config->Folder : folderOf(File));
  if (IsNew) {
    std::set<std::string> Around;
    std::vector<std::string> Ignored;
    findFiles(Entry->first, Config ? Depth::Tree : Depth::Folder, isKernelFile,
              Around, Ignored);
    Entry->second = indexUndeclared(to_vector(Around));
  }
  Found.insert_range(Entry->second[identityOf(File)]);
  return Found.takeVector();
}

bool Workspace::usesApi(const std::string &HostFile) const {
  std::optional<std::string> Text = expectedToOptional(read(HostFile));
  return Text && mentionsApi(*Text);
}

void Workspace::addHost(const std::string &File, bool IsNamed,
                        Recipes &Chosen) {
  ArrayRef<CompileCommand> Commands = Project.hostCommandsAround(File);
  const CompileCommand *Own =
      find_if(Commands, [&](const CompileCommand &Next) {
        return sys::path::filename(Next.File) == sys::path::filename(File) &&
               identityOf(Next.File) == identityOf(File);
      });
  Chosen.insert({File, Project.configurationFor(File),
                 Own == Commands.end() ? nullptr : Own, nullptr,
                 IsNamed ? Recipe::Kind::Host : Recipe::Kind::OptionalHost});
}

void Workspace::addFile(const std::string &File, bool IsNamed,
                        Recipes &Chosen) {
  if (Project.isBroken(File))
    return;
  const RecipesByFile &ByPart = declaredAround(File).ByPart;
  if (auto Holders = ByPart.find(identityOf(File)); Holders != ByPart.end()) {
    auto Own = make_filter_range(Holders->second, [&](const Recipe &Plan) {
      return identityOf(Plan.File) == identityOf(File);
    });
    return CommandLine.PrefersOwnProgram && !Own.empty()
               ? Chosen.insert_range(Own)
               : Chosen.insert_range(Holders->second);
  }
  if (Project.isExcluded(File)) {
    if (IsNamed)
      Result.Notices.push_back(
          formatv("{0} is not checked: {1} excludes it", displayPath(File),
                  displayPath(Project.excluderOf(File)->Path)));
    return;
  }
  if (isHostFile(File))
    return addHost(File, IsNamed, Chosen);
  if (std::vector<Recipe> Includers = includersOf(File); !Includers.empty()) {
    Result.Included.push_back(File);
    if (IsNamed && isKernelFile(File))
      Result.Notices.push_back(formatv("{0} is checked as a part of {1}",
                                       displayPath(File),
                                       displayPath(Includers.front().File)));
    // One that is included itself is checked within its own includer.
    for (const Recipe &Plan : Includers)
      if (Plan.Command || Plan.Listed || includersOf(Plan.File).empty())
        Chosen.insert(Plan);
    return;
  }
  if (is_contained({".h", ".hpp", ".clh"}, sys::path::extension(File).lower()))
    Result.Notices.push_back(
        displayPath(File) +
        " is checked alone: no program was found that includes it");
  else if (!Project.buildFolder().empty())
    Result.Notices.push_back(formatv("{0} has no compile command in {1}",
                                     displayPath(File),
                                     displayPath(Project.buildFolder())));
  Chosen.insert(alone(File));
}

void Workspace::addFolder(const std::string &Folder,
                          std::vector<std::string> &Files) {
  Result.Folders.push_back(Folder);
  std::set<std::string> Found;
  findFiles(
      Folder, Depth::Tree,
      [&](StringRef File) {
        return isKernelFile(File) || (isHostFile(File) && usesApi(File.str()));
      },
      Found, Result.Troubles);
  // Declared programs may have files of any name.
  for (const Recipe &Plan :
       declaredAround(normalPath(ConfigurationName, Folder)).All)
    if (!pathBelow(Plan.File, Folder).empty())
      Found.insert(Plan.File);
  if (Found.empty())
    Result.Troubles.push_back("there is no OpenCL file in " +
                              displayPath(Folder));
  append_range(Files, Found);
}

Selection Workspace::select(ArrayRef<std::string> Names) {
  if (!Project.buildFolder().empty() && Project.databasesFor("").empty()) {
    Result.Troubles.push_back(formatv("there is no {0} in {1}",
                                      CompileCommandsName,
                                      displayPath(Project.buildFolder())));
    return finish({});
  }
  std::vector<std::string> Files;
  std::set<std::string> Named;
  for (const std::string &Name : Names) {
    std::string Path = pathOfOperand(Name);
    // A changed configuration concerns all that lies below it.
    if (sys::path::filename(Path) == ConfigurationName && sys::fs::exists(Path))
      Path = folderOf(Path);
    if (sys::fs::is_directory(Path))
      addFolder(Path, Files);
    else if (Named.insert(Path).second)
      Files.push_back(Path);
  }
  if (Files.size() > 1)
    IncludesInRun = indexUndeclared(Files);
  if (Names.empty())
    Result.Folders.emplace_back("/");
  Recipes Chosen;
  for (const std::string &File : Files)
    addFile(File, Named.contains(File), Chosen);
  if (Names.empty())
    for (const std::string &Database : Project.databasesFor(""))
      for (const CompileCommand &Command : Project.commandsIn(Database))
        for (const Recipe &Plan :
             declaredAround(Command.File).ByPart[identityOf(Command.File)])
          if (Plan.Command == &Command && !Project.isBroken(Command.File))
            Chosen.insert(Plan);
  if (Names.empty())
    for (const CompileCommand &Command : Project.hostCommandsAround(""))
      if (usesApi(Command.File))
        addFile(Command.File, /*IsNamed=*/false, Chosen);
  if (Chosen.empty() && Result.Included.empty() && Result.Troubles.empty() &&
      Result.Notices.empty())
    Result.Troubles.emplace_back(
        Names.empty() ? "the compile commands hold no OpenCL file to check"
                      : "nothing was checked: every file is excluded");
  return finish(Chosen.getArrayRef());
}

Selection Workspace::selectAlone(ArrayRef<std::string> Files) {
  std::vector<Recipe> Chosen;
  for (const std::string &File : Files)
    Chosen.push_back(alone(File));
  return finish(Chosen);
}

Expected<std::string> Workspace::read(const std::string &File) const {
  auto *Decode = isHostFile(File) ? decodeText : decodeSource;
  if (const std::string *Text = unsavedText(Unsaved, File))
    return Decode(*Text);
  Expected<std::string> Bytes = readSourceBytes(File);
  if (!Bytes)
    return Bytes;
  // Clang would warn of each NUL. A few may be a slip, or end the file.
  constexpr size_t MostNuls = 16;
  std::string Text = Decode(*Bytes);
  if (StringRef(Text.empty() ? *Bytes : Text).count('\0') > MostNuls)
    return failure("cannot read {0}: it is binary, UTF-32, or UTF-16 with no "
                   "byte order mark; save it as UTF-8",
                   displayPath(File));
  return Text;
}

Selection Workspace::finish(ArrayRef<Recipe> Chosen) {
  for (const Recipe &Plan : Chosen) {
    if (std::string Problem = Plan.problem(); !Problem.empty()) {
      Result.Troubles.push_back(Problem);
      continue;
    }
    Expected<std::string> Contents = read(Plan.File);
    if (!Contents) {
      Result.Troubles.push_back(toString(Contents.takeError()));
      continue;
    }
    if (StringRef(*Contents).trim().empty())
      Result.Notices.push_back(displayPath(Plan.File) + " is empty");
    for (Program &Source : Plan.programs(CommandLine)) {
      Source.Text = *Contents;
      Source.Unsaved = Unsaved;
      Result.Programs.push_back(std::move(Source));
    }
  }
  nameVariants(Result.Programs);
  if (any_of(Result.Programs, std::mem_fn(&Program::isHost))) {
    auto Peers = std::make_shared<std::vector<Program>>(Result.Programs);
    erase_if(*Peers, std::mem_fn(&Program::isHost));
    for (Program &Source : Result.Programs)
      if (Source.isHost())
        Source.Peers = Peers;
  }
  return std::exchange(Result, {});
}

bool Workspace::isExcludedPart(const std::string &File, const Program &Source) {
  const Configuration *Config = Project.configurationFor(Source.File);
  return Config && File != Source.File &&
         Config->matches(File, Config->Excluded) &&
         none_of(Config->Programs, [&](const Section &Listed) {
           return is_contained(Listed.Files, File);
         });
}

bool Workspace::isWanted(const Finding &Found, const Program &Source) {
  const Configuration *Config = Project.configurationFor(Source.File);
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
