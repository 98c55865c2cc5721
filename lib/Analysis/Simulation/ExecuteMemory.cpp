#include "Analysis/Simulation/Simulator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

/// Larger copies are checked for their bounds, and not carried out.
static constexpr uint64_t MostCopied = 1 << 16;

void Simulator::reportBounds(const Access &Made, const Item &Running,
                             const Place &At, uint64_t Size, size_t Level) {
  uint64_t Length = Level ? Made.Subscripts[Level - 1].Length : 0;
  // A huge unsigned index is a negative one that wrapped around.
  int64_t Index =
      Length
          ? At.Offset
          : At.Offset / static_cast<int64_t>(std::max<uint64_t>(Made.Size, 1));
  bool IsLow = At.Offset < 0 ||
               (isUInt<32>(Index) && Index >= (int64_t(1) << 32) - 65536);
  if (!(Watched.Bounds[Made.Id] &
        Watch::boundsBit(Level, IsLow ? Side::Low : Side::High)))
    return;
  if (Fault *Added = addFault({FaultKind::OutOfBounds, Made.At}, Running)) {
    Added->Made = &Made;
    Added->Object = At.Object;
    Added->Offset = At.Offset;
    Added->Length = Length;
    Added->Size = Size;
    Added->ObjectSize = Sizes[At.Object->Id];
  }
}

std::optional<Place> Simulator::pixelOf(const Access &Made,
                                        const Item &Running) const {
  constexpr unsigned BitsPerCoordinate = 20;
  const Cell *Coordinate = &cellOf(Running, *Made.Coordinate);
  unsigned Lanes = std::min(3U, lanesOf(*Made.Coordinate->getType()));
  if (!Made.IsResolved || Made.Objects.size() != 1 ||
      !Made.Coordinate->getType()->isIntOrIntVectorTy())
    return std::nullopt;
  int64_t Offset = 0;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    if (Coordinate[Lane].IsUnknown ||
        Coordinate[Lane].Bits >> BitsPerCoordinate)
      return std::nullopt;
    Offset |= static_cast<int64_t>(Coordinate[Lane].Bits)
              << (Lane * BitsPerCoordinate);
  }
  // Each level of a mipmap is an image of its own.
  Cell Level = Made.Level ? cellOf(Running, *Made.Level) : Cell();
  if (Level.IsUnknown)
    return std::nullopt;
  return Place{Made.Objects[0], static_cast<uint32_t>(Level.Bits), Offset};
}

Place Simulator::startOf(const MemoryObject &Object,
                         const Item &Running) const {
  uint32_t Owner = Object.Space == AddressSpace::Local ? Groups.size() : 0;
  if (!Object.isShared())
    Owner = Groups.size() << 22 | Running.Number;
  return {&Object, Owner, 0};
}

/// Empty if the address is unknown or out of bounds.
std::optional<Place> Simulator::resolve(const Access &Made, const Item &Running,
                                        uint64_t Size) {
  const AccessOperands &Operands = Compiled.Accesses[Made.Id];
  const Cell &Address = Running.Cells[Operands.Pointer];
  const MemoryObject *Object = Operands.Only;
  if (!Object)
    for (const MemoryObject *Candidate : Made.Objects)
      if (Candidate->Id == (Address.Bits + (1 << 20)) >> ObjectShift)
        Object = Candidate;
  if (!Object || Address.IsUnknown) {
    Now.Unlocated.set(Made.Id);
    if (Made.writes())
      for (const MemoryObject *Candidate : Made.Objects)
        Storage.forget(startOf(*Candidate, Running));
    return std::nullopt;
  }
  Now.Located.set(Made.Id);
  Place At = startOf(*Object, Running) + (Address.Bits - addressOf(*Object));
  if (RunsEverything)
    Reach[Object->Id] = std::max(Reach[Object->Id], (At + Size).Offset);

  for (auto [Depth, Level] : enumerate(Made.Subscripts)) {
    auto [Held, Width] = Operands.Subscripts[Depth];
    int64_t Index = SignExtend64(Running.Cells[Held].Bits, Width);
    if (static_cast<uint64_t>(Index) < Level.Length)
      continue;
    // tile[0][i] may walk the whole tile, however the 0 is computed.
    bool IsFlat =
        Object->Declared && Object->Declared->Lengths.size() > 1 &&
        At.Offset == Index * static_cast<int64_t>(Object->elementSize());
    if (!IsFlat) {
      reportBounds(Made, Running, {Object, At.Owner, Index}, Size, Depth + 1);
      return std::nullopt;
    }
  }
  const std::optional<uint64_t> &Room = Sizes[Object->Id];
  if (Size && (At.Offset < 0 ||
               (Room && SaturatingAdd<uint64_t>(At.Offset, Size) > *Room))) {
    reportBounds(Made, Running, At, Size, 0);
    // A buffer with no end is as good as one with no start.
    if (Room || Made.writes() || !Object->HoldsInput)
      return std::nullopt;
  }
  if (Operands.IsLimited && !isAligned(Made.alignment(), At.Offset)) {
    if (Fault *Added = addFault({FaultKind::Misaligned, Made.At}, Running)) {
      Added->Made = &Made;
      Added->Object = Object;
      Added->Offset = At.Offset;
    }
  }
  return At;
}

void Simulator::reportRace(const Touch &Later, const Item &Running,
                           const Place &At, const Collision &Hit) {
  const Touch &Earlier = Hit.Earlier;
  FaultKey Key{Earlier.Group == Later.Group ? FaultKind::RaceInGroup
                                            : FaultKind::RaceBetweenGroups,
               Later.Made->At, Earlier.Made->At};
  // In unrolled code one write races with hundreds of reads, which would crowd
  // out the races of other writes.
  constexpr unsigned MostForOneWrite = 16;
  unsigned &Count = RaceCounts[{
      Earlier.Made->writes() ? Earlier.Made : Later.Made, LastBarrier}];
  // With values, a race that seemed harmless may yet do harm.
  if (Count >= MostForOneWrite && !(Watched.TracksValues && findFault(Key)))
    return;
  size_t Before = Now.Faults.size();
  Fault *Added = addFault(Key, Running, Hit.IsHarmless);
  if (!Added)
    return;
  Count += Now.Faults.size() - Before;
  const auto &[Group, Size] = Groups[Earlier.Group - 1];
  Added->OtherItem =
      workItemAt(Group, Size, Earlier.Item == Touch::NoItem ? 0 : Earlier.Item);
  Added->Made = Later.Made;
  Added->OtherMade = Earlier.Made;
  Added->Object = At.Object;
  Added->Offset = Hit.Offset;
  Added->LacksFence = Hit.LacksFence;
  Added->SharesVector = Earlier.IsWriteBack || Later.IsWriteBack;
  const Loop *Around = Model.Flow.Loops.getLoopFor(Later.Made->block());
  while (Around && !Around->contains(Earlier.Made->At))
    Around = Around->getParentLoop();
  for (; Around; Around = Around->getParentLoop())
    if (unsigned Level = Around->getLoopDepth() - 1;
        Level < Later.Passes.size() &&
        Later.Passes[Level] != Earlier.Passes[Level])
      Added->PassOrder = Later.Passes[Level] - Earlier.Passes[Level];
  crossOff(*Added);
}

Touch Simulator::touchOf(const Access &Made, const Item &Running,
                         const MemoryObject &Object) const {
  constexpr unsigned EpochShift = 20;
  unsigned Fence = countr_zero<uint8_t>(Object.OrderedBy);
  uint32_t Epoch = Running.Epoch << EpochShift;
  const Synchronisation &Near = SubGroupSync[Running.SubGroup];
  Touch Result{&Made,
               static_cast<uint32_t>(Groups.size()),
               Made.IsCopy ? Touch::NoItem : Running.SubGroup,
               Made.IsCopy ? Touch::NoItem : Running.Number,
               GroupSync.Barriers + Epoch,
               GroupSync.Fences[Fence] + Epoch,
               Near.Barriers,
               Near.Fences[Fence]};
  Result.Time = Taken - Started;
  for (auto [Count, Held] :
       zip(Result.Passes, Compiled.Accesses[Made.Id].Passes))
    Count = Running.Cells[Held].Bits;
  return Result;
}

/// By anything but a barrier. In lock step, only one instruction in one pass is
/// made by two work-items at once.
bool Simulator::isOrdered(const Touch &Earlier, const Touch &Later) const {
  if (Model.Kernel.Facts.IsLockstep && Earlier.Group == Later.Group &&
      Earlier.SubGroup == Later.SubGroup &&
      (Earlier.Made != Later.Made || Earlier.Passes != Later.Passes))
    return true;
  return Needed.hasHandshakes() && Published.precedes(Earlier, Later);
}

void Simulator::observe(const Access &Made, const Item &Running,
                        const Place &At, uint64_t Size,
                        std::optional<Moving> Value) {
  for (const PendingCopy &Copy : Copies) {
    if (!Watched.Copies || Copy.Start.Object != At.Object || Made.IsCopy ||
        !(Made.writes() || Copy.Side->writes()) ||
        At.Offset >= (Copy.Start + Copy.Size).Offset ||
        Copy.Start.Offset >= (At + Size).Offset)
      continue;
    Contended.insert(At.Object);
    if (Fault *Added = addFault(
            {FaultKind::UnfinishedCopy, Copy.Side->At, Made.At}, Running)) {
      Added->Made = &Made;
      Added->Object = At.Object;
      Added->Offset = At.Offset;
    }
  }
  bool IsWatched = Watched.Races.test(At.Object->Id);
  bool IsHandshake = Made.isAtomic() && Needed.hasHandshakes() &&
                     (HasFences || !isRelaxed(*Made.At));
  if ((!IsWatched && !IsHandshake) || Planned.Runs == Plan::Items::Sample)
    return;
  Touch Later = touchOf(Made, Running, *At.Object);
  Later.Value = Watched.TracksValues ? Value : std::nullopt;
  auto Record = [&](const Place &From, uint64_t Bytes) {
    Taken += 8 + Races.record(From, Bytes, Later, [&](const Collision &Hit) {
      Contended.insert(At.Object);
      if (!isOrdered(Hit.Earlier, Later))
        reportRace(Later, Running, From, Hit);
    });
  };
  if (IsWatched && Made.UsedLanes == UINT16_MAX) {
    Record(At, Size);
  } else if (IsWatched) {
    uint64_t Each = Size / lanesOf(*Made.At->getType());
    for (uint64_t Lane = 0; Lane * Each < Size; ++Lane)
      if (Made.UsedLanes >> Lane & 1)
        Record(At + Lane * Each, Each);
  }
  // If all work-items store the same to all lanes, none is lost in the end.
  if (IsWatched && Made.Vector &&
      std::max(Model.Uniform.of(*Made.At),
               Model.Uniform.ofRunning(Made.block())) >
          (At.Object->Space == AddressSpace::Local ? Spread::Group
                                                   : Spread::Launch)) {
    uint64_t Before = cellOf(Running, *Made.Pointer).Bits -
                      cellOf(Running, *Made.Vector).Bits;
    Later.IsWriteBack = true;
    Later.Value.reset();
    if (Before + Size <= Made.VectorSize) {
      Record(At + -Before, Before);
      Record(At + Size, Made.VectorSize - Before - Size);
    }
  }
  if (IsHandshake && !isa<StoreInst>(Made.At))
    Published.acquire(At, Later);
  if (IsHandshake && Made.writes())
    Published.release(At, Later);
}

void Simulator::executeAtomic(const Step &At, Item &Running,
                              const Place &Target) {
  Cell *Own = Running.Cells;
  const Type &Held = *At.Source->getOperand(1)->getType();
  unsigned Size = Model.Memory.all()[At.First].Size;
  Cell Old = Storage.load(Target, Held, Size);
  Cell New = Cell::unknown();
  const Cell &Operand = Own[At.Operands[1]];
  bool IsKnown = !Old.IsUnknown && !Operand.IsUnknown;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(At.Source)) {
    const LaneOperation &Combine = Compiled.Accesses[At.First].Combine;
    if (Update->getOperation() == AtomicRMWInst::Xchg)
      New = Operand;
    else if (IsKnown && Combine.Compute)
      New = Combine.Compute(Combine, Old.Bits, Operand.Bits, 0);
    else if (Watched.TracksValues && Storage.isUnwritten(Target, Size) &&
             Watched.UnsetReads.test(Target.Object->Id))
      Old.Unset = New.Unset = Running.Next;
    else
      New.Unset = Old.Unset;
  } else {
    Own[At.Result + 1] =
        IsKnown ? Cell{Old.Bits == Operand.Bits} : Cell::unknown();
    if (IsKnown)
      New = Old.Bits == Operand.Bits ? Own[At.Operands[2]] : Old;
  }
  Own[At.Result] = Old;
  Storage.store(Target, New, Size);
}

/// memcpy and memset, which Clang makes of struct copies and initialisers.
void Simulator::executeBulk(const Step &At, Item &Running) {
  const Cell &Length = Running.Cells[At.Operands[2]];
  ArrayRef<Access> Sides = Model.Memory.all().slice(At.First, At.Count);
  if (Length.IsUnknown || Length.Bits > MostCopied)
    return stop();
  Taken += Length.Bits / 4;
  SmallVector<std::optional<Place>, 2> Places;
  // What is copied is not compared, so such writes count as equal.
  for (const Access &Made : Sides)
    if (auto &Found = Places.emplace_back(resolve(Made, Running, Length.Bits)))
      observe(Made, Running, *Found, Length.Bits,
              Model.Uniform.of(*At.Source) <= Spread::Group
                  ? std::optional(Moving())
                  : std::nullopt);
  const std::optional<Place> &To = Places.back();
  const std::optional<Place> &From = Places.front();
  if (!To)
    return;
  if (!At.NeedsData || !From)
    Storage.markWritten(*To, Length.Bits);
  else if (Sides.size() == 2)
    Storage.copy(*To, *From, Length.Bits);
  else
    for (uint64_t Index = 0; Index < Length.Bits; ++Index)
      Storage.store(*To + Index, Running.Cells[At.Operands[1]], 1);
}

void Simulator::executeMemory(const Step &At, Item &Running) {
  if (At.Opcode == Instruction::Call && isa<MemIntrinsic>(At.Source))
    return executeBulk(At, Running);
  const Access &Made = Model.Memory.all()[At.First];
  Cell *Own = Running.Cells;
  const AccessOperands &Operands = Compiled.Accesses[Made.Id];
  bool Stores = Operands.Stored.has_value();
  Cell *Lanes = Own + Operands.Stored.value_or(At.Result);
  unsigned Count = Operands.Lanes;
  const Cell &Address = Own[Operands.Pointer];
  if (Address.Unset)
    noteEffect(Address, At, Running);

  std::optional<Place> Target = Made.Coordinate
                                    ? pixelOf(Made, Running)
                                    : resolve(Made, Running, Made.Size);
  if (Target)
    Now.Located.set(Made.Id);
  if (!Stores)
    std::fill_n(Lanes, Count, Cell::unknown(Address.Bits));
  if (!Target)
    return;
  const MemoryObject &Object = *Target->Object;
  bool WatchesUnset = Watched.UnsetReads.test(Object.Id);
  if (Made.Does == Access::Kind::AtomicWrite && !Stores) {
    observe(Made, Running, *Target, Made.Size, std::nullopt);
    if (At.NeedsData && Object.HoldsInput)
      noteEffect(Own[At.Operands[1]], At, Running);
    if (WatchesUnset && Storage.isUnwritten(*Target, Made.Size) &&
        !(isa<AtomicRMWInst>(At.Source) &&
          cast<AtomicRMWInst>(At.Source)->getOperation() ==
              AtomicRMWInst::Xchg)) {
      reportUnset(Made, Running, *Target);
      // If some bins are cleared, this is left to the caller's indices. The bin
      // stays unset, so that whoever reads all bins is reported.
      if (Model.Data.on(*Made.Pointer) &&
          any_of(Model.Memory.to(Object), [](const Access *Other) {
            return Other->Does == Access::Kind::Write;
          }))
        return;
    }
    return At.NeedsData ? executeAtomic(At, Running, *Target)
                        : Storage.markWritten(*Target, Made.Size);
  }

  bool IsUnset =
      !Stores && WatchesUnset && Storage.isUnwritten(*Target, Made.Size);
  if (IsUnset)
    reportUnset(Made, Running, *Target);
  uint64_t Hash = 0;
  bool IsSilent = Stores && !Made.Coordinate && Watched.TracksValues &&
                  Watched.Races.test(Object.Id);
  if (At.NeedsData && !Operands.IsAggregate) {
    unsigned Size = Count == 1 ? Made.Size : Made.Size / Count;
    for (unsigned Lane = 0; Lane < Count; ++Lane) {
      Place Part = *Target + uint64_t(Lane) * Size;
      if (IsSilent) {
        Cell Old = Storage.load(Part, *Operands.Scalar, Size);
        IsSilent = Old.IsUnknown == Lanes[Lane].IsUnknown &&
                   Old.Bits == Lanes[Lane].Bits;
      }
      if (Stores && !Made.Coordinate)
        Storage.store(Part, Lanes[Lane], Size);
      else if (!Made.Coordinate)
        Lanes[Lane] = Storage.load(Part, *Operands.Scalar, Size);
      if (IsUnset && Watched.TracksValues)
        Lanes[Lane].Unset = Running.Next;
      if (Watched.TracksValues)
        Hash = mixBits(Hash, Lanes[Lane].Bits);
    }
    // Vectors are often stored with lanes that no one has set or will read.
    if (Stores && Object.HoldsInput && Object.isShared() &&
        all_of(ArrayRef(Lanes, Count),
               [](const Cell &Lane) { return Lane.Unset; }))
      noteEffect(Lanes[0], At, Running);
  } else if (Stores && !Made.Coordinate &&
             (WatchesUnset || Needed.needsContents(Object))) {
    Storage.markWritten(*Target, Made.Size);
  }
  if (Operands.IsObserved)
    observe(Made, Running, *Target, Made.Size,
            Moving{static_cast<uint32_t>(Hash), IsSilent});
}

void Simulator::reportUnset(const Access &Made, const Item &Running,
                            const Place &At) {
  // The work-items that are left out may be the ones that write it.
  if (Planned.Runs == Plan::Items::Witnesses && At.Object->isShared())
    return;
  if (At.Object->Space == AddressSpace::Local)
    EarlyReads.emplace_back(&Made, At);
  if (Fault *Added = addFault({FaultKind::UnsetRead, Made.At}, Running,
                              Watched.TracksValues)) {
    Added->Made = &Made;
    Added->FirstUse = Made.At;
    Added->Object = At.Object;
    Added->Offset = At.Offset;
  }
}

void Simulator::startCopy(const Step &At, Party Arrived) {
  const Item &First = *Arrived.front();
  const auto &Call = cast<CallBase>(*At.Source);
  // A copy that is given an event joins it.
  Cell Event = cellOf(First, *Call.getArgOperand(Call.arg_size() - 1));
  if (Event.IsUnknown || !Event.Bits)
    Event = {++Events};
  for (Item *Member : Arrived)
    Member->Cells[At.Result] = Event;

  ArrayRef<Access> Sides = Model.Memory.madeBy(Call);
  const Cell &Count = First.Cells[At.Operands[2]];
  uint64_t Size = Sides[0].Size;
  std::array<std::optional<Place>, 2> Starts;
  std::array<uint64_t, 2> Pitches;
  for (auto [Side, Start, Pitch] : zip(Sides, Starts, Pitches)) {
    Cell Stride = Side.Stride ? cellOf(First, *Side.Stride) : Cell{1};
    if (Count.IsUnknown || Stride.IsUnknown)
      return stop();
    if (Count.Bits == 0)
      return;
    Pitch = SaturatingMultiply(Stride.Bits, Size);
    uint64_t Span = SaturatingMultiplyAdd(Count.Bits - 1, Pitch, Size);
    Start = resolve(Side, First, Span);
    if (Start)
      Copies.push_back(
          {Event.Bits, &Side, *Start, Pitch == Size ? Span : Size});
    else if (Side.writes())
      for (const MemoryObject *Object : Side.Objects)
        Storage.forget(startOf(*Object, First));
  }
  if (Count.Bits > MostCopied)
    return stop();
  const auto &[From, To] = Starts;
  for (uint64_t Index = 0; Index < Count.Bits; ++Index, ++Taken) {
    for (auto [Side, Start, Pitch] : zip(Sides, Starts, Pitches))
      if (Start)
        observe(Side, First, *Start + Index * Pitch, Size, std::nullopt);
    if (To && From && Needed.needsContents(*From->Object))
      Storage.copy(*To + Index * Pitches[1], *From + Index * Pitches[0], Size);
    else if (To)
      Storage.markWritten(*To + Index * Pitches[1], Size);
  }
}

void Simulator::finishCopies(const Step &At, Item &First) {
  const Access &List = Model.Memory.madeBy(*At.Source).front();
  const Cell &Count = First.Cells[At.Operands[0]];
  std::optional<Place> Start =
      Count.IsUnknown || Count.Bits > MostCopied
          ? std::nullopt
          : resolve(List, First, Count.Bits * List.Size);
  if (!Start || !Watched.Copies)
    return Copies.clear();
  for (uint64_t Index = 0; Index < Count.Bits; ++Index) {
    Cell Event = Storage.load(*Start + Index * List.Size,
                              *List.Pointer->getType(), List.Size);
    erase_if(Copies, [&](const PendingCopy &Copy) {
      // A wait on an event that was never set ends no copy.
      return Event.IsUnknown ? Event.Bits != Cell::NeverSet
                             : Copy.Event == Event.Bits;
    });
  }
}

} // namespace clcheck
