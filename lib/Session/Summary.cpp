#include "Session/Summary.h"
#include "Core/Merge.h"
#include "Session/Baseline.h"
#include "Session/Gaps.h"
#include "Session/Replay.h"
#include "Session/Suppressions.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

/// A misspelt --kernel, --arg or --buffer would otherwise pass in silence.
static std::vector<std::string> unusedNames(const Settings &Given,
                                            ArrayRef<CheckedProgram> Programs) {
  std::vector<StringRef> Parameters;
  bool HasKernel = false;
  for (const CheckedProgram &Checked : Programs) {
    if (!Checked.Linted.Trouble.empty())
      return {};
    HasKernel |= !Checked.Linted.Kernels.empty();
    append_range(Parameters, Checked.Linted.Parameters);
  }
  if (!Given.Kernel.empty() && !HasKernel)
    return {formatv("there is no kernel named '{0}'", Given.Kernel)};
  std::vector<std::string> Troubles;
  auto Check = [&](StringRef Flag, StringRef Name) {
    if (!is_contained(Parameters, Name.split('.').first))
      Troubles.push_back(formatv("{0}: no kernel has a parameter '{1}'{2}",
                                 Flag, Name, didYouMean(Name, Parameters)));
  };
  for (const auto &[Name, Value] : Given.Facts.Arguments)
    Check("--arg", Name);
  for (const auto &[Name, Length] : Given.Facts.Buffers)
    Check("--buffer", Name);
  for (const FactExpression &Condition : Given.Facts.Assumptions)
    for (const Quantity &Named : Condition.quantities())
      if (!Named.Name.empty())
        Check("--assume", Named.Name);
  return Troubles;
}

static std::vector<std::string> troublesOf(const CheckedProgram &Checked) {
  std::string Name = displayPath(Checked.Asked.Source.File);
  if (!Checked.Asked.Variant.empty())
    Name += " (" + Checked.Asked.Variant + ")";
  std::vector<std::string> Troubles;
  if (!Checked.Linted.Trouble.empty())
    Troubles.push_back(Name + ": " + Checked.Linted.Trouble);
  for (const BuildResult &Build : Checked.Builds)
    if (Build.Status == BuildStatus::Crashed)
      Troubles.push_back(
          formatv("{0}: {1} {2}", Name, Build.speaker(), Build.Trouble));
  return Troubles;
}

static std::vector<std::string> troublesOf(const Settings &Given,
                                           ArrayRef<CheckedProgram> Programs) {
  if (Programs.empty())
    return {};
  if (all_of(Programs, std::mem_fn(&CheckedProgram::IsSkipped)) &&
      !Given.SkipsUnrelated)
    return {"nothing was checked"};
  std::vector<std::string> Troubles;
  for (const CheckedProgram &Checked : Programs)
    append_range(Troubles, troublesOf(Checked));
  append_range(Troubles, unusedNames(Given, Programs));
  return Troubles;
}

/// Hands the findings of the builds over to those of lint.
static CheckedProgram mergeBuilds(CheckedProgram Checked) {
  LintResult &Linted = Checked.Linted;
  // A driver knows better than its own list of extensions what it takes.
  if (!Checked.Builds.empty() &&
      all_of(Checked.Builds, [](const BuildResult &Build) {
        return !Build.IsOffline && Build.Status < BuildStatus::Failed;
      })) {
    // These stood in for a rule that is not selected.
    erase_if(Linted.Findings, [&](const Finding &Found) {
      return Found.RestsOnProfile && Found.Rule == CompileErrorRule &&
             !Linted.HasCompileErrors;
    });
    for (Finding &Found : Linted.Findings) {
      if (!Found.RestsOnProfile || Found.Level != Severity::Error)
        continue;
      Found.Level = Severity::Warning;
      if (Found.Rule == CompileErrorRule)
        Found.Rule = CompileWarningRule;
      Found.note(Found.At, "{0} builds it all the same",
                 Checked.Builds.front().speaker());
    }
  }
  for (BuildResult &Build : Checked.Builds)
    for (Finding &Found : std::exchange(Build.Findings, {}))
      if (Checked.Asked.Checks.Rules.contains(Found.Rule) &&
          !Linted.isSkipped(Found))
        mergeDriverFinding(Linted.Findings, std::move(Found), Build.speaker());
  return Checked;
}

/// Of all programs, less what comments and the configuration hide.
static std::vector<Finding> findingsOf(Workspace &Project,
                                       ArrayRef<CheckedProgram> Programs) {
  Suppressions Comments;
  bool HasTargets =
      !all_equal(map_range(Programs, [](const CheckedProgram &Checked) {
        return StringRef(Checked.Asked.On.Target);
      }));
  std::vector<Finding> Findings;
  for (const CheckedProgram &Next : Programs) {
    CheckedProgram Checked = mergeBuilds(Next);
    const Task &Asked = Checked.Asked;
    erase_if(Checked.Linted.Suppressions, [&](const Suppression &Comment) {
      return Project.isExcludedPart(Comment.At.File, Asked);
    });
    for (Finding &Found : Comments.filter(Checked)) {
      if (!Asked.Variant.empty())
        Found.Variants = {Asked.Variant};
      if (HasTargets)
        Found.Targets = {Asked.On.Target.empty() ? DeviceTarget.str()
                                                 : Asked.On.Target};
      if (Project.isWanted(Found, Asked))
        Findings.push_back(std::move(Found));
    }
  }
  append_range(Findings, Comments.complaints());
  sortAndUnique(Findings);
  return Findings;
}

/// A report of nothing but what was read.
static Report inputsOf(ArrayRef<CheckedProgram> Programs) {
  Report Read;
  for (const CheckedProgram &Checked : Programs) {
    const Task &Asked = Checked.Asked;
    if (Checked.IsSkipped)
      continue;
    Read.Sources[Asked.Source.File] = Asked.Source.Text;
    Read.Inputs.insert({Asked.Source.File, Asked.Checks.Baseline});
    if (Asked.On.Pinned)
      Read.Inputs.insert(Asked.On.Pinned->File);
    for (const Origin &From : Asked.Origins)
      Read.Inputs.insert(From.File);
    for (const Dependency &Next : Checked.Linted.Dependencies) {
      if (Next.Is == Dependency::Kind::Folder)
        continue;
      std::string Path = normalPath(Next.Path);
      (Next.Is == Dependency::Kind::File ? Read.Inputs : Read.Sought)
          .insert(Path);
      if (const std::string *Text = unsavedText(Asked.Source.Unsaved, Path))
        Read.Sources[Path] = *Text;
    }
    Read.Clean.insert(Checked.Linted.Clean.begin(), Checked.Linted.Clean.end());
  }
  Read.Inputs.erase("");
  Read.Inputs.erase(StandardInputName.str());
  return Read;
}

static ProgramReport reportOf(const CheckedProgram &Checked,
                              bool WantsResources) {
  const Task &Asked = Checked.Asked;
  ProgramReport Entry{
      Asked.Source.File, Asked.Variant,   Asked.Source.Options.Spelled,
      Checked.Profile,   Checked.Builds,  Checked.Linted.Kernels,
      Asked.Origins,     Checked.IsCached};
  if (!WantsResources)
    return Entry;
  // What the source shows stands in for what a build does not say.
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
  return Entry;
}

/// The result is a notice.
static Expected<std::string> updateBaseline(const std::set<std::string> &Paths,
                                            const Report &Outcome,
                                            const RunScope &Scope) {
  if (Paths.size() != 1)
    return failure("--update-baseline needs one baseline; name it with "
                   "--baseline=FILE");
  const std::string &Path = *Paths.begin();
  if (!Outcome.Troubles.empty() ||
      any_of(Outcome.Findings, [](const Finding &Found) {
        return Found.Level == Severity::Error;
      }))
    return failure(
        "{0} is left as it was, since not everything could be checked",
        displayPath(Path));
  SourceFiles Files(Outcome.Sources);
  Expected<size_t> Count =
      Baseline::update(Path, Outcome.Findings, Scope, Files);
  if (!Count)
    return Count.takeError();
  return displayPath(Path) + " now holds " + counted(*Count, "finding");
}

static Report applyBaselines(Report Outcome, const RunScope &Scope,
                             BaselineUse Use) {
  std::set<std::string> Paths;
  for (const CheckedProgram &Checked : Scope.Programs)
    if (!Checked.IsSkipped && !Checked.Asked.Checks.Baseline.empty())
      Paths.insert(Checked.Asked.Checks.Baseline);
  if (Use == BaselineUse::Update) {
    Expected<std::string> Notice = updateBaseline(Paths, Outcome, Scope);
    if (!Notice) {
      Outcome.Troubles.push_back(toString(Notice.takeError()));
      return Outcome;
    }
    Outcome.Notices.push_back(std::move(*Notice));
  }
  SourceFiles Files(Outcome.Sources);
  size_t Before = Outcome.Findings.size();
  for (const std::string &Path : Paths) {
    if (Expected<Baseline> Known = Baseline::load(Path))
      Outcome.Findings = Known->filter(std::move(Outcome.Findings), Files);
    else
      Outcome.Troubles.push_back(toString(Known.takeError()));
  }
  Outcome.Known = Before - Outcome.Findings.size();
  return Outcome;
}

static void noteNames(Finding &Found, StringRef Lead,
                      ArrayRef<std::string> Names) {
  constexpr size_t MostNamed = 3;
  constexpr size_t LongestName = 60;
  SmallVector<std::string> Quoted;
  for (StringRef Name :
       Names.take_front(MostNamed + (Names.size() == MostNamed + 1))) {
    // A variant with no name of its own is named by its options.
    StringRef Shown = Name.size() > LongestName
                          ? Name.take_front(Name.rfind(' ', LongestName))
                          : Name;
    Quoted.push_back(formatv("'{0}{1}'", Shown, Shown == Name ? "" : " ..."));
  }
  if (Names.size() > Quoted.size())
    Quoted.push_back(counted(Names.size() - Quoted.size(), "other"));
  if (!Quoted.empty())
    Found.note(Found.At, "{0}{1} {2}", Lead, Quoted.size() > 1 ? "s" : "",
               listed(Quoted));
}

/// Of the files that have one of the variants in which Found occurs.
static size_t variantsAround(const Finding &Found, const Report &Outcome,
                             ArrayRef<CheckedProgram> Programs) {
  std::set<StringRef> Files;
  for (const CheckedProgram &Checked : Programs)
    if (is_contained(Found.Variants, Checked.Asked.Variant) &&
        (Checked.Asked.Source.File == Found.At.File ||
         any_of(Checked.Linted.Dependencies, [&](const Dependency &Read) {
           return Read.Path == Found.At.File;
         })))
      Files.insert(Checked.Asked.Source.File);
  std::set<StringRef> Names;
  for (const ProgramReport &Entry : Outcome.Programs)
    if (Files.contains(Entry.File))
      Names.insert(Entry.Variant);
  return Names.size();
}

Report summarize(Workspace &Project, const Selection &Chosen, RunResult Done,
                 SummarySettings Settings) {
  Report Outcome = inputsOf(Done.Programs);
  Outcome.Findings = findingsOf(Project, Done.Programs);
  Outcome.Gaps = gapsOf(Chosen, Done.Programs);
  for (const CheckedProgram &Checked : Done.Programs)
    if (!Checked.IsSkipped)
      Outcome.Programs.push_back(reportOf(Checked, Settings.WantsResources));
  for (const CheckedProgram &Checked : Done.Programs)
    append_range(Outcome.Reasons, Checked.Linted.Reasons);
  auto KeyOf = [](const Note &Reason) {
    return std::tuple_cat(Reason.At.place(), std::tie(Reason.Message));
  };
  sort(Outcome.Reasons, [&](const Note &Left, const Note &Right) {
    return KeyOf(Left) < KeyOf(Right);
  });
  Outcome.Reasons.erase(unique(Outcome.Reasons,
                               [&](const Note &Left, const Note &Right) {
                                 return KeyOf(Left) == KeyOf(Right);
                               }),
                        Outcome.Reasons.end());
  Outcome.NotBuilt = std::move(Done.NotBuilt);
  Outcome.Notices = Chosen.Notices;
  Outcome.Troubles = Chosen.Troubles;
  append_range(Outcome.Troubles, Done.Troubles);
  append_range(Outcome.Troubles,
               troublesOf(Project.commandLine(), Done.Programs));
  for (Recording &Next : recordingsOf(Done.Programs)) {
    append_range(Outcome.Gaps, Next.Gaps);
    append_range(Outcome.Troubles, Next.Troubles);
    Outcome.Runs.push_back(std::move(Next.Run));
  }
  Outcome = applyBaselines(std::move(Outcome), {Done.Programs, Chosen.Folders},
                           Settings.Baselines);
  for (Finding &Found : Outcome.Findings) {
    if (size_t Count = Found.Variants.size();
        Count > 2 && Count == variantsAround(Found, Outcome, Done.Programs))
      Found.note(Found.At, "in all {0} variants", Count);
    else
      noteNames(Found, "in the variant", Found.Variants);
    noteNames(Found, "for the target", Found.Targets);
  }
  return Outcome;
}

} // namespace clcheck
