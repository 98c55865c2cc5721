#include "Analysis/Policy/CallersData.h"
#include "Analysis/Witness/SearchState.h"

using namespace llvm;

namespace clcheck {

static constexpr uint64_t ExplorationBudget = 6'000'000;
/// Where a few work-items stand for all.
static constexpr uint64_t ThinExplorationBudget = 1'500'000;
static constexpr unsigned MostSteeredTrials = 48;
static constexpr unsigned MostRandomTrials = 200;

uint64_t Search::explorationBudget() const {
  return Machine.areItemsApart() ? ThinExplorationBudget : ExplorationBudget;
}

/// A launch that IsOwed stands in for launches that were excused, and is run
/// even if those have spent the budget.
bool Search::mayExplore(bool IsOwed) {
  if ((ExploredSteps > Budgets * explorationBudget() && !IsOwed) ||
      Machine.stepsTaken() > TotalBudget || IsCalledOff) {
    Examined.noteSpentBudget();
    IsSpent = true;
    return false;
  }
  return true;
}

bool Search::addToPool(Trial Outcome) {
  ExploredSteps += Outcome.Steps;
  // The searches that a survey stands for would each spend their steps alike.
  if (Outcome.isTooLong())
    Budgets = 1;
  if (!Outcome.IsAllowed)
    return false;
  IsCalledOff |= Surveyor && !Surveyor(Outcome);
  Pool.push_back(std::move(Outcome));
  return true;
}

bool Search::explore(const Launch &Wanted, bool IsOwed, uint64_t MostSteps) {
  Launch Run = Steer.conforming(Wanted);
  if (Explored.contains(Run) || !mayExplore(IsOwed))
    return false;
  Explored.insert(Run);
  return addToPool(simulate(
      Run, {.MostSteps = std::min(MostSteps, explorationBudget() / 2)}));
}

/// Other data does much the same to every group, so a few groups will do until
/// something fails. Failures and their excuses are compared on whole launches.
void Search::exploreData(const Launch &Run, Plan::Groups Among,
                         uint64_t MostSteps) {
  if (Result.Faults.empty() && Senseless.empty() &&
      !Model.Kernel.Facts.GlobalSize) {
    if (Explored.contains(Run) || !PartlyExplored.insert(Run).second ||
        !mayExplore(/*IsOwed=*/false))
      return;
    Trial Outcome = simulate(
        Run, {.Among = Among,
              .MostSteps = std::min(MostSteps, explorationBudget() / 2)});
    if (Surveyor || all_of(Outcome.Faults, std::mem_fn(&Fault::IsHarmless))) {
      addToPool(std::move(Outcome));
      return;
    }
  }
  explore(Run, /*IsOwed=*/false, MostSteps);
}

static size_t breadthOf(const Trial &Tried) {
  size_t Bits = 0;
  for (uint8_t Seen : Tried.Coverage)
    Bits += popcount<uint8_t>(Seen & (WasFalse | WasTrue));
  return Bits;
}

/// Of the sensible trials that get to a probe, or of all for probe 0.
const Trial *Search::sensibleTrialAt(uint32_t Probe) const {
  auto Merit = [](const Trial *Tried) {
    return std::tuple(Tried->UnfilledReads.empty(), breadthOf(*Tried));
  };
  const Trial *Best = nullptr;
  for (const Trial *Next : Sensible)
    if ((!Probe || Next->Coverage[Probe]) &&
        (!Best || Merit(Next) > Merit(Best)))
      Best = Next;
  return Best;
}

const Trial *Search::fullestTrial() const { return sensibleTrialAt(0); }

static bool mayBeMatch(const Instruction &Test) {
  return isa<ICmpInst>(Test) && cast<ICmpInst>(Test).isEquality();
}

/// Aims at each test that has always come out the same way, and at each loop
/// that has not yet repeated.
void Search::steerControl() {
  const Code &Compiled = Machine.code();
  auto Aim = [&](const Value &Observed, uint8_t Bits, uint32_t ReachedAt) {
    uint32_t Probe = Compiled.probeOf(Observed);
    Bits &= ~Covered[Probe];
    if (!Probe || !Bits || !Covered[ReachedAt] ||
        SteeredTrials >= MostSteeredTrials || Steer.isSpent() || IsSpent)
      return;
    const Trial *Base = sensibleTrialAt(ReachedAt);
    if (!Steered.emplace(Probe, Base).second)
      return;
    std::optional<Launch> Found =
        Steer.toward({&Observed, Probe, Bits}, Base->Run, MayReshape);
    SteeredTrials += Found && explore(*Found);
    judgeNewTrials();
  };
  for (const Step &Next : Compiled.Steps) {
    if (!Next.Probe)
      continue;
    if (is_contained({Step::Kind::Lanewise, Step::Kind::Compare}, Next.Is) &&
        !Next.TestsData)
      Aim(*Next.Source, Next.IsQuotient ? WasTrue : WasFalse | WasTrue,
          Next.Probe);
    else if (Next.TestsData && !mayBeMatch(*Next.Source))
      Aim(*Next.Source, WasFalse | WasTrue, Next.Probe);
    if (Next.Is != Step::Kind::Branch)
      continue;
    Block Member = Next.Source->getParent();
    if (const Loop *Around = Model.Flow.Loops.getLoopFor(Member);
        Around && Around->isLoopExiting(Member))
      Aim(*Around->getHeader(), RepeatedAgain, Next.Probe);
    // Each case of a switch on an argument is a mode of its own.
    const auto *Switch = dyn_cast<SwitchInst>(Next.Source);
    const Trial *Base = Switch ? sensibleTrialAt(Next.Probe) : nullptr;
    if (!Base || !Steered.emplace(Next.Probe, nullptr).second)
      continue;
    ValueSet Sources;
    collectOperands(*Switch->getCondition(), Sources);
    for (auto [Index, Chosen] : enumerate(Space.inputs())) {
      for (const auto &Case : Switch->cases()) {
        if (!Space.isFree(Index) || !Sources.contains(Chosen.Passed) ||
            SteeredTrials >= MostSteeredTrials)
          break;
        Launch Run = Base->Run;
        Run.Inputs[Index] = Case.getCaseValue()->getSExtValue();
        SteeredTrials += explore(Run);
      }
    }
    judgeNewTrials();
  }
  if (Steer.isSpent() || SteeredTrials >= MostSteeredTrials)
    Examined.noteSpentBudget();
}

void Search::varyData() {
  const Trial *Fullest = fullestTrial();
  if (!Fullest)
    return;
  SmallVector<const Trial *, 2> Bases = {Fullest};
  if (Machine.areItemsApart()
          ? Sensible.front()->Run.Inputs != Fullest->Run.Inputs
          : Sensible.front() != Fullest)
    Bases.push_back(Sensible.front());
  for (auto [Turn, Base] : enumerate(Bases)) {
    // Data that makes loops far longer shows little more.
    uint64_t MostSteps = 100'000 + 3 * Base->Steps;
    for (auto [Index, Pattern] : enumerate(AllPatterns)) {
      Launch Run = Base->Run;
      Run.Data = Pattern;
      // Each pattern gets to both ends of a range.
      Plan::Groups Among =
          (Turn + Index) % 2 ? Plan::Groups::Last : Plan::Groups::First;
      if (Needed.readsInput())
        exploreData(Run, Bases.size() == 1 ? Plan::Groups::BothEnds : Among,
                    MostSteps);
    }
  }
  judgeNewTrials();
  // What lies behind a rare value is reached by letting its test go either way.
  constexpr uint8_t MostRounds = 3;
  Launch Run = fullestTrial()->Run;
  for (uint8_t Round = 0; Round < MostRounds; ++Round) {
    size_t Before = Run.FreeTests.size();
    for (const Step &Next : Machine.code().Steps)
      if (Next.TestsData &&
          mayGoEitherWay(Model, *cast<CmpInst>(Next.Source)) &&
          has_single_bit(Covered[Next.Probe]) &&
          !is_contained(Run.FreeTests, Next.Source))
        Run.FreeTests.push_back(Next.Source);
    if (Run.FreeTests.empty() || (Round > 1 && Run.FreeTests.size() == Before))
      break;
    Run.DataSeed = Round;
    explore(Run);
    judgeNewTrials();
  }
}

void Search::exploreAll() {
  std::vector<Launch> Starters = Space.starters();
  for (const Launch &Run : Starters)
    explore(Run);
  // The kernel's assumptions may rule out every likely launch.
  for (unsigned Seed = 0; Pool.size() < 4 && Seed < MostRandomTrials; ++Seed)
    if (Pool.size() < Explored.size())
      explore(Space.mutated(Starters.front(), Seed));
  judgeNewTrials();
  steerControl();
  varyData();
  // Either may have opened the way to more.
  steerControl();

  for (const Trial &Tried : Pool)
    Examined.add(Tried);
  Result.Launches = Pool.size();
  if (const Trial *Fullest = fullestTrial())
    Result.LikeliestGroup = Fullest->Run.Local;
}

SearchResult Search::run(ArrayRef<Witness> Promising) {
  for (const Witness &Known : Promising)
    explore(Known.Run);
  exploreAll();
  for (const Trial &Unjudged : drop_begin(Pool, Judged))
    for (const Fault &Seen : Unjudged.Faults)
      leaveOpen(Seen);
  append_range(Result.Open, Examined.openSuspects(Watched));
  return std::move(Result);
}

SearchResult Search::survey(size_t Parts,
                            function_ref<bool(const Trial &)> GoesOn) {
  Surveyor = GoesOn;
  Budgets = Parts;
  exploreAll();
  return std::move(Result);
}

} // namespace clcheck
