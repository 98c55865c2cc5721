#include "Analysis/Witness/LaunchSpace.h"
#include "Analysis/Kernel/Sources.h"
#include "Analysis/Simulation/Code.h"
#include "Analysis/Witness/GroupSizes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static constexpr int64_t LargestConstant = 1 << 20;
/// Besides the one that a launch starts with.
static constexpr uint64_t SubGroupSizes[] = {16, 32, 64, 128};

enum class LaunchSpace::Preset : uint8_t {
  /// The range is rounded up past its limits, and pitches cover the range.
  RoundedUp,
  /// Limits equal the range, and the other arguments the group size.
  Exact,
  Few,
  AllEqual,
  Ones,
  Zeros,
  /// Pitches and offsets are far apart, growing or shrinking in their order.
  Growing,
  Shrinking,
};

void LaunchSpace::findInputs() {
  for (const Argument &Passed : Model.Kernel.Body.args()) {
    const MemoryObject *Object = Model.Memory.objectAt(Passed);
    bool IsImage = Object && Object->Is == MemoryObject::Kind::Image;
    Type *Scalar = IsImage ? Type::getInt32Ty(Passed.getContext())
                           : Passed.getType()->getScalarType();
    if (!Scalar->isIntegerTy() && !Scalar->isFloatingPointTy())
      continue;
    const Variable &Declared = Model.Kernel.parameter(Passed);
    Role Played;
    if (std::optional<APInt> Stated = Model.Kernel.statedValue(Passed))
      Played.Stated = Declared.IsSigned
                          ? Stated->getSExtValue()
                          : static_cast<int64_t>(Stated->getZExtValue());
    for (const Comparison &Assumed :
         Model.Flow.knownAt(Passed, {Model.Flow.afterPreconditions()}))
      if (const auto *Fixed = dyn_cast<ConstantInt>(Assumed.Other))
        if (Assumed.Predicate == CmpInst::ICMP_EQ && !Played.Stated)
          Played.Stated = Fixed->getSExtValue();
    Played.IsFree =
        !Played.Stated &&
        (Needed.contains(Passed) ||
         any_of(std::array{Quantity::Kind::Argument, Quantity::Kind::Width,
                           Quantity::Kind::Height},
                [&](Quantity::Kind Is) {
                  return Facts.constrains({Is, Declared.Name});
                }) ||
         any_of(Facts.Buffers, [&](const auto &Buffer) {
           return Buffer.second.mentions({.Name = Declared.Name});
         }));
    for (unsigned Lane = 0; Lane < (IsImage ? 3 : lanesOf(*Passed.getType()));
         ++Lane) {
      Inputs.push_back({&Passed, Lane, Scalar});
      Roles.push_back(Played);
      if (IsImage)
        Roles.back().LimitsGlobal = Lane;
    }
  }
}

/// The counter of "for (row = get_group_id(0); row < n; row += ...)".
static bool startsAtGroupId(const Value &Limited, const KernelModel &Model) {
  auto Uncast = [](const Value *Held) {
    while (isa<CastInst>(Held))
      Held = cast<CastInst>(Held)->getOperand(0);
    return Held;
  };
  const auto *Counter = dyn_cast<PHINode>(Uncast(&Limited));
  return Counter && Model.Flow.loopCarrying(*Counter) &&
         any_of(Counter->incoming_values(), [&](const Value *Start) {
           return queryOf(*Uncast(Start)) == Query::GroupId;
         });
}

void LaunchSpace::findRoles(ArrayRef<const Instruction *> Tests) {
  if (Tests.empty() || Inputs.empty())
    return;
  std::vector<const Value *> Counters;
  std::array<std::vector<const Value *>, 3> GlobalIds, LocalIds;
  for (const Instruction &Step : instructions(Model.Kernel.Body)) {
    if (isa<PHINode>(Step) && Model.Flow.loopCarrying(cast<PHINode>(Step)))
      Counters.push_back(&Step);
    Query Asks = queryOf(Step);
    if (is_contained({Query::GlobalId, Query::GroupId, Query::LocalId}, Asks))
      (Asks == Query::LocalId
           ? LocalIds
           : GlobalIds)[std::min<uint64_t>(
                            dimensionOf(cast<CallBase>(Step)).value_or(0), 2)]
          .push_back(&Step);
  }
  Dependents Derived(Model);
  Dependents::Set OfCounter = Derived.of(Counters);
  using ByDimension = std::array<Dependents::Set, 3>;
  ByDimension OfGlobal, OfLocal;
  for (unsigned Dimension : seq(3U)) {
    OfGlobal[Dimension] = Derived.of(GlobalIds[Dimension]);
    OfLocal[Dimension] = Derived.of(LocalIds[Dimension]);
  }
  // Of "y * w + x", it is the rows that a limit cuts off.
  auto Outermost = [](const ByDimension &OfIds,
                      const Value *Limited) -> std::optional<unsigned> {
    for (unsigned Dimension : {2, 1, 0})
      if (OfIds[Dimension].contains(Limited))
        return Dimension;
    return std::nullopt;
  };
  for (auto [Chosen, Known] : zip(Inputs, Roles)) {
    Dependents::Set OfInput = Derived.of(Chosen.Passed);
    for (const Instruction *Test : Tests) {
      bool IsLeft = OfInput.contains(Test->getOperand(0));
      bool IsRight = OfInput.contains(Test->getOperand(1));
      Known.IsTested |= IsLeft || IsRight;
      if (IsLeft == IsRight)
        continue;
      const Value *Limited = Test->getOperand(IsLeft);
      Known.BoundsLoop |= OfCounter.contains(Limited);
      Known.CountsGroups |= startsAtGroupId(*Limited, Model);
      if (std::optional<unsigned> Global = Outermost(OfGlobal, Limited);
          Global && !Known.LimitsGlobal)
        Known.LimitsGlobal = Chosen.Passed->getType()->isVectorTy()
                                 ? std::min(Chosen.Lane, 2U)
                                 : *Global;
      if (!Known.LimitsLocal)
        Known.LimitsLocal = Outermost(OfLocal, Limited);
    }
  }
}

LaunchSpace::LaunchSpace(const KernelModel &Model, const Slice &Needed)
    : Model(Model), Needed(Needed), Facts(Model.Kernel.Facts), Shape(Model) {
  constexpr size_t MostConstants = 24;
  findInputs();
  SmallSetVector<int64_t, 16> Numbers;
  auto AddNumber = [&](const Value *Operand) {
    const APInt *Fixed = nullptr;
    if (match(Operand, m_APInt(Fixed)) && Fixed->getSignificantBits() <= 64 &&
        Fixed->getSExtValue() > 1 && Fixed->getSExtValue() <= LargestConstant)
      Numbers.insert(Fixed->getSExtValue());
  };
  SmallVector<const Instruction *> Arithmetic, Tests;
  for (const Instruction &Step : instructions(Model.Kernel.Body)) {
    if (!Needed.contains(Step))
      continue;
    if (isa<ICmpInst, MinMaxIntrinsic>(Step))
      Tests.push_back(&Step);
    if (isa<ICmpInst, MinMaxIntrinsic, SwitchInst>(Step))
      for_each(Step.operand_values(), AddNumber);
    else if (isa<BinaryOperator, PHINode>(Step))
      Arithmetic.push_back(&Step);
  }
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Declared)
      for (uint64_t Length : Object.Declared->Lengths)
        Numbers.insert(static_cast<int64_t>(Length));
  for (const Instruction *Step : Arithmetic)
    for_each(Step->operand_values(), AddNumber);
  Constants = Numbers.getArrayRef().take_front(MostConstants).vec();
  findRoles(Tests);
  Sizes = groupSizesToTry(Model, Shape, Constants);
}

void LaunchSpace::resize(Launch &Run, const Extent &Local,
                         uint64_t Groups) const {
  Run.Local = Local;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Run.Global[Dimension] =
        Local[Dimension] * (Shape.spansGroups(Dimension) ? Groups : 1);
  Run.Global = Facts.GlobalSize.value_or(Run.Global);
  Run.Offset = Facts.GlobalOffset.value_or(Extent{0, 0, 0});
  Run.Dimensions = dimensionsOf(Run.Global);
  if (Facts.SubGroupSize)
    Run.SubGroupSize = Facts.SubGroupSize;
}

void LaunchSpace::prefer(const Extent &Local) {
  erase(Sizes, Local);
  Sizes.insert(Sizes.begin(), Local);
}

int64_t LaunchSpace::valueFor(size_t Index, const Launch &Run,
                              Preset Style) const {
  const Role &Played = Roles[Index];
  if (Played.Stated)
    return *Played.Stated;
  // It may still matter to a second look, at the values.
  if (!Played.IsFree)
    Style = Preset::RoundedUp;
  if (!Inputs[Index].Type->isIntegerTy() && Style != Preset::Exact)
    return Style == Preset::Zeros ? 0 : 2 - (Style == Preset::Few);
  // Lower bounds and thresholds tend to come before upper bounds.
  if (!Inputs[Index].Type->isIntegerTy())
    return 4 * count_if(ArrayRef(Inputs).take_front(Index),
                        [](const Input &Earlier) {
                          return !Earlier.Type->isIntegerTy();
                        });
  auto JustBelow = [&](uint64_t Whole, uint64_t Local) {
    return static_cast<int64_t>(Whole - (Whole > 1) - (Local > 4 ? 2 : 0));
  };
  if (Style == Preset::AllEqual)
    return JustBelow(Run.Global[0], Run.Local[0]);
  // As many as there are work-items would take hundreds of passes.
  if (Played.CountsGroups && Played.LimitsGlobal)
    return static_cast<int64_t>(3 * Run.groups(*Played.LimitsGlobal) +
                                (Style != Preset::Exact));
  if (Played.LimitsGlobal || (Played.LimitsLocal && !Played.BoundsLoop)) {
    unsigned Dimension =
        Played.LimitsGlobal.value_or(Played.LimitsLocal.value_or(0));
    uint64_t Whole = (Played.LimitsGlobal ? Run.Global : Run.Local)[Dimension];
    return Style == Preset::Exact ? static_cast<int64_t>(Whole)
                                  : JustBelow(Whole, Run.Local[Dimension]);
  }
  auto Widest = static_cast<int64_t>(*max_element(Run.Global));
  auto Group =
      static_cast<int64_t>(Run.Local[0] > 1 ? Run.Local[0] : volume(Run.Local));
  switch (Style) {
  case Preset::Exact:
    return Group;
  case Preset::Few:
    return 3;
  case Preset::Ones:
    return 1;
  case Preset::Zeros:
    return Played.BoundsLoop ? 2 : 0;
  default:
    break;
  }
  if (Played.BoundsLoop)
    return Played.LimitsLocal ? 2 * Group + 3 : std::min<int64_t>(Widest, 16);
  if (Style == Preset::RoundedUp)
    return Widest;
  auto Others = Style == Preset::Growing
                    ? ArrayRef(Roles).take_front(Index)
                    : ArrayRef(Roles).drop_front(Index + 1);
  size_t Rank = count_if(Others, [](const Role &Other) {
    return Other.IsFree && !Other.BoundsLoop && !Other.LimitsGlobal;
  });
  return std::min<int64_t>(2 * Widest << std::min<size_t>(4 * Rank, 20),
                           16 * LargestConstant +
                               4096 * static_cast<int64_t>(Rank));
}

Launch LaunchSpace::make(const Extent &Local, Preset Style) const {
  Launch Run;
  resize(Run, Local, dimensionsOf(Local) == 1 && volume(Local) <= 64 ? 3 : 2);
  for (size_t Index = 0; Index < Inputs.size(); ++Index)
    Run.Inputs.push_back(valueFor(Index, Run, Style));
  return Run;
}

std::vector<Launch> LaunchSpace::startersFor(const Extent &Local) const {
  return {make(Local, Preset::RoundedUp), make(Local, Preset::Exact),
          make(Local, Preset::Few)};
}

std::vector<Launch> LaunchSpace::starters() const {
  std::vector<Launch> Chosen = startersFor(Sizes.front());
  if (Shape.dependsOnGroups())
    for (const Extent &Size : ArrayRef(Sizes).drop_front().take_front(2))
      Chosen.push_back(make(Size, Preset::RoundedUp));
  if (std::optional<Extent> Odd = groupOfOddArray(Model, Shape))
    Chosen.push_back(make(*Odd, Preset::RoundedUp));
  // Several sub-groups, and a last group that is nearly empty.
  size_t Before = Chosen.size();
  for (const Extent &Size : Sizes) {
    // Groups are thick in other dimensions only if no other size will do.
    bool IsThin = all_of(seq(3U), [&](unsigned Dimension) {
      return Size[Dimension] == 1 || Shape.readsLocalId(Dimension);
    });
    if (Shape.dependsOnSubGroups() && Chosen.size() < 8 &&
        volume(Size) == 4 * Chosen.front().SubGroupSize &&
        (IsThin || Chosen.size() == Before))
      Chosen.push_back(make(Size, Preset::RoundedUp));
  }
  Launch Sparse = Chosen.front();
  for (auto [Value, Played] : zip(Sparse.Inputs, Roles))
    if (Played.IsFree && Played.LimitsGlobal && !Played.CountsGroups)
      Value = static_cast<int64_t>(Sparse.Global[*Played.LimitsGlobal] -
                                   Sparse.Local[*Played.LimitsGlobal] + 1);
  Chosen.push_back(Sparse);
  return Chosen;
}

static Launch withDataOf(const Launch &From, Launch Run) {
  Run.Data = From.Data;
  Run.DataSeed = From.DataSeed;
  Run.FreeTests = From.FreeTests;
  return Run;
}

Launch LaunchSpace::reshaped(const Launch &Base, const Extent &Local) const {
  Launch Run = withDataOf(Base, make(Local, Preset::RoundedUp));
  Run.SubGroupSize = Base.SubGroupSize;
  for (auto [Value, Earlier, Played] : zip(Run.Inputs, Base.Inputs, Roles)) {
    if (Played.BoundsLoop || !Played.IsTested)
      Value = std::max(Value, Earlier);
    else if (!Played.LimitsGlobal && !Played.LimitsLocal)
      Value = Earlier;
  }
  return Run;
}

/// Strides that are large, aligned and unrelated keep rows and planes apart, in
/// whichever order they nest. What still overlaps does so at any stride.
Launch LaunchSpace::withDistantStrides(Launch Base, unsigned Bits) const {
  constexpr unsigned AlignmentBits = 7;
  for (auto [Index, Played] : enumerate(Roles)) {
    const Type &Held = *Inputs[Index].Type;
    if (!Played.IsFree || Played.IsTested || !Held.isIntegerTy() ||
        Held.getIntegerBitWidth() < 32)
      continue;
    unsigned Own = Held.isIntegerTy(64) ? Bits + 12 : Bits;
    Base.Inputs[Index] = static_cast<int64_t>(
        (mixBits(Index, Bits) >> (64 - Own) | uint64_t(1) << Own) >>
        AlignmentBits << AlignmentBits);
  }
  return Base;
}

std::vector<int64_t> LaunchSpace::valuesToTry(const Launch &Run) const {
  SetVector<int64_t> Values;
  auto Add = [&](std::initializer_list<uint64_t> More) {
    for (uint64_t Value : More)
      Values.insert(static_cast<int64_t>(Value));
  };
  for (unsigned Dimension = 0; Dimension < Run.Dimensions; ++Dimension) {
    uint64_t Local = Run.Local[Dimension];
    uint64_t Global = Run.Global[Dimension];
    Add({Local, Global, 2 * Local, Local / 2, Local + 1, Local + 2, Local - 1,
         Global - 1, 2 * Global, Run.groups(Dimension), Log2_64(Local)});
  }
  Add({0, 1, 2, 3, 4, volume(Run.Local), volume(Run.Global),
       4 * volume(Run.Global), 4096, 1 << 16});
  for (int64_t Number : Constants)
    Values.insert_range(std::array{Number, Number - 1});
  // As many rows as a buffer of stated length holds.
  for (const auto &[Name, Length] : Facts.Buffers)
    if (std::optional<int64_t> Fixed =
            Length.evaluate([](const Quantity &) { return std::nullopt; }))
      for (size_t Index = 0; Index <= Constants.size(); ++Index)
        Values.insert(Index
                          ? *Fixed / std::max<int64_t>(Constants[Index - 1], 1)
                          : *Fixed);
  Values.insert_range(Run.Inputs);
  // One argument may count the vectors or blocks that another fills.
  for (auto [Value, Played] : zip(Run.Inputs, Roles))
    for (int64_t Number : ArrayRef(Constants).take_front(4))
      if (Played.LimitsGlobal && Value > 0 && Value < LargestConstant)
        Values.insert_range(std::array{Value * Number - 1, Value * Number});
  return Values.getArrayRef().vec();
}

/// For the same group, or the same with fewer dimensions.
std::vector<Launch> LaunchSpace::otherPresets(const Launch &Witness) const {
  std::vector<Launch> Others;
  // The commonest reason for a fault in two dimensions: only one was meant.
  for (Extent Keeps : {Extent{1, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}}) {
    Launch Flat = Witness;
    for (auto [Length, Kept] : zip(Flat.Local, Keeps))
      Length = Kept ? Length : 1;
    if (is_contained(Sizes, Flat.Local))
      Others.push_back(Flat);
  }
  for (Preset Style : enum_seq_inclusive(Preset::RoundedUp, Preset::Shrinking,
                                         force_iteration_on_noniterable_enum))
    Others.emplace_back(make(Witness.Local, Style)).SubGroupSize =
        Witness.SubGroupSize;
  for (unsigned Dimension = 0;
       Dimension < Witness.Dimensions && !Facts.GlobalSize; ++Dimension)
    Others.emplace_back(Witness).Global[Dimension] = Witness.Local[Dimension];
  for (uint64_t Groups : {1, 2, 4})
    resize(Others.emplace_back(Witness), Witness.Local, Groups);
  return Others;
}

std::vector<Launch> LaunchSpace::otherSubGroups(const Launch &Witness) const {
  std::vector<Launch> Others;
  if (!Shape.dependsOnSubGroups() || Facts.SubGroupSize)
    return Others;
  for (const Extent &Size : Sizes)
    for (uint64_t SubGroupSize : SubGroupSizes)
      if (isPowerOf2_64(volume(Size)) && volume(Size) <= 512 &&
          (SubGroupSize <= volume(Size) || SubGroupSize == 16))
        Others
            .emplace_back(Size == Witness.Local ? Witness
                                                : reshaped(Witness, Size))
            .SubGroupSize = SubGroupSize;
  return Others;
}

/// Every size has its first turn before any has a second. Odd ones come last,
/// unless an array has just that shape.
std::vector<Launch> LaunchSpace::otherGroups(const Launch &Witness) const {
  std::vector<Launch> Others;
  Others.reserve(Sizes.size());
  for (const Extent &Size : Sizes)
    Others.push_back(reshaped(Witness, Size));
  std::ranges::stable_partition(Others, [&](const Launch &Run) {
    return isPowerOf2_64(volume(Run.Local)) ||
           volume(Run.Local) == *max_element(Run.Local) ||
           is_contained(Shape.tileShapes(), Run.Local);
  });
  for (const Extent &Size : Sizes) {
    for (Preset Style : {Preset::RoundedUp, Preset::Exact, Preset::Few})
      Others.emplace_back(make(Size, Style)).SubGroupSize =
          Witness.SubGroupSize;
    // Much larger groups are costly, and help only by filling an array.
    if (volume(Size) > std::max<uint64_t>(64, volume(Witness.Local)))
      continue;
    // The same range, cut into other groups.
    Launch &Recut = Others.emplace_back(Witness);
    Recut.Local = Size;
    for (unsigned Dimension = 0; Dimension < 3 && !Facts.GlobalSize;
         ++Dimension)
      Recut.Global[Dimension] =
          Shape.spansGroups(Dimension)
              ? alignTo(
                    std::max(Witness.Global[Dimension], 2 * Size[Dimension]),
                    Size[Dimension])
              : Size[Dimension];
    resize(Others.emplace_back(Witness), Size, 1);
  }
  return Others;
}

std::optional<Launch> LaunchSpace::inSmallerGroup(const Launch &Witness) const {
  const Extent *Largest = nullptr;
  for (const Extent &Size : Sizes)
    if (isPowerOf2_64(volume(Size)) && volume(Size) < volume(Witness.Local) &&
        (!Largest || volume(Size) > volume(*Largest)))
      Largest = &Size;
  return Largest ? std::optional(reshaped(Witness, *Largest)) : std::nullopt;
}

std::vector<Launch> LaunchSpace::otherValues(const Launch &Witness) const {
  std::vector<Launch> Others;
  for (int64_t Value : valuesToTry(Witness)) {
    Launch Together = Witness;
    for (size_t Index = 0; Index < Inputs.size(); ++Index)
      if (isFree(Index))
        Others.emplace_back(Witness).Inputs[Index] = Together.Inputs[Index] =
            Value;
    Others.push_back(Together);
  }
  return Others;
}

std::vector<std::vector<Launch>>
LaunchSpace::alternativesTo(const Launch &Witness, bool VariesData) const {
  constexpr unsigned StrideBits = 21;
  constexpr unsigned RandomLaunches = 200;
  std::vector<std::vector<Launch>> Stages(1);
  // Much code that uses sub-groups is written for one in each group.
  if (Shape.dependsOnSubGroups() && !Facts.SubGroupSize &&
      is_contained(SubGroupSizes, volume(Witness.Local)))
    Stages.back().emplace_back(Witness).SubGroupSize = volume(Witness.Local);
  for (unsigned Bits : {StrideBits, 17U, 12U})
    Stages.back().push_back(withDistantStrides(Witness, Bits));
  // A pitch may be tested too, if only for being odd.
  for (auto [Index, Played] : enumerate(Roles))
    if (Played.IsFree && Played.IsTested && !Played.BoundsLoop &&
        !Played.LimitsGlobal)
      Stages.back().emplace_back(Witness).Inputs[Index] += 1 << 12;
  for (DataPattern Pattern : AllPatterns)
    if (VariesData)
      Stages.back().emplace_back(Witness).Data = Pattern;
  for (const std::vector<Launch> &Shapes :
       {otherPresets(Witness), otherSubGroups(Witness), otherGroups(Witness)}) {
    Stages.emplace_back();
    for (const Launch &Run : Shapes)
      append_values(Stages.back(), withDataOf(Witness, Run),
                    withDataOf(Witness, withDistantStrides(Run, StrideBits)));
  }
  Stages.push_back(otherValues(Witness));
  Stages.emplace_back();
  for (unsigned Seed = 0; Seed < RandomLaunches; ++Seed) {
    Stages.back().push_back(mutated(Witness, Seed));
    if (VariesData && Seed % 2)
      Stages.back().back().Data = DataPattern::Constant;
  }
  return Stages;
}

Launch LaunchSpace::mutated(Launch Base, uint64_t Seed) const {
  auto Below = [&](size_t Limit) {
    return (Seed = mixBits(Seed, Limit)) % Limit;
  };
  if (Below(2)) {
    Launch Fresh = make(
        Below(2) ? Base.Local : Sizes[Below(std::min<size_t>(Sizes.size(), 6))],
        static_cast<Preset>(Below(static_cast<size_t>(Preset::Shrinking) + 1)));
    Base = withDataOf(Base, Fresh);
  }
  std::vector<int64_t> Values = valuesToTry(Base);
  for (size_t Index = 0; Index < Inputs.size(); ++Index)
    if (isFree(Index) && Below(Roles[Index].LimitsGlobal ? 4 : 2) == 0)
      Base.Inputs[Index] = Values[Below(Values.size())];
  return Base;
}

} // namespace clcheck
