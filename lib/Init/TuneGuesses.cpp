#include "Init/TuneGuesses.h"
#include "Core/Rule.h"
#include "Frontend/Scan/RawTokens.h"
#include "Init/Repair.h"
#include "Lint/Lint.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace clcheck {

using Clock = std::chrono::steady_clock;

static bool isOpen(const MacroChoice &Macro) {
  return Macro.Is == MacroChoice::Source::Guess &&
         Macro.Alternatives.size() > 1 && !Macro.Value.empty() &&
         isDigit(Macro.Value[0]);
}

namespace {

/// A tile that is too small, or a count of 1, makes faults that the host never
/// sees. This changes one number at a time, or one kind of them, and keeps each
/// change that leaves fewer.
class Tuner {
public:
  Tuner(const ProjectIndex &Project, const Repairer &Builder, Setup &Best,
        Clock::time_point Deadline, function_ref<void()> OnChange)
      : Project(Project), Builder(Builder), Best(Best), Deadline(Deadline),
        OnChange(OnChange) {}

  void run();

private:
  /// Empty if it does not compile.
  std::optional<std::vector<Finding>> faultsUnder(const Setup &Tried) const;
  /// The open macros, by how directly the lines of the faults depend on them.
  std::vector<std::vector<MacroChoice>> suspects() const;
  bool improves(function_ref<bool(const MacroChoice &)> IsChanged,
                StringRef Value);
  bool step();

  const ProjectIndex &Project;
  const Repairer &Builder;
  Setup &Best;
  Clock::time_point Deadline;
  function_ref<void()> OnChange;
  std::vector<Finding> Faults;
  /// Of the faults that every trial has shown.
  std::vector<Location> Constant;
  std::set<std::vector<std::string>> Seen;
};

} // namespace

std::optional<std::vector<Finding>>
Tuner::faultsUnder(const Setup &Tried) const {
  auto [Built, Device] = Builder.programOf(Tried);
  Task Asked{.Source = std::move(Built)};
  RuleChanges Only;
  // Otherwise a huge array would cure every overrun.
  cantFail(Only.keepOnly("correctness,resource-limit"));
  Asked.Checks.Rules.apply(Only);
  LintResult Result = lint(Asked, Device, {}).Result;
  if (Result.HasCompileErrors || !Result.Trouble.empty())
    return std::nullopt;
  return std::move(Result.Findings);
}

std::vector<std::vector<MacroChoice>> Tuner::suspects() const {
  constexpr unsigned MostRounds = 3;
  StringSet<> Names;
  auto AddNames = [&](const std::string &Line) {
    for (const RawToken &Next : rawTokens(Line))
      if (Next.isName())
        Names.insert(Next.Text);
  };
  std::set<const ProjectIndex::Source *> Files;
  auto AddPlace = [&](const Location &At) {
    auto File = Project.sources().find(At.File);
    if (File == Project.sources().end())
      return;
    Files.insert(&File->second);
    AddNames(File->second.Lines.line(At.Line).value_or("").str());
  };
  for (const Finding &Found : Faults) {
    AddPlace(Found.At);
    for (const Note &Added : Found.Notes)
      AddPlace(Added.At);
  }
  std::vector<std::vector<MacroChoice>> Rounds;
  std::vector<MacroChoice> Left = Best.Macros;
  erase_if(Left, std::not_fn(isOpen));
  while (Rounds.size() < MostRounds) {
    auto Others = std::stable_partition(
        Left.begin(), Left.end(),
        [&](const MacroChoice &Next) { return Names.contains(Next.Name); });
    Rounds.emplace_back(Left.begin(), Others);
    Left.erase(Left.begin(), Others);
    // On to the lines that give those names their values.
    StringSet<> Known = Names;
    for (const ProjectIndex::Source *File : Files) {
      std::string Text = File->Lines.text().str();
      std::vector<RawToken> Tokens = rawTokens(Text);
      for (auto [Before, Name, After] :
           zip(Tokens, drop_begin(Tokens), drop_begin(Tokens, 2)))
        if ((Before == "define" || After == "=") && Known.contains(Name.Text))
          AddNames(StringRef(Name.Text.begin(),
                             StringRef(Text).end() - Name.Text.begin())
                       .split('\n')
                       .first.str());
    }
  }
  Rounds.push_back(std::move(Left));
  return Rounds;
}

bool Tuner::improves(function_ref<bool(const MacroChoice &)> IsChanged,
                     StringRef Value) {
  Setup Next = Best;
  for (MacroChoice &Macro : Next.Macros)
    if (isOpen(Macro) && IsChanged(Macro))
      Macro.Value = Value;
  if (Clock::now() > Deadline || !Seen.insert(Next.options()).second)
    return false;
  std::optional<std::vector<Finding>> Now = faultsUnder(Next);
  if (!Now)
    return false;
  bool IsBetter = Now->size() < Faults.size();
  erase_if(Constant, [&](const Location &At) {
    return none_of(*Now, [&](const Finding &Found) {
      return Found.At.sharesLineWith(At);
    });
  });
  if (IsBetter) {
    Best = std::move(Next);
    Faults = std::move(*Now);
  }
  Best.HasDoubtfulFaults = Faults.size() > Constant.size();
  OnChange();
  return IsBetter;
}

bool Tuner::step() {
  auto IsSize = [](const MacroChoice &Next) {
    return is_contained(Next.Alternatives, "256");
  };
  auto IsLength = std::mem_fn(&MacroChoice::IsLength);
  // Sizes mostly belong together.
  if (improves(IsSize, "64") || improves(IsLength, "256") ||
      improves(
          [&](const MacroChoice &Next) {
            return IsSize(Next) && !IsLength(Next);
          },
          "4"))
    return true;
  constexpr size_t MostValues = 7;
  for (const std::vector<MacroChoice> &Round : suspects())
    for (size_t Rank = 0; Rank < MostValues; ++Rank)
      for (const MacroChoice &Macro : Round)
        if (Rank < Macro.Alternatives.size() &&
            improves(
                [&](const MacroChoice &Next) {
                  return Next.Name == Macro.Name;
                },
                Macro.Alternatives[Rank]))
          return true;
  return improves(IsLength, "1024");
}

void Tuner::run() {
  if (none_of(Best.Macros, isOpen) || Clock::now() > Deadline)
    return;
  Seen.insert(Best.options());
  Faults = faultsUnder(Best).value_or(Faults);
  for (const Finding &Found : Faults)
    Constant.push_back(Found.At);
  while (!Faults.empty() && step()) {
  }
}

void tuneGuesses(const ProjectIndex &Project, StringRef Root,
                 MutableArrayRef<Setup> All, std::chrono::seconds Time,
                 function_ref<void()> OnChange) {
  Repairer Builder(Project, Root.str());
  Clock::time_point End = Clock::now() + Time;
  for (auto [Index, Next] : enumerate(All)) {
    // One whose faults are real must leave time for the rest.
    Clock::time_point Now = Clock::now();
    if (Next.Problem.empty())
      Tuner(Project, Builder, Next,
            Index + 1 == All.size() ? End : Now + (End - Now) / 2, OnChange)
          .run();
  }
}

} // namespace clcheck
