#include "Analysis/Witness/Simulator.h"
#include "Analysis/Witness/Demands.h"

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
      Compiled(Model, Watched, Needed, Inputs), Storage(Constants) {
  for (const Step &Next : Compiled.Steps)
    HasCollectives |= Next.Is == Step::Kind::Collective;
  for (const CallBase *Call : Watched.Collectives)
    for (Block Controller : Model.Flow.allControllersOf(Call->getParent()))
      Decisions.insert(Compiled.registerOf(*Controller->getTerminator()));
}

Fault *Simulator::addFault(FaultKey Key, const Item &Running, bool IsHarmless) {
  constexpr size_t MostFaults = 128;
  Fault *Added = Now.find(Key);
  if ((HasDiverged && Key.Kind != FaultKind::Divergence) ||
      (Added ? IsHarmless || !Added->IsHarmless
             : Now.Faults.size() >= MostFaults))
    return nullptr;
  if (!Added)
    Added = &Now.Faults.emplace_back();
  *Added = {.Key = Key,
            .Item = Running.Id,
            .LastBarrier = LastBarrier,
            .IsHarmless = IsHarmless,
            .Progress = Now.Progress};
  for (const Loop *Around = Model.Flow.Loops.getLoopFor(Key.At->getParent());
       Around; Around = Around->getParentLoop()) {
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
  return Added;
}

void Simulator::crossOff(const Fault &Seen) {
  if (Sought.empty() || Seen.IsHarmless ||
      (Seen.Key.isRace() && !isKernelsFault(Model, Seen)))
    return;
  erase_if(Sought, [&](const Fault *Wanted) {
    return Wanted->Key == Seen.Key || Wanted->sharesGapWith(Seen);
  });
  if (!Sought.empty())
    return;
  stop();
  Now.IsInconclusive = true;
  Limit = 0;
}

/// Orders waiting work-items by how far they have come. Equal positions are the
/// same call in the same pass of every loop.
SmallVector<uint64_t, 8> Simulator::positionOf(const Item &Waiting) const {
  SmallVector<uint64_t, 8> Position = {Waiting.Next};
  for (const Loop *Around =
           Model.Flow.Loops.getLoopFor(waitingAt(Waiting).Source->getParent());
       Around; Around = Around->getParentLoop())
    append_values(Position, Waiting.Cells[Compiled.passesOf(*Around)].Bits,
                  Compiled.startOf(Around->getHeader()));
  std::reverse(Position.begin(), Position.end());
  return Position;
}

void Simulator::reportDivergence(const Item &Arrived, const Item &Absent) {
  const auto &Call = cast<CallBase>(*waitingAt(Arrived).Source);
  // Blame the outermost test on which the two last disagreed.
  const Instruction *Cause = nullptr;
  for (Block Controller : Model.Flow.allControllersOf(Call.getParent())) {
    const Instruction &Branch = *Controller->getTerminator();
    const Cell &Mine = cellOf(Arrived, Branch);
    const Cell &Theirs = cellOf(Absent, Branch);
    if (Model.Uniform.of(Branch) <= toleratedBy(Call) || Mine.IsUnknown ||
        Theirs.IsUnknown)
      continue;
    const Loop *Around = Model.Flow.Loops.getLoopFor(Controller);
    if (Mine.Bits != Theirs.Bits) {
      Cause = &Branch;
      break;
    }
    // The other work-item may have gone on to later passes since.
    if (!HasDiverged && Around && !(Cause && Around->isLoopExiting(Controller)))
      Cause = &Branch;
  }
  if (Cause && is_contained(Watched.Collectives, &Call))
    if (Fault *Added = addFault({FaultKind::Divergence, &Call, Cause}, Arrived))
      Added->OtherItem = Absent.Id;
  HasDiverged = true;
}

void Simulator::checkArguments(const CallBase &Call, Party Arrived) {
  if (!is_contained(Watched.Collectives, &Call))
    return;
  for (unsigned Index : sharedArguments(Call)) {
    Register Held = Compiled.registerOf(*Call.getArgOperand(Index));
    const Cell &First = Arrived.front()->Cells[Held];
    for (const Item *Other : Arrived) {
      const Cell &Second = Other->Cells[Held];
      if (First.IsUnknown || Second.IsUnknown || First.Bits == Second.Bits)
        continue;
      if (Fault *Added = addFault({FaultKind::UnequalArguments, &Call},
                                  *Arrived.front())) {
        Added->OtherItem = Other->Id;
        Added->Argument = Index;
        Added->Values = {First.Bits, Second.Bits};
      }
      HasDiverged = true;
      return;
    }
  }
}

void Simulator::passBarrier(const Step &At, const Item &First,
                            bool InSubGroup) {
  // A reduction promises no fence, but every implementation has one.
  const Cell &Flags = First.Cells[At.Operands[0]];
  bool FencesAll = Flags.IsUnknown || !At.Source->getType()->isVoidTy();
  Synchronisation &Passed =
      InSubGroup ? SubGroupSync[subGroupOf(First)] : GroupSync;
  ++Passed.Barriers;
  for (auto [Bit, Count] : enumerate(Passed.Fences))
    Count += FencesAll || (Flags.Bits >> Bit & 1);
  LastBarrier = At.Source;
}

void Simulator::combine(const Step &At, Party Arrived) {
  const auto &Call = cast<CallBase>(*At.Source);
  Builtin Called = builtinOf(Call);
  StringRef Name = Called.Name.rsplit('_').second;
  if (Name == "broadcast") {
    // A sub-group's members have one id, a work-group's up to three.
    uint64_t Number = 0;
    for (unsigned Index = Call.arg_size() - 1; Index > 0; --Index) {
      const Cell &Id = cellOf(*Arrived.front(), *Call.getArgOperand(Index));
      Number = Id.IsUnknown
                   ? Arrived.size()
                   : Number * Groups.back().second[Index - 1] + Id.Bits;
    }
    for (Item *Member : Arrived)
      for (unsigned Lane = 0; Lane < At.Lanes; ++Lane)
        Member->Cells[At.Result + Lane] =
            Number < Arrived.size()
                ? Arrived[Number]->Cells[At.Operands[0] + Lane]
                : Cell::unknown();
    return;
  }
  bool IsVote = Name == "any" || Name == "all";
  std::string Operation = Name.str();
  if (IsVote)
    Operation = Name == "any" ? "or" : "and";
  else if (Called.IsFloat)
    Operation.insert(0, "f");
  else if (Name == "min" || Name == "max")
    Operation.insert(0, Called.IsSigned ? "s" : "u");
  LaneOperation Fold = combiningOperation(Operation, 8 * Called.ScalarSize);
  bool IsModelled = Fold.Compute && !Called.Name.contains("logical");

  std::optional<Cell> Total;
  for (Item *Member : Arrived) {
    Cell Own = Member->Cells[At.Operands[0]];
    Own.Bits = IsVote ? Own.Bits != 0 : Own.Bits;
    Cell Before = Total.value_or(Name == "add" ? Cell() : Cell::unknown());
    if (!IsModelled || Own.IsUnknown || (Total && Total->IsUnknown))
      Total = Cell::unknown();
    else
      Total = Total ? Fold.Compute(Fold, Total->Bits, Own.Bits, 0) : Own;
    Member->Cells[At.Result] =
        Called.Name.contains("exclusive") ? Before : *Total;
  }
  if (!Called.Name.contains("_scan_"))
    for (Item *Member : Arrived)
      Member->Cells[At.Result] = Total.value_or(Cell::unknown());
}

/// Lets those pass who wait furthest behind. False if no one waits.
bool Simulator::meet(Items Members, bool InSubGroup) {
  if (any_of(Members, [](const Item &Member) { return Member.IsStuck; })) {
    stop();
    return false;
  }
  SmallVector<Item *, 64> Arrived;
  SmallVector<uint64_t, 8> Earliest;
  for (Item &Member : Members) {
    if (Member.IsFinished || (InSubGroup && !waitingAt(Member).IsSubGroup))
      continue;
    SmallVector<uint64_t, 8> Position = positionOf(Member);
    if (Arrived.empty() || Position < Earliest) {
      Arrived.clear();
      Earliest = Position;
    }
    if (Position == Earliest)
      Arrived.push_back(&Member);
  }
  if (Arrived.empty())
    return false;
  Taken += 4 * Members.size();
  const Step &At = waitingAt(*Arrived.front());
  const auto &Call = cast<CallBase>(*At.Source);
  if (Arrived.size() < Members.size()) {
    size_t Absent = 0;
    while (Absent < Arrived.size() && Arrived[Absent] == &Members[Absent])
      ++Absent;
    reportDivergence(*Arrived.front(), Members[Absent]);
  } else {
    checkArguments(Call, Arrived);
  }
  switch (builtinOf(Call).Kind) {
  case CallKind::AsyncCopy:
    startCopy(At, Arrived);
    break;
  case CallKind::WaitForCopies:
    finishCopies(At, *Arrived.front());
    break;
  case CallKind::Collective:
    combine(At, Arrived);
    [[fallthrough]];
  default:
    passBarrier(At, *Arrived.front(), InSubGroup);
  }
  Now.Progress += !InSubGroup;
  for (Item *Member : Arrived) {
    ++Member->Next;
    execute(*Member);
  }
  return true;
}

void Simulator::runGroup(const Extent &Group) {
  const Launch &Run = Now.Run;
  Extent Size;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Size[Dimension] = std::min(Run.Local[Dimension],
                               Run.Global[Dimension] -
                                   Group[Dimension] * Run.Local[Dimension]);
  uint64_t Count = volume(Size);
  size_t Each = Compiled.Initial.size();
  if (Count > MostCells || (HasCollectives && Count * Each > MostCells))
    return stop();
  Groups.emplace_back(Group, Size);
  GroupSync = {};
  SubGroupSync.assign(divideCeil(Count, Run.SubGroupSize), {});
  LastBarrier = nullptr;
  Copies.clear();
  EarlyReads.clear();
  HasDiverged = false;
  IsRunning = true;

  // Constants are never overwritten, so cells are set up only once.
  while (Cells.size() < (HasCollectives ? Count : 1) * Each)
    append_range(Cells, Compiled.Initial);
  std::vector<Item> Members(Count);
  for (auto [Number, Member] : enumerate(Members)) {
    Member = {workItemAt(Group, Size, Number), static_cast<uint32_t>(Number), 0,
              &Cells[HasCollectives ? Number * Each : 0]};
    for (Register Decision : Decisions)
      Member.Cells[Decision] = Cell::unknown();
    execute(Member);
    if (Member.IsStuck && Number >= 2)
      return stop();
  }
  while (IsRunning) {
    bool Moved = false;
    for (uint64_t First = 0; First < Count; First += Run.SubGroupSize)
      while (IsRunning &&
             meet(Items(Members).drop_front(First).take_front(Run.SubGroupSize),
                  true))
        Moved = true;
    if (IsRunning && !Moved && !meet(Members, false))
      break;
  }
  if (!IsRunning)
    return;
  ++Now.Progress;
  for (auto [Read, At] : EarlyReads)
    if (Storage.isUnwritten(At, Read->Size))
      Now.UnfilledReads.insert(Read->At);
  for (const PendingCopy &Copy : Copies)
    if (Watched.Copies)
      addFault({FaultKind::UnfinishedCopy, Copy.Side->At}, Members.front());
}

/// Faults show at the edges of a range and between neighbours, so of many
/// groups only the outermost are run.
static SmallVector<uint64_t> groupsToRun(uint64_t Count, uint64_t EachEnd) {
  if (Count <= 2 * EachEnd)
    return to_vector(seq(Count));
  SmallVector<uint64_t> Chosen = to_vector(seq(EachEnd));
  append_range(Chosen, seq(Count - EachEnd, Count));
  return Chosen;
}

Trial Simulator::run(const Launch &Run, ArrayRef<const Fault *> SoughtFaults,
                     uint64_t MostSteps) {
  Now = {Run, {}, {}, std::vector<uint8_t>(Compiled.probeCount())};
  Now.Located.resize(Model.Memory.all().size());
  uint64_t Before = Taken;
  Limit = Taken + std::min(MostSteps, StepsPerTrial);
  Sought = SoughtFaults.vec();
  Storage.reset(Run);
  Races.reset();
  Visits.assign(Compiled.probeCount(), {});
  Groups.clear();
  InputBits.clear();
  for (auto [Chosen, Value] : zip(Inputs, Run.Inputs)) {
    unsigned Width = Chosen.Type->getScalarSizeInBits();
    InputBits.push_back(
        Chosen.Type->isIntegerTy()
            ? Value & maskTrailingOnes<uint64_t>(Width)
            : fromDouble(static_cast<double>(Value) / 2, Width));
  }
  Sizes.clear();
  for (const MemoryObject &Object : Model.Memory.objects()) {
    std::optional<uint64_t> &Size = Sizes.emplace_back(Object.Size);
    auto Lookup = [&](StringRef Name) -> std::optional<int64_t> {
      for (auto [Chosen, Value] : zip(Inputs, Run.Inputs))
        if (Model.Kernel.parameter(*Chosen.Passed).Name == Name)
          return Value;
      return std::nullopt;
    };
    if (!Object.StatedLength)
      continue;
    std::optional<int64_t> Length = Object.StatedLength->evaluate(Lookup);
    Now.IsAllowed &= Length && *Length >= 0;
    Size =
        SaturatingMultiply<uint64_t>(Length.value_or(0), Object.elementSize());
  }

  // A stated range is run in few launches, so more of it can be afforded.
  const uint64_t SmallRange =
      Model.Kernel.Facts.GlobalSize && Run.Dimensions > 1 ? 8192 : 512;
  bool RunsAll = *max_element(Run.Global) <= SmallRange &&
                 volume(Run.Global) <= SmallRange;
  uint64_t EachEnd = Run.Dimensions == 1 && volume(Run.Local) <= 64 ? 4 : 2;
  if (RunsAll)
    EachEnd = SmallRange;
  for (uint64_t Z : groupsToRun(Run.groups(2), RunsAll ? SmallRange : 1))
    for (uint64_t Y : groupsToRun(Run.groups(1), EachEnd))
      for (uint64_t X : groupsToRun(Run.groups(0), EachEnd))
        if (Taken < Limit && Now.IsAllowed)
          runGroup({X, Y, Z});

  Now.IsComplete &= Taken < Limit;
  Now.Steps = Taken - Before;

  // Who reads before a racing write sees nothing written; the race is the
  // fault.
  SmallPtrSet<const MemoryObject *, 4> Raced;
  for (const Fault &Seen : Now.Faults)
    if (Seen.Key.isRace() || Seen.Key.Kind == FaultKind::UnfinishedCopy)
      Raced.insert(Seen.Object);
  erase_if(Now.Faults, [&](const Fault &Seen) {
    return Seen.Key.Kind == FaultKind::UnsetRead && Seen.Object &&
           Raced.contains(Seen.Object);
  });
  return std::move(Now);
}

} // namespace clcheck
