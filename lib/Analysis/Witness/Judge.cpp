#include "Analysis/Policy/CallersData.h"
#include "Analysis/Witness/SearchState.h"

using namespace llvm;

namespace clcheck {

/// For each stage of the search for one excuse. A stage tries its likeliest
/// launches first, and may take longer for the first few.
static constexpr uint64_t StageBudget = 1'000'000;
static constexpr uint64_t LongestStage = 3'500'000;
static constexpr unsigned LeastTriesInStage = 16;
static constexpr size_t MostJudged = 128;

void Search::noteExcuse(Excuse Found) {
  if (none_of(Result.Excused, [&](const Excuse &Known) {
        return Known.Failing.Seen.Key == Found.Failing.Seen.Key;
      }))
    Result.Excused.push_back(std::move(Found));
}

Trial Search::simulate(const Launch &Run, Plan Wanted) {
  auto IsKernels = [&](const Fault &Seen) {
    return conditionOnData(Model, Seen).empty();
  };
  Wanted.Counts = IsKernels;
  Trial Outcome = Machine.run(Run, Wanted);
  erase_if(Outcome.Faults, [&](const Fault &Seen) {
    StringRef Condition = conditionOnData(Model, Seen);
    if (!Condition.empty())
      noteExcuse({witnessOf(Seen, Outcome), std::nullopt, Condition});
    return !Condition.empty();
  });
  return Outcome;
}

/// Any work-item might have written what seems unset.
static bool takesWholeGroup(const Fault &Seen) {
  return Seen.Key.Kind == FaultKind::UnsetRead && Seen.Object &&
         Seen.Object->isShared();
}

/// A quick way to see that a launch is no excuse: the same work-items fail in
/// it, with no need to run the others. Partial gets the last such run.
bool Search::witnessesFail(const Launch &Run, ArrayRef<const Fault *> Sought,
                           Trial &Partial) {
  constexpr uint64_t MostSteps = 200'000;
  SmallVector<const Fault *> Left(Sought);
  while (!Left.empty()) {
    const Fault &First = *Left.front();
    if (takesWholeGroup(First))
      return false;
    Partial = simulate(Run, {.Runs = Plan::Items::Witnesses,
                             .Sought = Left,
                             .MostSteps = MostSteps});
    if (!Partial.IsAllowed || !recursIn(Partial, First))
      return false;
    erase_if(Left, [&](const Fault *Seen) { return recursIn(Partial, *Seen); });
  }
  return Left.empty();
}

/// Launches that differ only in what the failures do not depend on are as one.
Launch Search::essenceOf(Launch Run) const {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  bool SetsLengths = !Facts.Buffers.empty() || !Facts.Assumptions.empty();
  for (auto [Chosen, Value] : zip(Space.inputs(), Run.Inputs))
    if (!Causes.contains(Chosen.Passed) && !SetsLengths)
      Value = 0;
  return Run;
}

bool Search::failsIn(const Launch &Run, const Fault &Seen) {
  auto [Entry, IsNew] = Variations.try_emplace(Run);
  Trial &Varied = Entry->second;
  // An earlier run may have ended at another fault.
  if (IsNew || (Varied.IsInconclusive && !recursIn(Varied, Seen)))
    Varied = simulate(Run, {.Sought = &Seen});
  return Varied.IsAllowed && recursIn(Varied, Seen);
}

/// Of launches that are slow to run, the first few stand for all.
bool Search::failsInAny(ArrayRef<Launch> Runs, const Fault &Seen) {
  uint64_t End = Machine.stepsTaken() + LongestStage;
  return any_of(Runs, [&](const Launch &Run) {
    return Machine.stepsTaken() < End && failsIn(Run, Seen);
  });
}

bool Search::tryExcuse(const Trial &Other, const Trial &Accused,
                       Accusations Made) {
  for (Accusation &Next : Made) {
    const Fault &Seen = Next.Terms.fault();
    Objection Raised =
        Next.Terms.objectionTo(Other, is_contained(Sensible, &Other));
    Next.IsIncidental |= Raised == Objection::FailsNearby;
    Next.IsDoubtful |= Raised == Objection::Unfinished;
    if (Raised == Objection::GroupTooSmall ||
        Raised == Objection::GroupTooLarge)
      Misfits.emplace(Other.Run.Local, Raised);
    if (Raised != Objection::None ||
        (Other.IsThinned && failsIn(Other.Run, Seen)) ||
        failsInAny(withOtherLimits(Next, Other.Run), Seen) ||
        failsInAny(Next.Terms.withOtherData(Other.Run), Seen))
      continue;
    noteExcuse({witnessOf(Seen, Accused), Other.Run});
    return true;
  }
  return false;
}

/// Whether the search for an excuse is over: it has one, or no steps left.
bool Search::tryLaunch(const Launch &Wanted, const Trial &Accused,
                       Accusations Made) {
  SmallVector<const Fault *> Sought;
  for (const Accusation &Next : Made)
    Sought.push_back(&Next.Terms.fault());
  if (Machine.stepsTaken() > TotalBudget) {
    for (const Fault *Seen : Sought)
      leaveOpen(*Seen);
    return true;
  }
  Launch Run = Steer.conforming(Wanted);
  Trial Partial{.IsComplete = false};
  if (Explored.contains(Run) || !Tried.insert(essenceOf(Run)).second ||
      witnessesFail(Run, Sought, Partial))
    return false;
  if (all_of(Made, [&](const Accusation &Next) {
        return Next.Terms.surelyUnmetBy(Partial);
      }))
    return repair(*Made.front().Terms.surelyUnmetBy(Partial), Partial, Accused,
                  Made);
  if (all_of(Made, [&](const Accusation &Next) {
        const Fault &Seen = Next.Terms.fault();
        std::vector<Launch> Varied = withOtherLimits(Next, Run);
        if (takesWholeGroup(Seen))
          return !Varied.empty() && failsIn(Varied.front(), Seen);
        return any_of(Varied, [&](const Launch &Limited) {
          return witnessesFail(Limited, &Seen, Partial);
        });
      }))
    return false;
  // An argument that makes loops far longer is rarely what was missing.
  uint64_t Growth = divideCeil(volume(Run.Local), volume(Accused.Run.Local));
  uint64_t MostSteps =
      std::min(50'000 + 4 * Growth * Accused.Steps, Trial::MostSteps);
  auto RulesOut = [&](const FaultKey &Theirs) {
    return all_of(Made, [&](const Accusation &Next) {
      return Next.Terms.isOverfull(Run, Theirs);
    });
  };
  Trial Other = simulate(
      Run, {.Sought = Sought, .EndsAt = RulesOut, .MostSteps = MostSteps});
  if (tryExcuse(Other, Accused, Made)) {
    // It may have faults of its own, among them the ones that remain.
    Explored.insert(Run);
    Pool.push_back(std::move(Other));
    if (dimensionsOf(Run.Local) != dimensionsOf(Accused.Run.Local) ||
        Run.Local[0] == 1)
      for (const Launch &Fitting : Space.startersFor(Run.Local))
        explore(Fitting, /*IsOwed=*/true);
    return true;
  }
  for (const Accusation &Next : Made)
    if (Next.Terms.objectionTo(Other) == Objection::ExercisesLess)
      return repair(*Next.Terms.unmetBy(Other), Other, Accused, Made);
  return false;
}

/// A group of the right size may lack only the arguments to go with it.
bool Search::repair(const Requirement &Goal, const Trial &Lacking,
                    const Trial &Accused, Accusations Made) {
  constexpr unsigned MostRepairs = 12;
  Requirement Missing = Goal;
  Missing.Bits &= ~Lacking.Coverage[Goal.Probe];
  if (!Missing.Bits || Repairs >= MostRepairs)
    return false;
  std::optional<Launch> Repaired =
      Steer.toward(Missing, Lacking.Run, /*MayReshape=*/false);
  Repairs += Repaired.has_value();
  return Repaired && tryLaunch(*Repaired, Accused, Made);
}

/// Whether a group is no better than one that was too small, or too large.
bool Search::isLikelyMisfit(const Extent &Local) const {
  return any_of(Misfits, [&](const auto &Known) {
    return Known.second == Objection::GroupTooSmall
               ? std::ranges::equal(Local, Known.first, std::less_equal())
               : std::ranges::equal(Local, Known.first, std::greater_equal());
  });
}

bool Search::tryFittingGroup(const Trial &Accused, Accusations Made) {
  if (none_of(Made, [](const Accusation &Next) {
        const MemoryObject *Object = Next.Terms.fault().Object;
        return Object && Object->Space == AddressSpace::Local;
      }))
    return false;
  if (!Fitted)
    Fitted = largestFittingGroup(Accused.Run);
  return *Fitted &&
         tryLaunch(Space.reshaped(Accused.Run, **Fitted), Accused, Made);
}

bool Search::isExcused(const Trial &Accused, Accusations Made) {
  Misfits.clear();
  for (size_t Next = 0; Next < Pool.size(); ++Next)
    if (!Senseless.contains(&Pool[Next]) &&
        tryExcuse(Pool[Next], Accused, Made))
      return true;
  Causes.clear();
  for (const Accusation &Next : Made)
    collectCauses(Model, Next.Terms.fault(), Causes);
  Tried = {essenceOf(Accused.Run)};
  Repairs = 0;
  bool DataIsFree =
      Needed.readsInput() && any_of(Made, [](const Accusation &Next) {
        return Next.Terms.leavesDataToCaller();
      });
  std::vector<std::vector<Launch>> Stages =
      Space.alternativesTo(Accused.Run, DataIsFree);
  // The arguments that excused another launch are the likeliest to do so again.
  for (const Excuse &Earlier : Result.Excused) {
    if (!Earlier.Passing)
      continue;
    Launch Run = Accused.Run;
    for (auto [Value, Failed, Passed] :
         zip(Run.Inputs, Earlier.Failing.Run.Inputs, Earlier.Passing->Inputs))
      Value = Failed == Passed ? Value : Passed;
    Stages.front().push_back(Run);
  }
  // A group that overruns a local array is likeliest to be too large.
  if (std::optional<Launch> Smaller = Space.inSmallerGroup(Accused.Run);
      Smaller && any_of(Made, [](const Accusation &Next) {
        const Fault &Seen = Next.Terms.fault();
        return Seen.Key.Kind == FaultKind::OutOfBounds &&
               Seen.Object->Space == AddressSpace::Local;
      }))
    Stages.insert(Stages.begin(), {*Smaller});
  for (std::vector<Launch> &Stage : Stages) {
    uint64_t Start = Machine.stepsTaken();
    size_t Enough = Tried.size() + LeastTriesInStage;
    for (size_t Next = 0, Planned = Stage.size(); Next < Stage.size(); ++Next) {
      Launch Run = Stage[Next];
      // Other arguments may yet make it fit, so it only waits.
      if (Next < Planned && Run.Local != Accused.Run.Local &&
          isLikelyMisfit(Run.Local)) {
        Stage.push_back(Run);
        continue;
      }
      if (Machine.stepsTaken() - Start >
          (Tried.size() >= Enough ? StageBudget : LongestStage))
        break;
      if (tryLaunch(Run, Accused, Made))
        return true;
    }
  }
  return tryFittingGroup(Accused, Made);
}

/// The barrier before the race would have done for a larger sub-group.
static bool restsOnSubGroupSize(const Fault &Seen, const Launch &Run) {
  auto SubGroupOf = [&](const WorkItem &Member) {
    auto [X, Y, Z] = Member.Local;
    return ((Z * Run.Local[1] + Y) * Run.Local[0] + X) / Run.SubGroupSize;
  };
  if (Seen.Key.Kind != FaultKind::RaceInGroup || !Seen.LastBarrier)
    return false;
  Builtin Passed = builtinOf(cast<CallBase>(*Seen.LastBarrier));
  return Passed.Kind == CallKind::Barrier && Passed.IsSubGroup &&
         SubGroupOf(Seen.Item) != SubGroupOf(Seen.OtherItem);
}

/// A launch with one avoidable failure is not sensible, so its other failures
/// prove nothing. Those that are real show again in the launch that excuses it.
/// False for such a launch.
bool Search::judge(const Trial &Accused) {
  // Too many groups say nothing about what happens within one, and an unset
  // read may be harmless. So those are judged after the rest.
  auto RankOf = [](FaultKind Kind) {
    return Kind == FaultKind::UnsetRead ? 2
                                        : Kind == FaultKind::RaceBetweenGroups;
  };
  for (int Rank : {0, 1, 2}) {
    std::vector<Accusation> Made;
    for (const Fault &Seen : Accused.Faults)
      if (RankOf(Seen.Key.Kind) == Rank && !Seen.IsHarmless &&
          none_of(Result.Faults, [&](const Witness &Known) {
            return Known.Seen.Key == Seen.Key || Known.Seen.sharesGapWith(Seen);
          }))
        Made.push_back({ExcuseTerms(Model, Machine.code(), Accused, Seen)});
    if (Made.empty())
      continue;
    if (isExcused(Accused, Made))
      return Rank > 0;
    if (any_of(Made, std::mem_fn(&Accusation::IsDoubtful))) {
      for (const Accusation &Next : Made)
        leaveOpen(Next.Terms.fault());
      return Rank > 0;
    }
    // A race is best described by a pair that races in every launch, and among
    // those by the one that ends first, since the barrier belongs before it.
    auto Order = [&](const Accusation *Next) {
      const Fault &Seen = Next->Terms.fault();
      return std::pair(
          Next->IsIncidental || restsOnSubGroupSize(Seen, Accused.Run),
          Seen.Key.isRace() ? std::max(Seen.Made->Id, Seen.OtherMade->Id) : 0);
    };
    auto Ordered = to_vector(make_pointer_range(Made));
    stable_sort(Ordered, [&](const Accusation *Left, const Accusation *Right) {
      return Order(Left) < Order(Right);
    });
    for (const Accusation *Next : Ordered)
      Result.Faults.push_back(witnessOf(Next->Terms.fault(), Accused));
  }
  return true;
}

void Search::judgeNewTrials() {
  for (; Judged < std::min(Pool.size(), MostJudged); ++Judged) {
    if (!Surveyor && !judge(Pool[Judged])) {
      Senseless.insert(&Pool[Judged]);
      continue;
    }
    Sensible.push_back(&Pool[Judged]);
    for (auto [Known, Seen] : zip(Covered, Pool[Judged].Coverage))
      Known |= Seen;
  }
}

} // namespace clcheck
