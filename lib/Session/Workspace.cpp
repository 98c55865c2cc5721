#include "Session/Workspace.h"
#include "Core/FileNames.h"
#include "Device/ProfileFile.h"
#include "Project/FolderWalk.h"
#include "Record/Folder.h"
#include "Session/Embedded.h"
#include "Session/JoinStrings.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

Workspace::Workspace(Settings CommandLine, std::string BuildFolder,
                     UnsavedFiles Unsaved)
    : CommandLine(std::move(CommandLine)), Unsaved(std::move(Unsaved)),
      Project(std::move(BuildFolder), loadRecordedBuilds) {}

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
      declare({splitStringName(Next.Files.back()).first.str(), Lister, nullptr,
               &Next},
              Listed);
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
        // The names in a recording are clcheck's, and no pattern means them.
        if (Command.Given.Recorded || !Project.isExcluded(Command.File))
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
    for (const Task &Asked : Plan.tasks(CommandLine))
      for (const Dependency &Reached : Scan.reachOf(Asked.Source).Paths)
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
  std::string Root = Config ? Config->Folder : "";
  if (!Config && CommandLine.SkipsUnrelated)
    Root = repositoryRoot();
  auto [Entry, IsNew] =
      IncludesAround.try_emplace(Root.empty() ? folderOf(File) : Root);
  if (IsNew)
    Entry->second = indexUndeclared(to_vector(
        walkFolder(Entry->first, Root.empty() ? Depth::Folder : Depth::Tree,
                   isKernelFile)
            .Files));
  Found.insert_range(Entry->second[identityOf(File)]);
  return Found.takeVector();
}

Holding Workspace::holdingOf(const std::string &File) {
  auto [Entry, IsNew] = Holdings.try_emplace(File, Holding::Nothing);
  if (!IsNew || stringSyntaxOf(File) == StringSyntax::None)
    return Entry->second;
  if (Expected<std::string> Text = read(File, decodeText))
    Entry->second = clcheck::holdingOf({File, std::move(*Text), Unsaved});
  else
    ReadErrors[File] = toString(Text.takeError());
  return Entry->second;
}

bool Workspace::isWorthChecking(const std::string &File) {
  if (isKernelFile(File))
    return true;
  Holding Has = holdingOf(File);
  if (Has == Holding::Other && !Project.isExcluded(File))
    Result.Foreign.push_back(File);
  if (ReadErrors.contains(File) && isHostFile(File) &&
      !Project.isExcluded(File))
    Result.Gaps.push_back({.At = {File}, .Reason = ReadErrors[File]});
  return Has == Holding::Calls || Has == Holding::Strings;
}

bool Workspace::concernsKernels(const std::string &File) {
  if (isKernelFile(File) || isKernelHeader(File))
    return true;
  for (const Configuration *Lister : Project.configurationsAbove(File))
    for (const Section &Next : Lister->Programs)
      if (is_contained(Recipe{.Listed = &Next}.parts(), File))
        return true;
  if (Project.isExcluded(File))
    return false;
  if (holdingOf(File) == Holding::Strings ||
      (isHeaderFile(File) && !includersOf(File).empty()))
    return true;
  if (holdingOf(File) == Holding::Other)
    Result.Foreign.push_back(File);
  return false;
}

void Workspace::refuse(const std::string &File, const std::string &Trouble) {
  Result.Troubles.push_back(Trouble);
  Result.Gaps.push_back({.At = {File}, .Reason = Trouble, .IsTrouble = true});
}

void Workspace::noteLackOfCommand(const std::string &File) {
  for (const std::string &Database : Project.databasesFor(File))
    for (const CompileCommand &Command : Project.commandsIn(Database))
      if (sys::path::filename(Command.File)
              .equals_insensitive(sys::path::filename(File)) &&
          !sys::fs::exists(Command.File))
        return Result.Notices.push_back(formatv(
            "{0} has no compile command: the one in {1} is for {2}, which "
            "does not exist here",
            displayPath(File), displayPath(Database),
            displayPath(Command.File)));
  if (!Project.buildFolder().empty())
    Result.Notices.push_back(formatv("{0} has no compile command in {1}",
                                     displayPath(File),
                                     displayPath(Project.buildFolder())));
}

void Workspace::addHost(const std::string &File, bool IsNamed,
                        Recipes &Chosen) {
  ArrayRef<CompileCommand> Commands;
  if (isHostFile(File))
    Commands = Project.hostCommandsAround(File);
  const CompileCommand *Own =
      find_if(Commands, [&](const CompileCommand &Next) {
        return sys::path::filename(Next.File) == sys::path::filename(File) &&
               identityOf(Next.File) == identityOf(File);
      });
  Chosen.insert({File, Project.configurationFor(File),
                 Own == Commands.end() ? nullptr : Own, nullptr,
                 IsNamed && !CommandLine.SkipsUnrelated
                     ? Recipe::Kind::Host
                     : Recipe::Kind::OptionalHost});
}

void Workspace::addFile(const std::string &File, bool IsNamed,
                        Recipes &Chosen) {
  if (IsNamed || !Project.isExcluded(File))
    Result.Files.push_back(File);
  if (Project.isBroken(File))
    return Result.Gaps.push_back({.At = {File},
                                  .Reason = "its settings cannot be read",
                                  .IsTrouble = true});
  const RecipesByFile &ByPart = declaredAround(File).ByPart;
  if (auto Holders = ByPart.find(identityOf(File)); Holders != ByPart.end()) {
    auto Own = make_filter_range(Holders->second, [&](const Recipe &Plan) {
      return identityOf(Plan.File) == identityOf(File);
    });
    if (CommandLine.PrefersOwnProgram && !Own.empty())
      return Chosen.insert_range(Own);
    Chosen.insert_range(Holders->second);
    // A host file has more to it than the strings that are listed.
    if (!Project.isExcluded(File) &&
        is_contained({Holding::Calls, Holding::Strings}, holdingOf(File)))
      addHost(File, IsNamed, Chosen);
    return;
  }
  if (Project.isExcluded(File)) {
    if (IsNamed)
      Result.Gaps.push_back(
          {.At = {File},
           .Reason =
               displayPath(Project.excluderOf(File)->Path) + " excludes it"});
    return;
  }
  StringSyntax Syntax = stringSyntaxOf(File);
  if (Syntax == StringSyntax::Unread)
    return refuse(
        File,
        formatv("{0}: strings are read only in C, C++, Python and Rust; for "
                "this language, use 'clcheck record'",
                displayPath(File)));
  if (isHostFile(File) || Syntax == StringSyntax::Python ||
      Syntax == StringSyntax::Rust)
    return addHost(File, IsNamed, Chosen);
  if (std::vector<Recipe> Includers = includersOf(File); !Includers.empty()) {
    // A header that an #if keeps from every kernel may be the host's alone.
    if (!CommandLine.SkipsUnrelated || isKernelFile(File) ||
        isKernelHeader(File))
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
  if (holdingOf(File) == Holding::Strings)
    return addHost(File, IsNamed, Chosen);
  if (is_contained({".h", ".hpp", ".clh"}, sys::path::extension(File).lower()))
    Result.Notices.push_back(
        displayPath(File) +
        " is checked alone: no program was found that includes it");
  else
    noteLackOfCommand(File);
  Chosen.insert(alone(File));
}

void Workspace::addFolder(const std::string &Folder,
                          std::vector<std::string> &Files, Recipes &Listed) {
  Result.Folders.push_back(Folder);
  FolderContents Found = walkFolder(Folder, Depth::Tree, [&](StringRef File) {
    return isWorthChecking(File.str());
  });
  for (const auto &[Path, Cause] : Found.Unreadable)
    refuse(Path, "cannot read " + displayPath(Path) + ": " + Cause);
  // Declared programs may have files of any name, and any folder may declare
  // some.
  bool HasListed = false;
  for (const std::string &Inner : Found.Folders) {
    std::string Config = normalPath(ConfigurationName, Inner);
    if (Inner != Folder &&
        ((!sys::fs::exists(Config) && databasesIn(Inner).empty()) ||
         Project.isExcluded(Inner)))
      continue;
    for (const Recipe &Plan : declaredAround(Config).All) {
      if (pathBelow(Plan.File, Folder).empty())
        continue;
      if (declaredAround(Plan.File).ByPart.contains(identityOf(Plan.File))) {
        Found.Files.insert(Plan.File);
      } else if (Plan.Listed || !Found.Files.contains(Plan.File)) {
        // Its file lies outside the folder that declares it.
        Found.Files.erase(Plan.File);
        Listed.insert(Plan);
        HasListed = true;
      }
    }
  }
  // A folder of headers alone stands for the kernels that include them.
  if (Found.Files.empty() && !HasListed)
    Found.Files =
        walkFolder(Folder, Depth::Tree, [&](StringRef File) {
          return isHeaderFile(File) && !includersOf(File.str()).empty();
        }).Files;
  if (Found.Files.empty() && !HasListed)
    Result.Troubles.push_back("there is no OpenCL file in " +
                              displayPath(Folder));
  append_range(Files, Found.Files);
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
  Recipes Listed;
  for (const std::string &Name : Names) {
    std::string Path = pathOfOperand(Name);
    // A changed configuration concerns all that lies below it.
    if (sys::path::filename(Path) == ConfigurationName && sys::fs::exists(Path))
      Path = folderOf(Path);
    if (sys::fs::is_directory(Path))
      addFolder(Path, Files, Listed);
    else if (Named.insert(Path).second &&
             (!CommandLine.SkipsUnrelated || concernsKernels(Path)))
      Files.push_back(Path);
  }
  if (Files.size() > 1)
    IncludesInRun = indexUndeclared(Files);
  if (Names.empty())
    Result.Folders.emplace_back("/");
  Recipes Chosen;
  for (const std::string &File : Files)
    addFile(File, Named.contains(File), Chosen);
  Chosen.insert_range(Listed);
  if (Names.empty())
    for (const std::string &Database : Project.databasesFor(""))
      for (const CompileCommand &Command : Project.commandsIn(Database))
        for (const Recipe &Plan :
             declaredAround(Command.File).ByPart[identityOf(Command.File)])
          if (Plan.Command == &Command) {
            Result.Files.push_back(Plan.File);
            if (!Project.isBroken(Command.File))
              Chosen.insert(Plan);
          }
  if (Names.empty())
    for (const CompileCommand &Command : Project.hostCommandsAround(""))
      if (sys::fs::exists(Command.File) && isWorthChecking(Command.File))
        addFile(Command.File, /*IsNamed=*/false, Chosen);
  append_range(Result.Troubles, Project.takeTroubles());
  // A hook names the files of a commit, which may all be excluded.
  if (Chosen.empty() && Result.Included.empty() && Result.Troubles.empty() &&
      Named.empty())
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

Expected<std::string> Workspace::read(const std::string &File,
                                      std::string (*Decode)(StringRef)) const {
  if (const std::string *Text = unsavedText(Unsaved, File))
    return Decode(*Text);
  Expected<std::string> Bytes = readSourceBytes(File);
  if (!Bytes)
    return Bytes;
  if (isBinary(*Bytes))
    return failure("cannot read {0}: it is binary, UTF-32, or UTF-16 with no "
                   "byte order mark; save it as UTF-8",
                   displayPath(File));
  return Decode(*Bytes);
}

Expected<const std::pair<Program, HostStrings> &>
Workspace::readStrings(const std::string &File) {
  if (auto Known = Strings.find(File); Known != Strings.end())
    return Known->second;
  Expected<std::string> Text = read(File, decodeSource);
  if (!Text)
    return Text.takeError();
  auto &[Source, Found] = Strings[File];
  Source = {File, std::move(*Text), Unsaved};
  if (is_contained({StringSyntax::C, StringSyntax::Python, StringSyntax::Rust},
                   stringSyntaxOf(File)))
    Found = findStrings(Source);
  return Strings[File];
}

Error Workspace::addTasks(const Recipe &Plan) {
  if (std::string Problem = Plan.problem(); !Problem.empty())
    return failure("{0}", Problem);
  Expected<std::string> Text = read(
      Plan.File, Plan.Is == Recipe::Kind::Kernels ? decodeSource : decodeText);
  if (!Text)
    return Text.takeError();
  std::shared_ptr<const Embedding> Within;
  if (!Plan.joined().empty()) {
    Expected<Embedding> Joined = joinStrings(
        Plan.joined(), std::bind_front(&Workspace::readStrings, this));
    if (!Joined)
      return failure("{0}:{1}: {2}", displayPath(Plan.Config->Path),
                     Plan.Listed->Given.From.Line,
                     toString(Joined.takeError()));
    if (std::optional<Gap> Open = templateGap(Joined->String.Source)) {
      Result.Gaps.push_back(std::move(*Open));
      return Error::success();
    }
    Within = std::make_shared<Embedding>(std::move(*Joined));
  }
  for (Task &Asked : Plan.tasks(CommandLine)) {
    Asked.Source.Text = Within ? Within->String.Source.Text : *Text;
    Asked.Source.Unsaved = Unsaved;
    Asked.Within = Within;
    // The text is not that of the file, so it must not go by its name.
    if (Within)
      Asked.Source.File +=
          "#" + splitStringName(Plan.joined().back()).second.str();
    Result.Tasks.push_back(std::move(Asked));
  }
  return Error::success();
}

Selection Workspace::finish(ArrayRef<Recipe> Chosen) {
  append_range(Result.Troubles, Project.takeTroubles());
  for (const Recipe &Plan : Chosen)
    if (Error Failed = addTasks(Plan))
      refuse(Plan.File, toString(std::move(Failed)));
  nameVariants(Result.Tasks);
  StringSet<> Profiles;
  for (const Task &Asked : Result.Tasks)
    if (Asked.On.Pinned && !Asked.Recorded &&
        Profiles.insert(Asked.On.Pinned->File).second)
      append_range(Result.Notices, doubtsAbout(*Asked.On.Pinned));
  auto IsHost = [](const Task &Asked) { return Asked.Host.has_value(); };
  if (any_of(Result.Tasks, IsHost)) {
    auto Peers = std::make_shared<std::vector<Task>>(Result.Tasks);
    erase_if(*Peers, IsHost);
    for (Task &Asked : make_filter_range(Result.Tasks, IsHost))
      Asked.Host->Peers = Peers;
  }
  return std::exchange(Result, {});
}

bool Workspace::isExcludedPart(const std::string &File, const Task &Asked) {
  const Configuration *Config = Project.configurationFor(Asked.Source.File);
  return Config && !Asked.Recorded && File != Asked.Source.File &&
         Config->matches(File, Config->Excluded) &&
         none_of(Config->Programs, [&](const Section &Listed) {
           return is_contained(Recipe{.Listed = &Listed}.parts(), File);
         });
}

bool Workspace::isWanted(const Finding &Found, const Task &Asked) {
  const Configuration *Config = Project.configurationFor(Asked.Source.File);
  const std::string &File = Found.At.File;
  if (!Config || Found.Level == Severity::Error || File == Asked.Source.File)
    return true;
  if (isExcludedPart(File, Asked))
    return false;
  RuleSelection Rules = Asked.Checks.Rules;
  for (const Section &Override : Config->Overrides)
    if (Config->matches(File, Override.Files))
      Rules.apply(Override.Given.Rules);
  Rules.apply(CommandLine.Rules);
  return Rules.contains(Found.Rule);
}

} // namespace clcheck
