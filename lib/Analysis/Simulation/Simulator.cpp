#include "Analysis/Simulation/Simulator.h"
#include "Analysis/Kernel/Phases.h"
#include "Analysis/Simulation/LaunchValues.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

static constexpr uint64_t MostCells = 4'000'000;

WorkItem workItemAt(const Extent &Group, const Extent &Size, uint64_t Number) {
  return {Group,
          {Number % Size[0], Number / Size[0] % Size[1],
           Number / Size[0] / Size[1]}};
}

Simulator::Simulator(const KernelModel &Model, const Watch &Watched,
                     const Slice &Needed, ArrayRef<Input> Inputs,
                     ArrayRef<int64_t> Constants)
    : Model(Model), Watched(Watched), Needed(Needed), Inputs(Inputs),
      Compiled(Model, Watched, Needed, Inputs),
      Storage(Constants, Compiled.Sentinels) {
  HasFences = Needed.hasHandshakes() &&
              (!Model.Memory.collectives().empty() ||
               any_of(instructions(Model.Kernel.Body), isFence));
  bool SharesMemory =
      Watched.SpansGroups || !Model.Memory.opaqueCalls().empty() ||
      any_of(Model.Memory.objects(), [&](const MemoryObject &Object) {
        return Object.isShared() && Object.Space != AddressSpace::Local &&
               Object.IsWritten && Needed.needsContents(Object);
      });
  TellsApart.fill(SharesMemory);
  for (const Step &Next : Compiled.Steps) {
    HasCollectives |= Next.Is == Step::Kind::Collective;
    if (!is_contained({Query::GlobalId, Query::GroupId, Query::GlobalLinearId},
                      Next.Asks))
      continue;
    for (auto [Dimension, Differs] : enumerate(TellsApart))
      Differs |=
          dimensionOf(cast<CallBase>(*Next.Source)).value_or(Dimension) ==
          Dimension;
  }
  for (const Edge &Way : Compiled.Edges)
    Scratch.resize(std::max<size_t>(Scratch.size(), Way.MoveCount));
  for (const MemoryObject &Object : Model.Memory.objects())
    HasUnsetLocals |= Object.isShared() && Watched.UnsetReads.test(Object.Id);
  for (const CallBase *Call : Watched.Collectives)
    for (Block Controller : Model.Flow.allControllersOf(Call->getParent()))
      Decisions.insert(Compiled.registerOf(*Controller->getTerminator()));
}

Fault *Simulator::findFault(const FaultKey &Key) {
  auto Found = FaultIndices.find(Key.identity());
  return Found == FaultIndices.end() ? nullptr : &Now.Faults[Found->second];
}

Fault *Simulator::addFault(FaultKey Key, const Item &Running, bool IsHarmless) {
  Fault *Added = findFault(Key);
  if (Planned.Runs == Plan::Items::Sample ||
      (HasDiverged && Key.Kind != FaultKind::Divergence &&
       (Key.Kind != FaultKind::RaceInGroup || Watched.SpansGroups)) ||
      (Added ? IsHarmless || !Added->IsHarmless
             : Now.Faults.size() >= Trial::MostFaults))
    return nullptr;
  if (!Added) {
    FaultIndices[Key.identity()] = Now.Faults.size();
    Added = &Now.Faults.emplace_back();
  }
  *Added = {.Key = Key,
            .Item = Running.Id,
            .LastBarrier = LastBarrier,
            .IsHarmless = IsHarmless,
            .Progress = Now.Progress};
  for (const Loop *Around = Model.Flow.Loops.getLoopFor(Key.At->getParent());
       Around; Around = Around->getParentLoop()) {
    Added->LatestPass = std::max(
        Added->LatestPass, Running.Cells[Compiled.passesOf(*Around)].Bits);
    // The counter is the variable that the loop's test looks at.
    ValueSet Tested;
    if (const Value *Condition = conditionOf(Around->getHeader()))
      collectOperands(*Condition, Tested);
    for (const PHINode &Phi : Around->getHeader()->phis())
      if (Phi.getType()->isIntegerTy() && Tested.contains(&Phi) &&
          !promotedName(Phi).empty() && !cellOf(Running, Phi).IsUnknown)
        Added->Counters.insert(
            Added->Counters.begin(),
            {promotedName(Phi),
             SignExtend64(cellOf(Running, Phi).Bits,
                          Phi.getType()->getIntegerBitWidth())});
  }
  // A race's array is not filled in yet.
  if (!Key.isRace())
    crossOff(*Added);
  if (Planned.EndsAt && Planned.EndsAt(Key))
    abandon();
  return Added;
}

/// Whether a work-item that runs later may write before the next barrier.
bool Simulator::mayTurnIntoRace(const Fault &Seen) {
  if (Seen.Key.Kind != FaultKind::UnsetRead)
    return false;
  auto [Entry, IsNew] = SharesPhaseWithWrite.try_emplace(Seen.Key.At, false);
  for (const Access &Read :
       IsNew ? Model.Memory.madeBy(*Seen.Key.At) : ArrayRef<Access>())
    for (const MemoryObject *Object : Read.Objects)
      Entry->second |=
          Object->isShared() &&
          any_of(Model.Memory.to(*Object), [&](const Access *Write) {
            return Write->writes() &&
                   orderWithoutBarrier(Model.Flow, *Write->At, *Read.At) !=
                       Order::None;
          });
  return Entry->second;
}

void Simulator::crossOff(const Fault &Seen) {
  if (Sought.empty() || Seen.IsHarmless || mayTurnIntoRace(Seen) ||
      (Seen.Key.isRace() && Planned.Counts && !Planned.Counts(Seen)))
    return;
  erase_if(Sought, [&](const Fault *Wanted) {
    return Wanted->Key == Seen.Key || Wanted->sharesGapWith(Seen);
  });
  if (Sought.empty())
    abandon();
}

static Extent nearestGroup(const Launch &Run, Extent Group) {
  for (auto [Dimension, Id] : enumerate(Group))
    Id = std::min(Id, Run.groups(Dimension) - 1);
  return Group;
}

static Extent groupOf(const Launch &Run, Extent GlobalId) {
  for (auto [Id, Size] : zip(GlobalId, Run.Local))
    Id /= Size;
  return nearestGroup(Run, GlobalId);
}

SmallVector<uint32_t> Simulator::itemsToRun(const Extent &Group,
                                            const Extent &Size) const {
  auto Count = static_cast<uint32_t>(volume(Size));
  if (Planned.Runs == Plan::Items::All)
    return to_vector(seq(Count));
  SmallVector<uint32_t> Chosen;
  if (Planned.Runs == Plan::Items::Sample) {
    Chosen = {0, 1, static_cast<uint32_t>(Size[0]), Count / 2, Count - 1};
  } else {
    const Fault &Seen = *Planned.Sought.front();
    for (const WorkItem &Met : {Seen.Item, Seen.OtherItem})
      if (nearestGroup(Now.Run, Met.Group) == Group)
        Chosen.push_back((std::min(Met.Local[2], Size[2] - 1) * Size[1] +
                          std::min(Met.Local[1], Size[1] - 1)) *
                             Size[0] +
                         std::min(Met.Local[0], Size[0] - 1));
    // In a group of another size, these are the likeliest to take their place.
    append_values(Chosen, 0, 1, Count - 1);
  }
  erase_if(Chosen, [&](uint32_t Number) { return Number >= Count; });
  sort(Chosen);
  Chosen.erase(unique(Chosen), Chosen.end());
  return Chosen;
}

static Extent sizeOfGroup(const Launch &Run, const Extent &Group) {
  Extent Size;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Size[Dimension] = std::min(Run.Local[Dimension],
                               Run.Global[Dimension] -
                                   Group[Dimension] * Run.Local[Dimension]);
  return Size;
}

/// What the slice does in local and private memory often owes nothing to the
/// group's id. Such a group need not be run; only its coverage is noted.
bool Simulator::skipRepetition(const Extent &Group) {
  auto Twin = find_if(Groups, [&](const auto &Earlier) {
    return Earlier.second == sizeOfGroup(Now.Run, Group) &&
           all_of(seq(3U), [&](unsigned Dimension) {
             return !TellsApart[Dimension] ||
                    Earlier.first[Dimension] == Group[Dimension];
           });
  });
  if (Twin == Groups.end() || RunsEverything)
    return false;
  uint8_t Further = RanAcrossGroups;
  for (unsigned Dimension : seq(3U))
    if (Twin->first[Dimension] != Group[Dimension])
      Further |= RanAcrossX << Dimension;
  for (auto [Seen, Visited] : zip(Now.Coverage, Visits))
    if (Visited.Group)
      Seen |= Further;
  return true;
}

void Simulator::runGroup(const Extent &Group) {
  const Launch &Run = Now.Run;
  Extent Size = sizeOfGroup(Run, Group);
  if (volume(Size) > MostCells)
    return stop();
  SmallVector<uint32_t> Numbers = itemsToRun(Group, Size);
  size_t Count = Numbers.size();
  size_t Each = Compiled.Initial.size();
  if (HasCollectives && Count * Each > MostCells)
    return stop();
  Groups.emplace_back(Group, Size);
  GroupSync = {};
  SubGroupSync.assign(divideCeil(volume(Size), Run.SubGroupSize), {});
  LastBarrier = nullptr;
  Copies.clear();
  EarlyReads.clear();
  HasDiverged = false;
  IsRunning = true;

  // Constants are never overwritten, so cells are set up only once.
  size_t AllCells = (HasCollectives ? Count : 1) * Each;
  Cells.reserve(AllCells);
  while (Cells.size() < AllCells)
    append_range(Cells, Compiled.Initial);
  std::vector<Item> Members(Count);
  // Work-items that do not meet are much alike, so of slow ones a few will do.
  uint64_t StepsForGroup = Watched.Races.any() ? 120'000 : 30'000;
  bool MayThin = areItemsApart() && Sought.empty() && !RunsEverything &&
                 !Model.Kernel.Facts.GlobalSize &&
                 Planned.Runs == Plan::Items::All;
  uint64_t Start = Taken;
  for (auto [Index, Member] : enumerate(Members)) {
    bool IsKept = Index + 1 == Count ||
                  (Watched.Races.any() && (Index == 1 || Index == Size[0]));
    if (MayThin && !IsKept &&
        (Taken - Start) * Count > StepsForGroup * (Index + 1)) {
      Member.IsFinished = Now.IsThinned = true;
      continue;
    }
    Member = {workItemAt(Group, Size, Numbers[Index]), Numbers[Index], 0,
              &Cells[HasCollectives ? Index * Each : 0]};
    Member.SubGroup = Member.Number / Run.SubGroupSize;
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      Member.GlobalId[Dimension] = Member.Id.globalId(Run, Dimension);
    for (Register Decision : Decisions)
      Member.Cells[Decision] = Cell::unknown();
    execute(Member);
    // Such a trial can be no excuse.
    if (Member.IsStuck && Now.IsInconclusive && !Sought.empty())
      return abandon();
    // Each of the others would be as slow to get stuck.
    if (Member.IsStuck && Now.IsInconclusive && Index >= 2)
      return stop();
  }
  // Sub-groups may go their own ways from here on.
  Now.Progress += IsRunning;
  while (IsRunning) {
    bool Moved = false;
    for (Items Rest = Members; !Rest.empty();) {
      size_t Near = Rest.take_while([&](const Item &Member) {
                          return Member.SubGroup == Rest.front().SubGroup;
                        })
                        .size();
      while (IsRunning && meet(Rest.take_front(Near), true))
        Moved = true;
      Rest = Rest.drop_front(Near);
    }
    if (IsRunning && !Moved && !meet(Members, false))
      break;
  }
  // A group that runs out of steps behind a barrier has had its turn to write.
  bool IsTooLong = !Now.IsAbandoned && (Now.IsInconclusive || Taken >= Limit);
  if (!IsRunning && !(IsTooLong && LastBarrier))
    return;
  for (auto [Read, At] : EarlyReads) {
    Now.EarlyReads.insert(Read->At);
    if (Storage.isUnwritten(At, Read->Size))
      Now.UnfilledReads.insert(Read->At);
  }
  if (!IsRunning)
    return;
  ++Now.Progress;
  for (const PendingCopy &Copy : Copies)
    if (Watched.Copies)
      addFault({FaultKind::UnfinishedCopy, Copy.Side->At}, Members.front());
}

SmallVector<Extent> Simulator::groupsAtEnds() const {
  const Launch &Run = Now.Run;
  Extent Last = {Run.groups(0) - 1, Run.groups(1) - 1, Run.groups(2) - 1};
  SmallVector<Extent> Chosen;
  for (Plan::Groups End : {Plan::Groups::First, Plan::Groups::Last}) {
    if (Planned.Among != End && Planned.Among != Plan::Groups::BothEnds)
      continue;
    Extent Corner = End == Plan::Groups::Last ? Last : Extent{0, 0, 0};
    Chosen.push_back(Corner);
    for (unsigned Dimension : seq(3U))
      if (Watched.SpansGroups && Last[Dimension])
        Chosen.emplace_back(Corner)[Dimension] =
            Corner[Dimension] ? Corner[Dimension] - 1 : 1;
  }
  sort(Chosen);
  Chosen.erase(unique(Chosen), Chosen.end());
  return Chosen;
}

/// Faults show at the edges of a range and between neighbours, so of many
/// groups only the outermost are run.
SmallVector<Extent> Simulator::groupsToRun() const {
  const Launch &Run = Now.Run;
  SetVector<Extent, SmallVector<Extent>, std::set<Extent>> Chosen;
  if (Planned.Runs == Plan::Items::Witnesses) {
    for (const WorkItem &Met :
         {Planned.Sought.front()->OtherItem, Planned.Sought.front()->Item})
      Chosen.insert(nearestGroup(Run, Met.Group));
    return Chosen.takeVector();
  }
  // A group may wait for all those before it.
  if (Planned.Among != Plan::Groups::AllEdges && !Needed.hasHandshakes())
    return groupsAtEnds();
  // A stated range is run in few launches, so more of it can be afforded.
  bool IsStated = Model.Kernel.Facts.GlobalSize.has_value();
  uint64_t SmallRange = IsStated && Run.Dimensions > 1 ? 8192 : 512;
  if (!IsStated && !Watched.SpansGroups)
    SmallRange = 128;
  bool RunsAll = RunsEverything || (*max_element(Run.Global) <= SmallRange &&
                                    volume(Run.Global) <= SmallRange);
  if (Planned.Runs == Plan::Items::Sample ||
      (!RunsAll && !IsStated && !Watched.SpansGroups)) {
    Chosen.insert({0, 0, 0});
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      Extent Last = {0, 0, 0};
      Last[Dimension] = Run.groups(Dimension) - 1;
      Chosen.insert(Last);
      if (Last[Dimension]-- > 2)
        Chosen.insert(Last);
    }
    return Chosen.takeVector();
  }
  auto Along = [&](unsigned Dimension, uint64_t EachEnd) {
    uint64_t Count = Run.groups(Dimension);
    if (RunsAll || Count <= 2 * EachEnd)
      return to_vector(seq(Count));
    SmallVector<uint64_t> Ids = to_vector(seq(EachEnd));
    for (const Extent &Inner : Watched.InnerItems)
      Ids.push_back(groupOf(Run, Inner)[Dimension]);
    append_range(Ids, seq(Count - EachEnd, Count));
    return Ids;
  };
  uint64_t EachEnd = Run.Dimensions == 1 && volume(Run.Local) <= 64 ? 4 : 2;
  // Should the steps run out, the far corner has had its turn. But a group may
  // wait for the one before it.
  Chosen.insert({0, 0, 0});
  if (!RunsAll && IsStated && !Needed.hasHandshakes())
    Chosen.insert({Run.groups(0) - 1, Run.groups(1) - 1, Run.groups(2) - 1});
  for (const Extent &Inner : Watched.InnerItems)
    if (!RunsAll && !Needed.hasHandshakes())
      Chosen.insert(groupOf(Run, Inner));
  for (uint64_t Z : Along(2, 1))
    for (uint64_t Y : Along(1, EachEnd))
      for (uint64_t X : Along(0, EachEnd))
        Chosen.insert({X, Y, Z});
  return Chosen.takeVector();
}

void Simulator::runEverything() {
  RunsEverything = true;
  Storage.keepInputs();
}

void Simulator::startTrial(const Launch &Run, const Plan &Wanted) {
  assert((Wanted.Runs != Plan::Items::Witnesses || !Wanted.Sought.empty()) &&
         "no witness to follow");
  Now = {.Run = Run, .Coverage = std::vector<uint8_t>(Compiled.probeCount())};
  if (Wanted.Runs == Plan::Items::Sample)
    Now.Margins.resize(Compiled.probeCount());
  Now.Located = Now.Unlocated = BitVector(Model.Memory.all().size());
  Now.IsThinned = Wanted.Among != Plan::Groups::AllEdges;
  Planned = Wanted;
  Started = Taken;
  Limit = Taken + Wanted.MostSteps;
  // Setting up is work too.
  Taken += Compiled.probeCount() / 8 + 20;
  Sought = Wanted.Sought.vec();
  KeptPasses = RunsEverything ? UINT64_MAX : 0;
  for (const Fault *Seen : Sought)
    KeptPasses =
        std::max(KeptPasses, std::min<uint64_t>(Seen->LatestPass + 1, 64));
  IsFree = BitVector(Compiled.probeCount());
  for (const Value *Test : Run.FreeTests)
    IsFree[Compiled.probeOf(*Test)] = true;
  Storage.reset(Run);
  FaultIndices.clear();
  RaceCounts.clear();
  Races.reset();
  Published.reset();
  Contended.clear();
  Reach.assign(Model.Memory.objects().size(), 0);
  Visits.assign(Compiled.probeCount(), {});
  Groups.clear();
  InputBits.clear();
  for (auto [Chosen, Value] : zip(Inputs, Run.Inputs))
    InputBits.push_back(bitsOf(Chosen, Value));
  LaunchValues ValueOf(Model, Inputs, Run);
  Now.IsAllowed = !ValueOf.brokenAssumption();
  Sizes.clear();
  for (const MemoryObject &Object : Model.Memory.objects()) {
    std::optional<uint64_t> &Size = Sizes.emplace_back(Object.Size);
    if (Size || !Object.hasLength())
      continue;
    std::optional<int64_t> Length =
        ValueOf({Quantity::Kind::Length, Object.Declared->Name});
    Now.IsAllowed &= Length ? *Length >= 0 : !Object.StatedLength;
    if (Length)
      Size = SaturatingMultiply<uint64_t>(*Length, Object.elementSize());
  }
}

Trial Simulator::run(const Launch &Run, const Plan &Wanted) {
  startTrial(Run, Wanted);
  for (const Extent &Group : groupsToRun())
    if (Taken < Limit && Now.IsAllowed && !skipRepetition(Group))
      runGroup(Group);
  Now.IsComplete &= Taken < Limit;
  Now.Steps = Taken - Started;

  // Who reads before another's write sees nothing written. If that is a fault,
  // it is a race.
  erase_if(Now.Faults, [&](const Fault &Seen) {
    return Seen.Key.Kind == FaultKind::UnsetRead &&
           Contended.contains(Seen.Object);
  });
  return std::move(Now);
}

} // namespace clcheck
