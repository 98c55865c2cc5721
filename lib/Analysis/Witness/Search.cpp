#include "Analysis/Witness/Search.h"
#include "Analysis/Witness/SearchState.h"

using namespace llvm;

namespace clcheck {

bool Search::isHarmful(const Witness &Race) {
  const Access &Write =
      Race.Seen.Made->writes() ? *Race.Seen.Made : *Race.Seen.OtherMade;
  // It is only by chance that adding data changes nothing.
  if (any_of(Model.Memory.to(*Race.Seen.Object), [&](const Access *Read) {
        return isUpdate(Write, *Read) &&
               isa<BinaryOperator, CallBase>(Write.storedValue()) &&
               Model.Data.on(*Write.storedValue());
      }))
    return true;
  bool IsSeen = false;
  Launch Run = Race.Run;
  for (size_t Next = 0; Next <= std::size(AllPatterns); ++Next) {
    auto [Outcome, IsNew] = Outcomes.try_emplace(Run);
    if (IsNew && Machine.stepsTaken() < TotalBudget)
      Outcome->second = Machine.run(Run);
    const Fault *Seen = Outcome->second.find(Race.Seen.Key);
    if (Seen && !Seen->IsHarmless)
      return true;
    IsSeen |= Seen != nullptr;
    if (!Needed.readsInput() || Next == std::size(AllPatterns))
      break;
    Run.Data = AllPatterns[Next];
  }
  // If the values are out of reach, a write of what differs between work-items
  // is harmful enough.
  return !IsSeen && Race.Seen.Made->writes() != Race.Seen.OtherMade->writes() &&
         Model.Uniform.of(Write.storedValue() ? *Write.storedValue()
                                              : *Write.At) == Spread::Item;
}

/// Moves the faults that satisfy Wanted out of From.
static std::vector<Witness>
extract(std::vector<Witness> &From,
        function_ref<bool(const FaultKey &)> Wanted) {
  auto IsWanted = [&](const Witness &Found) { return Wanted(Found.Seen.Key); };
  std::vector<Witness> Taken;
  copy_if(From, std::back_inserter(Taken), IsWanted);
  erase_if(From, IsWanted);
  return Taken;
}

SearchResult searchWitnesses(const KernelModel &Model, const Watch &Watched,
                             std::optional<Extent> KnownGroup) {
  Watch Quick = Watched;
  Quick.TracksValues = false;
  SearchResult Result =
      Quick.isEmpty() ? SearchResult() : Search(Model, Quick, KnownGroup).run();

  auto Dismiss = [&](Witness Shown, StringRef Reason) {
    Shown.Seen.IsHarmless = true;
    Result.Excused.push_back({std::move(Shown), std::nullopt, Reason});
  };
  // Races and unset reads need a second look, at the values.
  Watch Thorough = Watched;
  Thorough.TracksValues = true;
  std::vector<Witness> Races =
      extract(Result.Faults, [](const FaultKey &Key) { return Key.isRace(); });
  if (!Races.empty()) {
    Search Values(Model, Thorough, KnownGroup);
    for (Witness &Race : Races)
      if (Values.isHarmful(Race))
        Result.Faults.push_back(std::move(Race));
      else
        Dismiss(std::move(Race), "the work-items store the same value");
  }
  auto IsUnset = [](const FaultKey &Key) {
    return Key.Kind == FaultKind::UnsetRead;
  };
  std::vector<Witness> Reads = extract(Result.Faults, IsUnset);
  if (Reads.empty() && !Watched.TracksValues)
    return Result;
  SearchResult Second = Search(Model, Thorough, KnownGroup).run(Reads);
  Result.Launches += Second.Launches;
  copy_if(Second.Open, std::back_inserter(Result.Open),
          [](const OpenSuspect &Left) {
            return Left.Kind == FaultKind::UnsetRead;
          });
  copy_if(Second.Excused, std::back_inserter(Result.Excused),
          [&](const Excuse &Next) { return IsUnset(Next.Failing.Seen.Key); });
  for (Witness &Found : extract(Second.Faults, IsUnset))
    // What the first look excused stays excused.
    if (!Found.Seen.Object || any_of(Reads, [&](const Witness &Earlier) {
          return Earlier.Seen.Key == Found.Seen.Key;
        }))
      Result.Faults.push_back(std::move(Found));
  for (Witness &Read : Reads)
    Dismiss(std::move(Read), "the unset value has no effect");
  return Result;
}

} // namespace clcheck
