#include "Analysis/Witness/Search.h"
#include "Analysis/Witness/Demands.h"
#include "Analysis/Witness/LaunchSpace.h"
#include "Analysis/Witness/Simulator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>
#include <set>

using namespace llvm;

namespace clcheck {

// Budgets are in simulated steps, so that results are the same everywhere.
static constexpr uint64_t ExplorationBudget = 4'000'000;
static constexpr uint64_t RandomBudget = 4'000'000;
static constexpr uint64_t TotalBudget = 30'000'000;
static constexpr unsigned MostAimedTrials = 64;
static constexpr unsigned MostRandomTrials = 200;

namespace {

class Search {
public:
  Search(const KernelModel &Model, const Watch &Watched)
      : Model(Model), Needed(Model, Watched), Space(Model, Needed),
        Machine(Model, Watched, Needed, Space.inputs(), Space.constants()),
        Examined(Model, Watched, Machine.code()) {}

  /// Promising launches are tried first.
  SearchResult run(ArrayRef<Witness> Promising = {});

  /// Needs values to be tracked. Drops the races in which the order of the
  /// accesses makes no difference.
  void keepHarmful(std::vector<Witness> &Races);

private:
  /// A fault of the trial that is being judged.
  struct Charge {
    const Fault *Seen;
    Demands Demanded;
    /// Some launch avoids this pair of accesses, though not the whole race.
    mutable bool IsIncidental = false;
  };

  Trial simulate(const Launch &Run, ArrayRef<const Fault *> Sought = {},
                 uint64_t MostSteps = Simulator::StepsPerTrial);
  const Trial *explore(const Launch &Run, uint64_t Budget = ExplorationBudget);
  void reachMore();
  void judge(const Trial &Accused);
  bool excuses(const Trial &Other, const Trial &Accused, const Charge &Made);
  bool withstandsLimits(const Trial &Other, const Trial &Accused,
                        const Charge &Made);
  const Charge *findExcuse(const Trial &Accused, ArrayRef<Charge> Charges);
  void record(std::vector<Witness> &Into, const Fault &Seen, const Trial &In);

  const KernelModel &Model;
  Slice Needed;
  LaunchSpace Space;
  Simulator Machine;
  Examination Examined;
  std::set<Launch> Explored;
  /// Allowed launches; each is judged in turn, and may excuse the others.
  std::deque<Trial> Pool;
  std::vector<uint8_t> Covered;
  SearchResult Result;
};

} // namespace

/// Whether two faults are one problem, met under different circumstances.
static bool isSameProblem(const FaultKey &First, const FaultKey &Second) {
  if (First.isRace() && Second.isRace())
    return FaultKey{Second.Kind, First.At, First.Other} == Second;
  if (First.Kind == FaultKind::Divergence && Second.Kind == First.Kind)
    return First.At == Second.At || First.Other == Second.Other;
  return First == Second;
}

/// Equal values do not excuse a race: they come of an argument being zero.
static bool shows(const Trial &In, const FaultKey &Key) {
  return any_of(In.Faults, [&](const Fault &Seen) {
    return isSameProblem(Seen.Key, Key) && (Key.isRace() || !Seen.IsHarmless);
  });
}

static bool showsGapOf(const Trial &In, const Fault &Race) {
  return any_of(In.Faults,
                [&](const Fault &Seen) { return Seen.sharesGapWith(Race); });
}

Trial Search::simulate(const Launch &Run, ArrayRef<const Fault *> Sought,
                       uint64_t MostSteps) {
  Trial Outcome = Machine.run(Run, Sought, MostSteps);
  erase_if(Outcome.Faults,
           [&](const Fault &Seen) { return !isKernelsFault(Model, Seen); });
  return Outcome;
}

const Trial *Search::explore(const Launch &Run, uint64_t Budget) {
  if (Explored.contains(Run))
    return nullptr;
  if (Machine.stepsTaken() > Budget) {
    Examined.noteSpentBudget();
    return nullptr;
  }
  Explored.insert(Run);
  Trial Outcome = simulate(Run);
  for (auto [Known, Seen] : zip(Covered, Outcome.Coverage))
    Known |= Seen;
  return Outcome.IsAllowed ? &Pool.emplace_back(std::move(Outcome)) : nullptr;
}

/// Aims at each test that has so far always come out the same way.
void Search::reachMore() {
  unsigned Left = MostAimedTrials;
  for (const Step &Next : Machine.code().Steps) {
    if (!Next.Probe || !isa<CmpInst, MinMaxIntrinsic, SwitchInst>(Next.Source))
      continue;
    auto Reaching = find_if(
        Pool, [&](const Trial &Tried) { return Tried.Coverage[Next.Probe]; });
    if (!Covered[Next.Probe])
      continue;
    Launch Base =
        Reaching == Pool.end() ? Space.starters().front() : Reaching->Run;
    for (const Launch &Aimed : Space.aimedAt(*Next.Source, Base)) {
      if (Left == 0 || (Covered[Next.Probe] == (WasFalse | WasTrue) &&
                        !isa<SwitchInst>(Next.Source) && !Pool.empty()))
        break;
      Left -= explore(Aimed) != nullptr;
    }
  }
  // The kernel's assumptions may rule out every likely launch.
  for (unsigned Seed = 0; Pool.size() < 4 && Seed < MostRandomTrials; ++Seed)
    if (Pool.size() < Explored.size())
      explore(Space.mutated(Space.starters().front(), Seed));
}

bool Search::withstandsLimits(const Trial &Other, const Trial &Accused,
                              const Charge &Made) {
  const FaultKey &Key = Made.Seen->Key;
  auto Withstands = [&](const Launch &Run) {
    Trial Stressed = simulate(Run, Made.Seen);
    return !Stressed.IsAllowed ||
           (!shows(Stressed, Key) && !showsGapOf(Stressed, *Made.Seen));
  };
  if (Made.Demanded.hingesOnData()) {
    for (DataPattern Pattern : AllPatterns) {
      Launch Run = Other.Run;
      // Sizes in memory are the caller's, so only divergence tries them all.
      if (Key.Kind <= FaultKind::UnequalArguments)
        Run.Data = Pattern;
      Run.DataSeed = 1 + static_cast<uint8_t>(Pattern);
      if (!Withstands(Run))
        return false;
    }
  }
  for (auto [Index, Chosen] : enumerate(Space.inputs())) {
    if (!Space.isFree(Index) || !Made.Demanded.limits().contains(Chosen.Passed))
      continue;
    int64_t Own = Other.Run.Inputs[Index];
    for (int64_t Value : {Accused.Run.Inputs[Index], Own - 1, Own + 1,
                          int64_t(1), int64_t(3)}) {
      Launch Run = Other.Run;
      // Two limits that are equal may be so by convention.
      for (auto [Twin, Held] : enumerate(Run.Inputs))
        if (Twin == Index || (Key.Kind == FaultKind::UnsetRead && Held == Own &&
                              Space.isFree(Twin)))
          Held = Value;
      if (Value > 0 && !Withstands(Run))
        return false;
    }
  }
  return true;
}

bool Search::excuses(const Trial &Other, const Trial &Accused,
                     const Charge &Made) {
  const FaultKey &Key = Made.Seen->Key;
  if (!Other.IsAllowed || shows(Other, Key) || !Made.Demanded.areMetBy(Other) ||
      (!Made.Demanded.leavesDataToCaller() &&
       Other.Run.Data != Accused.Run.Data) ||
      (!Other.IsComplete &&
       (Other.IsInconclusive || Other.Progress <= Made.Seen->Progress)))
    return false;
  if (showsGapOf(Other, *Made.Seen)) {
    Made.IsIncidental = true;
    return false;
  }
  // A group too small to fill a local array is no sensible choice, unless the
  // larger one is an odd size itself. And a read that finds nothing written
  // does not exercise a race.
  for (const Instruction *Read : Other.UnfilledReads)
    if (Key.Kind != FaultKind::UnsetRead &&
        !Accused.UnfilledReads.contains(Read) &&
        ((volume(Other.Run.Local) < volume(Accused.Run.Local) &&
          isPowerOf2_64(volume(Accused.Run.Local))) ||
         (Key.isRace() && is_contained({Key.At, Key.Other}, Read))))
      return false;
  for (const Fault &Seen : Other.Faults) {
    bool IsNew = !shows(Accused, Seen.Key);
    // Nor is a group too large for an array.
    if (IsNew && Seen.Key.Kind == FaultKind::OutOfBounds &&
        Key.Kind != FaultKind::OutOfBounds &&
        Other.Run.Local != Accused.Run.Local)
      return false;
    // Races are not looked for after a divergence, and one that has only moved
    // to another phase is not avoided.
    if (Key.isRace() &&
        (Seen.Key.Kind == FaultKind::Divergence ||
         (Seen.Key.Kind == Key.Kind && Seen.Object == Made.Seen->Object &&
          !showsGapOf(Accused, Seen))))
      return false;
  }
  return withstandsLimits(Other, Accused, Made);
}

const Search::Charge *Search::findExcuse(const Trial &Accused,
                                         ArrayRef<Charge> Charges) {
  const Charge *Excused = nullptr;
  auto IsExcusedBy = [&](const Trial &Other) {
    const Charge *Found = find_if(Charges, [&](const Charge &Made) {
      return excuses(Other, Accused, Made);
    });
    Excused = Found == Charges.end() ? nullptr : Found;

    return Excused != nullptr;
  };
  if (any_of(Pool, IsExcusedBy))
    return Excused;

  SmallVector<const Fault *> Sought;
  for (const Charge &Made : Charges)
    Sought.push_back(Made.Seen);
  bool DataIsFree =
      Needed.readsInput() && any_of(Charges, [](const Charge &Made) {
        return Made.Demanded.leavesDataToCaller();
      });
  std::set<Launch> Tried = Explored;
  auto KeepsFaults = [&](const Launch &Run) {
    if (Machine.stepsTaken() > TotalBudget) {
      Excused = Charges.begin();
      for (const Charge &Made : Charges)
        Result.Open.push_back({Made.Seen->Key.Kind, OpenSuspect::Cause::Budget,
                               Made.Seen->Key.At});
      return false;
    }
    if (!Tried.insert(Run).second)
      return true;
    // An argument that makes loops far longer is rarely what was missing.
    uint64_t Growth = divideCeil(volume(Run.Local), volume(Accused.Run.Local));
    Trial Other = simulate(Run, Sought, 50'000 + 4 * Growth * Accused.Steps);
    if (!IsExcusedBy(Other))
      return true;
    // It may have faults of its own, among them the ones that remain.
    Explored.insert(Run);
    Pool.push_back(std::move(Other));
    if (dimensionsOf(Run.Local) != dimensionsOf(Accused.Run.Local) ||
        Run.Local[0] == 1)
      for (const Launch &Fitting : Space.startersFor(Run.Local))
        explore(Fitting, TotalBudget);
    return false;
  };
  for (DataPattern Pattern : AllPatterns) {
    Launch Run = Accused.Run;
    Run.Data = Pattern;
    if (DataIsFree && !KeepsFaults(Run))
      return Excused;
  }
  if (!Space.forEachAlternative(Accused.Run, KeepsFaults))
    return Excused;
  uint64_t End = Machine.stepsTaken() + RandomBudget;
  for (unsigned Seed = 0; Seed < MostRandomTrials && Machine.stepsTaken() < End;
       ++Seed) {
    Launch Run = Space.mutated(Accused.Run, Seed);
    if (DataIsFree && Seed % 2)
      Run.Data = DataPattern::Constant;
    if (!KeepsFaults(Run))
      break;
  }
  return Excused;
}

static bool contains(ArrayRef<Witness> Known, const FaultKey &Key) {
  return any_of(
      Known, [&](const Witness &Earlier) { return Earlier.Seen.Key == Key; });
}

void Search::record(std::vector<Witness> &Into, const Fault &Seen,
                    const Trial &In) {
  if (!contains(Into, Seen.Key))
    Into.push_back({Seen, In.Run, Space.inputs().vec()});
}

/// A launch with one avoidable fault is not sensible, so its other faults prove
/// nothing. Those that are real show again in the launch that excuses it.
void Search::judge(const Trial &Accused) {
  // Too many groups say nothing about what happens within one, and an unset
  // read may be harmless. So those are judged after the rest.
  auto RankOf = [](FaultKind Kind) {
    return Kind == FaultKind::UnsetRead ? 2
                                        : Kind == FaultKind::RaceBetweenGroups;
  };
  for (int Rank : {0, 1, 2}) {
    std::vector<Charge> Charges;
    for (const Fault &Seen : Accused.Faults)
      if (RankOf(Seen.Key.Kind) == Rank && !Seen.IsHarmless &&
          none_of(Result.Faults, [&](const Witness &Known) {
            return Known.Seen.Key == Seen.Key || Known.Seen.sharesGapWith(Seen);
          }))
        Charges.push_back(
            {&Seen, Demands(Model, Machine.code(), Accused, Seen)});
    if (Charges.empty())
      continue;
    if (const Charge *Excused = findExcuse(Accused, Charges))
      return record(Result.Excused, *Excused->Seen, Accused);
    // A race is best described by a pair that races in every launch, and among
    // those by the one that ends first, since the barrier belongs before it.
    auto Merit = [](const Charge *Made) {
      const Fault &Seen = *Made->Seen;
      return std::pair(
          Made->IsIncidental,
          Seen.Key.isRace() ? std::max(Seen.Made->Id, Seen.OtherMade->Id) : 0);
    };
    auto Ordered = to_vector(make_pointer_range(Charges));
    stable_sort(Ordered, [&](const Charge *Left, const Charge *Right) {
      return Merit(Left) < Merit(Right);
    });
    for (const Charge *Made : Ordered)
      record(Result.Faults, *Made->Seen, Accused);
  }
}

SearchResult Search::run(ArrayRef<Witness> Promising) {
  constexpr size_t MostJudged = 128;
  Covered.resize(Machine.code().probeCount());
  for (const Witness &Known : Promising)
    explore(Known.Run);
  for (const Launch &Run : Space.starters())
    explore(Run);
  reachMore();
  for (size_t Next = 0; Next < std::min(Pool.size(), MostJudged); ++Next)
    judge(Pool[Next]);
  for (const Trial &Tried : Pool)
    Examined.add(Tried);
  append_range(Result.Open, Examined.openSuspects());
  return std::move(Result);
}

void Search::keepHarmful(std::vector<Witness> &Races) {
  std::map<Launch, Trial> Outcomes;
  erase_if(Races, [&](const Witness &Race) {
    bool IsSeen = false;
    Launch Run = Race.Run;
    for (size_t Next = 0; Next <= std::size(AllPatterns); ++Next) {
      auto [Outcome, IsNew] = Outcomes.try_emplace(Run);
      if (IsNew && Machine.stepsTaken() < TotalBudget)
        Outcome->second = Machine.run(Run);
      const Fault *Seen = Outcome->second.find(Race.Seen.Key);
      if (Seen && !Seen->IsHarmless)
        return false;
      IsSeen |= Seen != nullptr;
      if (!Needed.readsInput() || Next == std::size(AllPatterns))
        break;
      Run.Data = AllPatterns[Next];
    }
    // If the values are out of reach, a read of what differs between
    // work-items is harmful enough.
    const Access &Write =
        Race.Seen.Made->writes() ? *Race.Seen.Made : *Race.Seen.OtherMade;
    return IsSeen ||
           Race.Seen.Made->writes() == Race.Seen.OtherMade->writes() ||
           Model.Uniform.of(Write.storedValue() ? *Write.storedValue()
                                                : *Write.At) != Spread::Item;
  });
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

SearchResult searchWitnesses(const KernelModel &Model, const Watch &Watched) {
  Watch Quick = Watched;
  Quick.TracksValues = false;
  SearchResult Result =
      Quick.isEmpty() ? SearchResult() : Search(Model, Quick).run();

  // Races and unset reads need a second look, at the values.
  Watch Thorough = Watched;
  Thorough.TracksValues = true;
  std::vector<Witness> Races =
      extract(Result.Faults, [](const FaultKey &Key) { return Key.isRace(); });
  if (!Races.empty()) {
    append_range(Result.Excused, Races);
    Search(Model, Thorough).keepHarmful(Races);
    append_range(Result.Faults, Races);
  }
  auto IsUnset = [](const FaultKey &Key) {
    return Key.Kind == FaultKind::UnsetRead;
  };
  std::vector<Witness> Reads = extract(Result.Faults, IsUnset);
  if (Reads.empty() && !Watched.TracksValues)
    return Result;
  SearchResult Second = Search(Model, Thorough).run(Reads);
  copy_if(Second.Open, std::back_inserter(Result.Open),
          [](const OpenSuspect &Left) {
            return Left.Kind == FaultKind::UnsetRead;
          });
  for (Witness &Found : extract(Second.Faults, IsUnset))
    // What the first look excused stays excused.
    if (!Found.Seen.Object || contains(Reads, Found.Seen.Key))
      Result.Faults.push_back(std::move(Found));
  return Result;
}

} // namespace clcheck
