#include "Check/Check.h"
#include "Check/Embedded.h"
#include "Check/Replay.h"
#include "Core/Merge.h"
#include "Project/Baseline.h"
#include "Project/Suppressions.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

/// A misspelt --kernel, --arg or --buffer would otherwise pass in silence.
static void checkNamesWereUsed(const Settings &Given,
                               ArrayRef<CheckedProgram> Results,
                               Report &Outcome) {
  std::vector<StringRef> Parameters;
  bool HasKernel = false;
  for (const CheckedProgram &Checked : Results) {
    if (!Checked.Linted.Trouble.empty())
      return;
    HasKernel |= !Checked.Linted.Kernels.empty();
    append_range(Parameters, Checked.Linted.Parameters);
  }
  if (!Given.Kernel.empty() && !HasKernel) {
    Outcome.Troubles.push_back(
        formatv("there is no kernel named '{0}'", Given.Kernel));
    return;
  }
  auto Check = [&](StringRef Flag, StringRef Name) {
    if (!is_contained(Parameters, Name))
      Outcome.Troubles.push_back(
          formatv("{0}: no kernel has a parameter '{1}'{2}", Flag, Name,
                  didYouMean(Name, Parameters)));
  };
  for (const auto &[Name, Value] : Given.Facts.Arguments)
    Check("--arg", Name);
  for (const auto &[Name, Length] : Given.Facts.Buffers)
    Check("--buffer", Name);
}

static void mergeBuilds(const Program &Source, CheckedProgram &Checked,
                        Report &Outcome) {
  std::string Name = displayPath(Source.File);
  if (!Source.Variant.empty())
    Name += " (" + Source.Variant + ")";
  LintResult &Linted = Checked.Linted;
  if (!Linted.Trouble.empty())
    Outcome.Troubles.push_back(Name + ": " + Linted.Trouble);
  for (const std::string &Notice : Linted.Notices)
    Outcome.Notices.push_back(formatv("{0}: {1}", Name, Notice));
  for (BuildResult &Build : Checked.Builds) {
    Outcome.LacksCode |= Build.IsPartial;
    if (Build.Status == BuildStatus::Crashed)
      Outcome.Troubles.push_back(
          formatv("{0}: {1} {2}", Name, Build.speaker(), Build.Trouble));
    for (Finding &Found : std::exchange(Build.Findings, {}))
      if (Source.Rules.contains(Found.Rule) && !Linted.isSkipped(Found))
        mergeDriverFinding(Linted.Findings, std::move(Found), Build.speaker());
  }
}

static void addInputs(const Program &Source, const LintResult &Linted,
                      Report &Outcome) {
  Outcome.Sources[Source.File] = Source.Text;
  Outcome.Inputs.insert({Source.File, Source.Baseline});
  if (Source.Pinned)
    Outcome.Inputs.insert(Source.Pinned->File);
  for (const Origin &From : Source.Origins)
    Outcome.Inputs.insert(From.File);
  for (const Dependency &Read : Linted.Dependencies) {
    if (Read.Is == Dependency::Kind::Folder)
      continue;
    std::string Path = normalPath(Read.Path);
    (Read.Is == Dependency::Kind::File ? Outcome.Inputs : Outcome.Sought)
        .insert(Path);
    if (const std::string *Text = unsavedText(Source.Unsaved, Path))
      Outcome.Sources[Path] = *Text;
  }
  Outcome.CleanKernels.insert(Linted.CleanKernels.begin(),
                              Linted.CleanKernels.end());
  Outcome.Inputs.erase("");
  Outcome.Inputs.erase(StandardInputName.str());
}

static Error updateBaseline(const std::set<std::string> &Paths,
                            ArrayRef<Program> Programs, Report &Outcome) {
  if (Paths.size() != 1)
    return failure("--update-baseline needs one baseline; name it with "
                   "--baseline=FILE");
  if (!Outcome.Troubles.empty() ||
      any_of(Outcome.Findings, [](const Finding &Found) {
        return Found.Level == Severity::Error;
      }))
    return failure(
        "{0} is left as it was, since not everything could be checked",
        displayPath(*Paths.begin()));
  Expected<size_t> Count = Baseline::update(*Paths.begin(), Outcome, Programs);
  if (!Count)
    return Count.takeError();
  Outcome.Notices.push_back(formatv("{0} now holds {1}",
                                    displayPath(*Paths.begin()),
                                    counted(*Count, "finding")));
  return Error::success();
}

static void applyBaselines(ArrayRef<Program> Programs, BaselineUse Use,
                           Report &Outcome) {
  std::set<std::string> Paths;
  for (const Program &Source : Programs)
    if (!Source.Baseline.empty())
      Paths.insert(Source.Baseline);
  if (Use == BaselineUse::Update)
    if (Error Failed = updateBaseline(Paths, Programs, Outcome))
      return Outcome.Troubles.push_back(toString(std::move(Failed)));
  for (const std::string &Path : Paths) {
    if (Expected<Baseline> Known = Baseline::load(Path))
      Known->filter(Outcome);
    else
      Outcome.Troubles.push_back(toString(Known.takeError()));
  }
}

static void noteNames(Finding &Found, StringRef Lead,
                      ArrayRef<std::string> Names) {
  SmallVector<std::string> Quoted;
  for (const std::string &Name : Names)
    Quoted.push_back("'" + Name + "'");
  if (!Quoted.empty())
    Found.note(Found.At, "{0}{1} {2}", Lead, Quoted.size() > 1 ? "s" : "",
               listed(Quoted));
}

/// What the source shows stands in for what a build does not say.
static void listNeeds(ProgramReport &Entry) {
  std::vector<BuildResult> Unbuilt = {{Entry.Profile}};
  for (const BuildResult &Build :
       Entry.Builds.empty() ? Unbuilt : Entry.Builds) {
    for (const KernelReport &Kernel : Entry.Kernels) {
      auto Built = find_if(Build.Kernels, [&](const Resources &Next) {
        return Next.Kernel == Kernel.Name;
      });
      Resources Needs =
          Built == Build.Kernels.end() ? Resources{Kernel.Name} : *Built;
      for (auto Figure : {&Resources::Local, &Resources::Constant})
        if (Needs.*Figure == Resources::Unknown)
          Needs.*Figure = Kernel.Needs.*Figure;
      Entry.Needs.emplace_back(Build.Target, Needs);
    }
  }
}

Report summarize(Workspace &Project, ArrayRef<Program> Programs,
                 std::vector<CheckedProgram> Results, Report Outcome,
                 BaselineUse Use) {
  Suppressions Comments;
  bool HasTargets =
      !all_equal(map_range(Programs, std::mem_fn(&Program::Target)));
  for (auto [Source, Checked] : zip(Programs, Results)) {
    LintResult &Linted = Checked.Linted;
    mergeBuilds(Source, Checked, Outcome);
    erase_if(Linted.Suppressions, [&](const Suppression &Comment) {
      return Project.isExcludedPart(Comment.At.File, Source);
    });
    Comments.apply(Source, Linted, !Checked.Builds.empty());
    for (Finding &Found : Linted.Findings) {
      if (!Source.Variant.empty())
        Found.Variants = {Source.Variant};
      if (HasTargets)
        Found.Targets = {Source.Target.empty() ? DeviceTarget.str()
                                               : Source.Target};
      if (Project.isWanted(Found, Source))
        Outcome.Findings.push_back(std::move(Found));
    }
    addInputs(Source, Linted, Outcome);
    Outcome.Programs.push_back(
        {Source.File, Source.Variant, Source.Options.Spelled, Checked.Profile,
         Checked.Builds, Linted.Kernels, Linted.AwaitsCompilation,
         Source.Origins, Checked.IsCached});
  }
  if (!Results.empty())
    checkNamesWereUsed(Project.commandLine(), Results, Outcome);
  append_range(Outcome.Findings, Comments.complaints());
  sortAndUnique(Outcome.Findings);
  applyBaselines(Programs, Use, Outcome);
  for (Finding &Found : Outcome.Findings) {
    noteNames(Found, "in the variant", Found.Variants);
    noteNames(Found, "for the target", Found.Targets);
  }
  return Outcome;
}

/// An #include may stand under a condition that is false.
static std::vector<std::string> neverRead(std::vector<std::string> Files,
                                          ArrayRef<CheckedProgram> Results) {
  std::set<std::string> Read;
  for (const CheckedProgram &Checked : Results)
    for (const Dependency &Next : Checked.Linted.Dependencies)
      if (!Files.empty() && Next.Is == Dependency::Kind::File)
        Read.insert(realPath(Next.Path));
  erase_if(Files, [&](const std::string &File) {
    return Read.contains(realPath(File));
  });
  return Files;
}

/// A folder may hold host code for which clcheck lacks the options or headers.
static void dropUnreadableHosts(std::vector<Program> &Programs,
                                std::vector<CheckedProgram> &Results,
                                Report &Outcome) {
  bool HadAny = !Programs.empty();
  for (size_t Index = 0; Index < Programs.size();) {
    const std::string &Trouble = Results[Index].Linted.Trouble;
    if (!Programs[Index].IsOptional || Trouble.empty()) {
      ++Index;
      continue;
    }
    Outcome.Notices.push_back(displayPath(Programs[Index].File) +
                              " is not checked: " + Trouble);
    Programs.erase(Programs.begin() + static_cast<ptrdiff_t>(Index));
    Results.erase(Results.begin() + static_cast<ptrdiff_t>(Index));
  }
  if (HadAny && Programs.empty())
    Outcome.Troubles.emplace_back("nothing was checked");
}

Report check(Workspace &Project, ArrayRef<std::string> Names,
             const RunSettings &Settings, BaselineUse Use) {
  Report Outcome;
  std::vector<Program> Programs;
  std::vector<CheckedProgram> Results;
  auto Add = [&](const Selection &Chosen) {
    append_range(Outcome.Troubles, Chosen.Troubles);
    append_range(Outcome.Folders, Chosen.Folders);
    append_range(Outcome.Notices, Chosen.Notices);
    append_range(Programs, Chosen.Programs);
    append_range(Results, run(Chosen.Programs, Settings, Outcome));
  };
  Selection Chosen = Project.select(Names);
  Add(Chosen);
  Add(Project.selectAlone(neverRead(Chosen.Included, Results)));
  dropUnreadableHosts(Programs, Results, Outcome);
  checkEmbedded(Programs, Results, Settings, Outcome);
  addRecordings(Programs, Results, Outcome);
  Outcome =
      summarize(Project, Programs, std::move(Results), std::move(Outcome), Use);
  if (Settings.Extras.WantsResources)
    for_each(Outcome.Programs, listNeeds);
  return Outcome;
}

} // namespace clcheck
