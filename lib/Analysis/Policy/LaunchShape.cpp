#include "Analysis/Policy/LaunchShape.h"
#include "Analysis/Kernel/Sources.h"
#include "Analysis/Kernel/Strides.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

template <typename Values>
static bool holdsId(const Values &Parts, Query Id, uint64_t Dimension) {
  return any_of(Parts, [&](const Value *Part) {
    return (Id == Query::GlobalId && queryOf(*Part) == Query::GlobalLinearId) ||
           (queryOf(*Part) == Id &&
            dimensionOf(cast<CallBase>(*Part)).value_or(Dimension) ==
                Dimension);
  });
}

static ValueSet partsOf(const Access &Made) {
  ValueSet Parts;
  collectOperands(*Made.Pointer, Parts);
  return Parts;
}

static bool indexesLocalMemoryByGlobalId(const KernelModel &Model,
                                         uint64_t Dimension) {
  return any_of(Model.Memory.all(), [&](const Access &Made) {
    if (!Made.IsResolved || Made.Objects.front()->Space != AddressSpace::Local)
      return false;
    ValueSet Terms = termsOf(*Made.Pointer);
    // A term that is computed from it may bring the id back into range.
    ValueSet Rest;
    for (const Value *Term : Terms)
      if (queryOf(*Term) == Query::None)
        collectOperands(*Term, Rest);
    return holdsId(Terms, Query::GlobalId, Dimension) &&
           !holdsId(partsOf(Made), Query::GroupId, Dimension) &&
           !holdsId(Rest, Query::GlobalId, Dimension);
  });
}

/// It is written by the global id, and read back by the local one.
static bool mixesIds(const KernelModel &Model, const MemoryObject &Buffer,
                     uint64_t Dimension) {
  bool ReadsByLocalId = false;
  for (const Access *Made : Model.Memory.to(Buffer)) {
    ValueSet Parts = partsOf(*Made);
    bool IsGlobal = holdsId(Parts, Query::GlobalId, Dimension);
    if (Made->writes() && !IsGlobal)
      return false;
    ReadsByLocalId |= !IsGlobal && holdsId(Parts, Query::LocalId, Dimension);
  }
  return ReadsByLocalId;
}

/// "if (get_global_id(0) == 0)" picks one work-item, of one group as well as of
/// many. It says "one" if the kernel shares its work out by the local size.
static bool picksLeader(const Value &Condition, const KernelModel &Model) {
  const Value *Id = nullptr;
  const auto *Test = dyn_cast<ICmpInst>(&Condition);
  if (!Test || !Test->isEquality() ||
      !match(Test, m_c_ICmp(m_TruncOrSelf(m_Value(Id)), m_Zero())) ||
      queryOf(*Id) != Query::GlobalId)
    return false;
  return any_of(Model.Flow.Loops.getLoopsInPreorder(), [](const Loop *Around) {
    ValueSet Parts;
    for (const PHINode &Counter : Around->getHeader()->phis())
      collectOperands(Counter, Parts);
    return holdsId(Parts, Query::LocalSize, 0) &&
           holdsId(Parts, Query::LocalId, 0);
  });
}

/// The global id picks no branch and no address, save in buffers where it and
/// the local id stand in for each other.
static bool neverTellsGroupsApart(const KernelModel &Model,
                                  uint64_t Dimension) {
  SmallPtrSet<const MemoryObject *, 4> Mixed;
  // Without a barrier, the local id is more likely a slip.
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Space == AddressSpace::Global && Object.IsWritten &&
        !Model.Memory.collectives().empty() &&
        mixesIds(Model, Object, Dimension))
      Mixed.insert(&Object);
  ValueSet Steering;
  auto Tells = [&](const Value *Part) {
    size_t Known = Steering.size();
    if (Part)
      collectOperands(*Part, Steering);
    return holdsId(Steering.getArrayRef().drop_front(Known), Query::GlobalId,
                   Dimension);
  };
  for (Block Member : Model.Flow.blocks())
    if (const Value *Condition = conditionOf(Member);
        Condition && !picksLeader(*Condition, Model) && Tells(Condition))
      return false;
  for (const Access &Made : Model.Memory.all()) {
    if (Made.Objects.size() == 1 && Mixed.contains(Made.Objects[0]))
      continue;
    if (any_of(std::array{Made.Pointer, Made.Coordinate, Made.Count}, Tells))
      return false;
  }
  return true;
}

void LaunchShape::noteCall(const CallBase &Call) {
  if (Call.doesNotAccessMemory() && !isUsed(Call))
    return;
  Builtin Called = builtinOf(Call);
  DependsOnSubGroups |= Called.IsSubGroup || Called.Asks >= Query::SubGroupId;
  DependsOnGroups |=
      Called.needsConvergence() ||
      (Called.Asks != Query::None && Called.Asks != Query::GlobalId &&
       Called.Asks != Query::GlobalSize);
  for (auto [Dimension, Read] : enumerate(Ids)) {
    if (dimensionOf(Call).value_or(Call.arg_empty() ? 0 : Dimension) !=
        Dimension)
      continue;
    Read.Local |= is_contained({Query::LocalId, Query::LocalLinearId,
                                Query::SubGroupId, Query::SubGroupLocalId},
                               Called.Asks);
    Read.Global |=
        is_contained({Query::GlobalId, Query::GlobalLinearId}, Called.Asks);
    Read.Group |= Called.Asks == Query::GroupId;
  }
}

/// The bytes by which each pass of the loops around the access moves it.
static SmallVector<uint64_t, 4> pitchesOfLoops(const KernelModel &Model,
                                               const Access &Made) {
  SmallVector<uint64_t, 4> Pitches;
  for (const Loop *Around = Model.Flow.Loops.getLoopFor(Made.block());
       Around && Around->getLoopLatch(); Around = Around->getParentLoop()) {
    for (const PHINode &Counter : Around->getHeader()->phis()) {
      uint64_t Step = 0;
      if (!match(Counter.getIncomingValueForBlock(Around->getLoopLatch()),
                 m_Add(m_Specific(&Counter), m_ConstantInt(Step))))
        continue;
      Stride Apart = strideAcrossCounter(Model, Made, Counter);
      if (Apart.Is == Stride::Kind::Constant && Apart.Amount > 0)
        Pitches.push_back(SaturatingMultiply<uint64_t>(Apart.Amount, Step));
    }
  }
  return Pitches;
}

/// Each id has room to grow until it meets the next larger pitch. In
/// "tile[y + 8 * i][x]", that leaves y 8.
void LaunchShape::noteTile(const Access &Made) {
  constexpr unsigned NoDimension = 3;
  SmallVector<std::pair<uint64_t, unsigned>, 4> Pitches;
  for (unsigned Dimension : seq(3U)) {
    if (!readsLocalId(Dimension))
      continue;
    Stride Apart = strideAcrossItems(Model, Made, Dimension);
    if (Apart.Is != Stride::Kind::Constant || Apart.Amount <= 0)
      return;
    Pitches.emplace_back(Apart.Amount, Dimension);
  }
  auto AddTile = [&](SmallVector<std::pair<uint64_t, unsigned>, 4> All,
                     uint64_t LeastRoom) {
    sort(All);
    All.emplace_back(Made.Objects.front()->Size.value_or(0), NoDimension);
    Extent Room = {1, 1, 1};
    for (auto [Inner, Outer] : zip(All, drop_begin(All))) {
      if (Inner.second == NoDimension)
        continue;
      Room[Inner.second] = Outer.first / Inner.first;
      if (Room[Inner.second] < LeastRoom)
        return;
    }
    Tiles.insert({bit_floor(Room[0]), bit_floor(Room[1]), bit_floor(Room[2])});
    Tiles.insert(Room);
  };
  auto WithLoops = Pitches;
  for (uint64_t Pitch : pitchesOfLoops(Model, Made))
    WithLoops.emplace_back(Pitch, NoDimension);
  // A loop that moves as an id does is no sign of a thin group.
  AddTile(WithLoops, 2);
  AddTile(Pitches, 1);
}

LaunchShape::LaunchShape(const KernelModel &Model)
    : Model(Model), DependsOnSubGroups(Model.Kernel.Facts.IsLockstep) {
  for (const Instruction &Step : instructions(Model.Kernel.Body))
    if (const auto *Call = dyn_cast<CallBase>(&Step))
      noteCall(*Call);
  constexpr size_t MostWritesRead = 16;
  size_t Writes = 0;
  for (const Access &Made : Model.Memory.all())
    if (Made.writes() && Made.IsResolved &&
        Made.Objects.front()->Space == AddressSpace::Local &&
        count_if(Ids, std::mem_fn(&IdsRead::Local)) > 1 &&
        Writes++ < MostWritesRead)
      noteTile(Made);
  for (auto [Dimension, Read] : enumerate(Ids))
    Read.IsOneGroup =
        Read.Global && (indexesLocalMemoryByGlobalId(Model, Dimension) ||
                        (DependsOnGroups && !Read.Group &&
                         neverTellsGroupsApart(Model, Dimension)));
}

bool LaunchShape::spansGroups(unsigned Dimension) const {
  const IdsRead &Read = Ids[Dimension];
  unsigned Stated = Model.Kernel.Facts.Dimensions;
  return (Read.Global || Read.Group) && !Read.IsOneGroup &&
         (!Stated || Dimension < Stated);
}

std::optional<Extent> LaunchShape::sensibleGroup(Extent Size) const {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  bool IsParallel = false;
  for (auto [Dimension, Length] : enumerate(Size)) {
    uint64_t Global = Facts.GlobalSize ? (*Facts.GlobalSize)[Dimension] : 0;
    if (!isParallelIn(Dimension) || Global == 1) {
      Length = 1;
      continue;
    }
    IsParallel = true;
    bool MayBeThin =
        !readsLocalId(Dimension) ||
        any_of(Tiles, [&](const Extent &Tile) { return Tile[Dimension] == 1; });
    if (Length < (MayBeThin ? 1 : 2) || Global % Length)
      return std::nullopt;
  }
  auto Breaks = [&](const FactExpression &Condition) {
    return Condition.evaluate([&](const Quantity &Named) {
      return Named.Is == Quantity::Kind::LocalSize
                 ? std::optional<int64_t>(Size[Named.Dimension])
                 : Facts.valueOf(Named);
    }) == 0;
  };
  if ((volume(Size) == 1 && IsParallel) || any_of(Facts.Assumptions, Breaks) ||
      volume(Size) > std::min(LargestGroup, Model.Kernel.Device.MaxGroupSize))
    return std::nullopt;
  return Size;
}

} // namespace clcheck
