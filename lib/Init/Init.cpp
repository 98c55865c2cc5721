#include "Init/Init.h"
#include "Core/FileNames.h"
#include "Frontend/Strings/FindStrings.h"
#include "Init/ConfigurationText.h"
#include "Init/FindSetups.h"
#include "Init/TuneGuesses.h"
#include "Project/Configuration.h"
#include "Session/Embedded.h"
#include "Session/Holding.h"
#include "Support/Encoding.h"
#include "Support/JobPool.h"
#include "Support/Limits.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "Support/WriteFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

/// A string that the host is seen to build needs no help, and a template can
/// get none. Programs gets the paths of all that define kernels.
static std::map<std::string, std::string>
stringsOf(const std::string &Path, std::set<std::string> &Programs) {
  std::map<std::string, std::string> Texts;
  if (is_contained({StringSyntax::None, StringSyntax::Unread},
                   stringSyntaxOf(Path)))
    return Texts;
  Program File{
      Path, decodeText(expectedToOptional(readSourceBytes(Path)).value_or(""))};
  if (!is_contained({Holding::Calls, Holding::Strings}, holdingOf(File)))
    return Texts;
  HostStrings Found = findStrings(File);
  for (const EmbeddedProgram &Next :
       concat<EmbeddedProgram>(Found.Programs, Found.Fragments))
    if (Next.Given != EmbeddedProgram::OptionsAre::Known &&
        !templateGap(Next.Source))
      Texts[Next.Name] = Next.Source.Text;
  for (const EmbeddedProgram &Next : Found.Programs)
    Programs.insert(Path + "#" + Next.Name);
  return Texts;
}

/// A file that another includes is checked there. So is one that has only
/// definitions, and one below a configuration of its own.
static std::vector<std::string> mainFiles(const ProjectIndex &Project,
                                          const std::set<std::string> &Strings,
                                          StringRef Root) {
  auto IsIncluded = [&](StringRef File) {
    return any_of(make_second_range(Project.sources()), [&](const auto &Other) {
      return Other.Path != File &&
             any_of(Other.Parts.Includes, [&](StringRef Name) {
               return File.ends_with("/" + Name.str()) ||
                      File ==
                          normalPath(Name, sys::path::parent_path(Other.Path));
             });
    });
  };
  auto IsConfigured = [&](StringRef File) {
    while ((File = sys::path::parent_path(File)).size() > Root.size())
      if (sys::fs::exists(File + "/" + ConfigurationName))
        return true;
    return false;
  };
  std::vector<std::string> Files;
  for (const auto &[Path, File] : Project.sources())
    if ((Strings.contains(Path) || (isKernelFile(Path) && !IsIncluded(Path))) &&
        !IsConfigured(Path))
      Files.push_back(Path);
  return Files;
}

static std::string summaryOf(ArrayRef<Setup> All, StringRef Written,
                             size_t OtherStrings) {
  constexpr size_t MostShown = 10;
  using Kernel = std::pair<std::string, std::string>;
  std::set<Kernel> Analysed;
  std::set<Kernel> Left;
  std::set<std::string> Guessing;
  std::set<std::string> Doubtful;
  std::set<std::string> Fragments;
  std::map<std::string, std::string> Problems;
  for (const Setup &Next : All)
    Fragments.insert(Next.Fragments.begin(), Next.Fragments.end());
  for (const Setup &Next : All) {
    if (Fragments.contains(Next.File) && Next.Analysed.empty())
      continue;
    for (const std::string &Name : Next.Analysed)
      Analysed.emplace(Next.File, Name);
    for (const std::string &Name : Next.Unanalysed)
      Left.emplace(Next.File, Name);
    if (any_of(Next.Macros, [](const MacroChoice &Macro) {
          return Macro.Is != MacroChoice::Source::Host;
        }))
      Guessing.insert(Next.File);
    if (Next.HasDoubtfulFaults)
      Doubtful.insert(printable(displayPath(Next.File)));
    if (!Next.Problem.empty())
      Problems[Next.File] = Next.Problem;
    else if (!Next.Unanalysed.empty())
      Problems.try_emplace(Next.File, "no macros were found under which '" +
                                          Next.Unanalysed.front() +
                                          "' compiles");
  }
  std::string Text = formatv("wrote {0}: {1} of {2} can now be analysed\n",
                             printable(displayPath(Written)), Analysed.size(),
                             counted(Analysed.size() + Left.size(), "kernel"));
  if (OtherStrings)
    Text += formatv("not counted: {0} with known options or with holes; "
                    "'clcheck .' tells which\n",
                    counted(OtherStrings, "string"));
  if (!Guessing.empty() || !Problems.empty())
    Text += "left to do:\n";
  if (!Guessing.empty())
    Text += formatv("  check the macros marked 'guess', for {0}\n",
                    counted(Guessing.size(), "file"));
  for (const std::string &File : Doubtful)
    Text += formatv("  {0}: its findings come and go with the guesses\n", File);
  for (auto [Index, Problem] : enumerate(Problems))
    if (Index < MostShown)
      Text += formatv("  {0}: {1}\n", printable(displayPath(Problem.first)),
                      printable(Problem.second));
  if (Problems.size() > MostShown)
    Text += formatv("  and {0}\n",
                    counted(Problems.size() - MostShown, "other file"));
  if (!Problems.empty())
    Text += "  give those files their options, or list them under 'exclude'\n";
  return Text;
}

/// Changes the setups of each file in a process of its own. What it has
/// reported stays if its time runs out. False if the user interrupts.
static bool
improve(MutableArrayRef<std::vector<Setup>> Found, unsigned Jobs,
        std::chrono::seconds TimeLimit,
        function_ref<void(size_t, size_t)> OnProgress,
        function_ref<void(std::vector<Setup> &, function_ref<void()> Report)>
            Change) {
  std::vector<ChildJob> Work;
  size_t Done = 0;
  for (std::vector<Setup> &OfFile : Found)
    Work.push_back(
        {[&](int Socket) {
           auto Report = [&] { wire::send(Socket, wire::encode(OfFile)); };
           Change(OfFile, Report);
           Report();
           wire::send(Socket, wire::encode(std::vector<Setup>()));
         },
         [&](Expected<std::string> Said) {
           if (!Said) {
             if (std::string Ending = toString(Said.takeError());
                 OfFile.front().Analysed.empty())
               OfFile.front().Problem = "the search " + Ending;
           } else if (auto Now = wire::decode<std::vector<Setup>>(*Said);
                      Now && !Now->empty()) {
             OfFile = std::move(*Now);
             return true;
           }
           OnProgress(++Done, Found.size());
           return false;
         }});
  return runJobs(Work, Jobs, TimeLimit);
}

Expected<std::string>
initialize(const std::string &Root, unsigned Jobs,
           function_ref<void(size_t, size_t)> OnProgress) {
  std::string Target = normalPath(ConfigurationName, Root);
  auto Refusal = [&]() -> Error {
    sys::fs::file_status State;
    if (sys::fs::status(Target, State, /*Follow=*/false))
      return Error::success();
    return failure("{0} exists; move it away to get a new one",
                   displayPath(Target));
  };
  if (!sys::fs::is_directory(Root))
    return failure("{0} is not a folder", displayPath(Root));
  if (Error Exists = Refusal())
    return Exists;
  std::set<std::string> Strings;
  ProjectIndex Project(Root, Depth::Tree, [&](const std::string &File) {
    return stringsOf(File, Strings);
  });
  std::vector<std::string> Files = mainFiles(Project, Strings, Root);
  if (Files.empty() && Strings.empty())
    return failure("there is no OpenCL file in {0}", displayPath(Root));

  std::vector<std::vector<Setup>> Found;
  Found.reserve(Files.size());
  for (const std::string &File : Files)
    Found.push_back({{.File = File}});
  // A file that is slow to lint keeps the values that it has by then.
  constexpr std::chrono::seconds TuningTime{3};
  if (!improve(Found, Jobs, LintTimeLimit, OnProgress,
               [&](std::vector<Setup> &OfFile, function_ref<void()>) {
                 OfFile = findSetups(Project, Root, OfFile.front().File);
               }) ||
      !improve(Found, Jobs, TuningTime + std::chrono::seconds(2), OnProgress,
               [&](std::vector<Setup> &OfFile, function_ref<void()> Report) {
                 tuneGuesses(Project, Root, OfFile, TuningTime, Report);
               }))
    return failure("interrupted");
  std::vector<Setup> All;
  for (const std::vector<Setup> &OfFile : Found)
    append_range(All, OfFile);
  // The search takes long enough for someone to write one.
  if (Error Exists = Refusal())
    return Exists;
  if (Error Failed = writeFiles({{Target, configurationText(All, Root)}}))
    return Failed;
  return summaryOf(All, Target, count_if(Strings, [&](const std::string &Path) {
                     return !Project.sources().contains(Path);
                   }));
}

} // namespace clcheck
