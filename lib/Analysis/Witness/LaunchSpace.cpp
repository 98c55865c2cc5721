#include "Analysis/Witness/LaunchSpace.h"
#include "Analysis/Witness/Code.h"
#include "Analysis/Witness/SingleGroup.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static constexpr int64_t LargestConstant = 1 << 20;
static constexpr uint64_t LargestGroup = 1024;

enum class LaunchSpace::Habit : uint8_t {
  /// The range is rounded up past its limits, and pitches cover the range.
  Ragged,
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
         any_of(Facts.Buffers, [&](const auto &Buffer) {
           return is_contained(Buffer.second.names(), Declared.Name);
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

void LaunchSpace::findUsage(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (!Call || (Call->doesNotAccessMemory() && !isUsed(*Call)))
    return;
  Builtin Called = builtinOf(*Call);
  UsesSubGroups |= Called.IsSubGroup || Called.Asks >= Query::SubGroupId;
  FeelsGroups |=
      Called.needsConvergence() ||
      (Called.Asks != Query::None && Called.Asks != Query::GlobalId &&
       Called.Asks != Query::GlobalSize);
  for (auto [Dimension, Used] : enumerate(Reads)) {
    if (dimensionOf(*Call).value_or(Call->arg_empty() ? 0 : Dimension) !=
        Dimension)
      continue;
    Used.LocalId |= is_contained({Query::LocalId, Query::LocalLinearId,
                                  Query::SubGroupId, Query::SubGroupLocalId},
                                 Called.Asks);
    Used.GlobalId |=
        is_contained({Query::GlobalId, Query::GlobalLinearId}, Called.Asks);
    Used.GroupId |= Called.Asks == Query::GroupId;
  }
}

void LaunchSpace::findRoles(const Instruction &Test) {
  for (unsigned Limit : {0, 1}) {
    ValueSet Limiting;
    ValueSet Limited;
    collectOperands(*Test.getOperand(Limit), Limiting);
    collectOperands(*Test.getOperand(1 - Limit), Limited);
    Role Played;
    for (const Value *Part : Limited) {
      const auto *Phi = dyn_cast<PHINode>(Part);
      Played.BoundsLoop |= Phi && Model.Flow.loopCarrying(*Phi);
      Query Asks = queryOf(*Part);
      if (Asks == Query::GlobalId || Asks == Query::GroupId ||
          Asks == Query::LocalId)
        (Asks == Query::LocalId ? Played.LimitsLocal : Played.LimitsGlobal) =
            std::min<uint64_t>(dimensionOf(cast<CallBase>(*Part)).value_or(0),
                               2);
    }
    for (auto [Chosen, Known] : zip(Inputs, Roles)) {
      if (!Limiting.contains(Chosen.Passed) || Limited.contains(Chosen.Passed))
        continue;
      Known.BoundsLoop |= Played.BoundsLoop;
      if (!Known.LimitsGlobal && Played.LimitsGlobal)
        Known.LimitsGlobal = Chosen.Passed->getType()->isVectorTy()
                                 ? std::min(Chosen.Lane, 2U)
                                 : Played.LimitsGlobal;
      if (!Known.LimitsLocal)
        Known.LimitsLocal = Played.LimitsLocal;
    }
  }
}

/// Keeps the size if it is sensible: several work-items, but only in dimensions
/// whose ids the kernel reads, and more than one wherever it reads a local id.
void LaunchSpace::addSize(Extent Size) {
  bool IsParallel = false;
  for (auto [Dimension, Length] : enumerate(Size)) {
    const Usage &Used = Reads[Dimension];
    uint64_t Global = Facts.GlobalSize ? (*Facts.GlobalSize)[Dimension] : 0;
    if ((!Used.LocalId && !Used.GlobalId) || Global == 1) {
      Length = 1;
      continue;
    }
    IsParallel = true;
    if (Length < (Used.LocalId ? 2 : 1) || Global % Length)
      return;
  }
  if ((volume(Size) > 1 || !IsParallel) &&
      volume(Size) <=
          std::min(LargestGroup, Model.Kernel.Device.MaxGroupSize) &&
      !is_contained(Sizes, Size))
    Sizes.push_back(Size);
}

void LaunchSpace::findSizes() {
  if (Facts.LocalSize) {
    Sizes = {*Facts.LocalSize};
    return;
  }
  SmallVector<unsigned, 3> Used;
  for (auto [Dimension, Ids] : enumerate(Reads))
    if (Ids.LocalId || Ids.GlobalId)
      Used.push_back(Dimension);
  auto Add = [&](uint64_t First, uint64_t Second, uint64_t Third) {
    Extent Size = {1, 1, 1};
    for (auto [Dimension, Length] : zip(Used, Extent{First, Second, Third}))
      Size[Dimension] = Length;
    addSize(Size);
  };
  bool IsLine = Used.size() <= 1;

  // Local arrays are mostly as large as a group, give or take a halo.
  SmallSetVector<uint64_t, 16> Lengths;
  for (const MemoryObject &Object : Model.Memory.objects()) {
    if (Object.Space != AddressSpace::Local || !Object.Declared ||
        Object.Declared->Lengths.empty())
      continue;
    ArrayRef<uint64_t> Shape = Object.Declared->Lengths;
    Lengths.insert_range(Shape);
    uint64_t Width = bit_floor(Shape.back());
    if (Width < 4)
      continue;
    if (IsLine || Shape.size() > 1)
      Add(Width, bit_floor(Shape.take_back(2).front()), 2);
    else
      Add(uint64_t(1) << Log2_64(Width) / 2, uint64_t(1) << Log2_64(Width) / 2,
          2);
  }
  Add(IsLine ? 8 : 4, 4, 2);
  for (uint64_t Length : to_vector(Lengths))
    for (uint64_t Near : {Length - 1, Length - 2, Length - 4, Length / 2,
                          Length / 3, Length / 4})
      if (Near >= 4 && Near < Length)
        Lengths.insert(Near);
  for (uint64_t Length = 4; Length <= (FeelsGroups ? LargestGroup : 8);
       Length *= 2)
    Lengths.insert(Length);
  // Fewer than four work-items only if some array is that short.
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Declared)
      Lengths.insert_range(
          make_filter_range(Object.Declared->Lengths,
                            [](uint64_t Length) { return Length < 4; }));
  for (int64_t Number : Constants)
    if (FeelsGroups && Number >= 4 && Lengths.size() < 48)
      Lengths.insert(Number);
  for (uint64_t Length : Lengths)
    Add(Length, Length, std::min<uint64_t>(Length, 4));
  if (!IsLine) {
    Add(2, 2, 2);
    for (uint64_t Length : Lengths) {
      for (uint64_t Other : {1, 2, 4, 8, 16}) {
        if (Length * Other > 256 && Other > 1)
          continue;
        Add(Length, Other, Reads[2].LocalId ? 2 : 1);
        Add(Other, Length, Reads[2].LocalId ? 2 : 1);
      }
    }
  }
  // A stated range may have no such divisor.
  if (Facts.GlobalSize) {
    for (uint64_t Length = 2; Sizes.empty() && Length <= LargestGroup; ++Length)
      for (uint64_t Other : {uint64_t(1), Length})
        Add(Length, Other, 1);
    if (Sizes.empty())
      Sizes.push_back({1, 1, 1});
  }
  if (Sizes.empty())
    Sizes.push_back({1, 1, 1});
}

LaunchSpace::LaunchSpace(const KernelModel &Model, const Slice &Needed)
    : Model(Model), Needed(Needed), Facts(Model.Kernel.Facts) {
  constexpr size_t MostConstants = 24;
  findInputs();
  auto AddNumber = [&](const Value *Operand) {
    const APInt *Fixed = nullptr;
    if (match(Operand, m_APInt(Fixed)) && Fixed->getSignificantBits() <= 64 &&
        Fixed->getSExtValue() > 1 && Fixed->getSExtValue() <= LargestConstant)
      Numbers.insert(Fixed->getSExtValue());
  };
  SmallVector<const Instruction *> Arithmetic;
  for (const Instruction &Step : instructions(Model.Kernel.Body)) {
    findUsage(Step);
    if (!Needed.contains(Step))
      continue;
    if (isa<ICmpInst, MinMaxIntrinsic>(Step))
      findRoles(Step);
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
  for (auto [Dimension, Used] : enumerate(Reads))
    Used.IsOneGroup =
        Used.GlobalId && (indexesLocalMemoryByGlobalId(Model, Dimension) ||
                          (FeelsGroups && !Used.GroupId &&
                           neverTellsGroupsApart(Model, Dimension)));
  findSizes();
}

void LaunchSpace::resize(Launch &Run, const Extent &Local,
                         uint64_t Groups) const {
  Run.Local = Local;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Run.Global[Dimension] =
        Local[Dimension] * (spansGroups(Dimension) ? Groups : 1);
  Run.Global = Facts.GlobalSize.value_or(Run.Global);
  Run.Offset = Facts.GlobalOffset.value_or(Extent{0, 0, 0});
  Run.Dimensions = dimensionsOf(Run.Global);
}

int64_t LaunchSpace::valueFor(size_t Index, const Launch &Run,
                              Habit Style) const {
  const Role &Played = Roles[Index];
  if (Played.Stated)
    return *Played.Stated;
  // It may still matter to a second look, at the values.
  if (!Played.IsFree)
    Style = Habit::Ragged;
  if (!Inputs[Index].Type->isIntegerTy() && Style != Habit::Exact)
    return Style == Habit::Zeros ? 0 : 2 - (Style == Habit::Few);
  // Lower bounds and thresholds tend to come before upper bounds.
  if (!Inputs[Index].Type->isIntegerTy())
    return 4 * count_if(ArrayRef(Inputs).take_front(Index),
                        [](const Input &Earlier) {
                          return !Earlier.Type->isIntegerTy();
                        });
  auto Ragged = [&](uint64_t Whole, uint64_t Local) {
    return static_cast<int64_t>(Whole - (Whole > 1) - (Local > 4 ? 2 : 0));
  };
  if (Style == Habit::AllEqual)
    return Ragged(Run.Global[0], Run.Local[0]);
  if (Played.LimitsGlobal || (Played.LimitsLocal && !Played.BoundsLoop)) {
    unsigned Dimension =
        Played.LimitsGlobal.value_or(Played.LimitsLocal.value_or(0));
    uint64_t Whole = (Played.LimitsGlobal ? Run.Global : Run.Local)[Dimension];
    return Style == Habit::Exact ? static_cast<int64_t>(Whole)
                                 : Ragged(Whole, Run.Local[Dimension]);
  }
  auto Widest = static_cast<int64_t>(*max_element(Run.Global));
  auto Group =
      static_cast<int64_t>(Run.Local[0] > 1 ? Run.Local[0] : volume(Run.Local));
  switch (Style) {
  case Habit::Exact:
    return Group;
  case Habit::Few:
    return 3;
  case Habit::Ones:
    return 1;
  case Habit::Zeros:
    return Played.BoundsLoop ? 2 : 0;
  default:
    break;
  }
  if (Played.BoundsLoop)
    return Played.LimitsLocal ? 2 * Group + 3 : std::min<int64_t>(Widest, 16);
  if (Style == Habit::Ragged)
    return Widest;
  auto Others = Style == Habit::Growing ? ArrayRef(Roles).take_front(Index)
                                        : ArrayRef(Roles).drop_front(Index + 1);
  size_t Rank = count_if(Others, [](const Role &Other) {
    return Other.IsFree && !Other.BoundsLoop && !Other.LimitsGlobal;
  });
  return std::min<int64_t>(2 * Widest << std::min<size_t>(4 * Rank, 20),
                           16 * LargestConstant +
                               4096 * static_cast<int64_t>(Rank));
}

Launch LaunchSpace::make(const Extent &Local, Habit Style) const {
  Launch Run;
  resize(Run, Local, dimensionsOf(Local) == 1 && volume(Local) <= 64 ? 3 : 2);
  for (size_t Index = 0; Index < Inputs.size(); ++Index)
    Run.Inputs.push_back(valueFor(Index, Run, Style));
  return Run;
}

std::vector<Launch> LaunchSpace::startersFor(const Extent &Local) const {
  return {make(Local, Habit::Ragged), make(Local, Habit::Exact),
          make(Local, Habit::Few)};
}

std::vector<Launch> LaunchSpace::starters() const {
  std::vector<Launch> Chosen = startersFor(Sizes.front());
  if (Needed.readsInput())
    for (DataPattern Pattern : drop_begin(AllPatterns))
      Chosen.emplace_back(make(Sizes.front(), Habit::Ragged)).Data = Pattern;
  if (Sizes.size() > 1 && FeelsGroups)
    Chosen.push_back(make(Sizes[1], Habit::Ragged));
  // Several sub-groups, and a last group that is nearly empty.
  if (UsesSubGroups)
    for (const Extent &Size : Sizes)
      if (volume(Size) == 32)
        Chosen.push_back(make(Size, Habit::Ragged));
  Launch Sparse = Chosen.front();
  for (auto [Value, Played] : zip(Sparse.Inputs, Roles))
    if (Played.IsFree && Played.LimitsGlobal)
      Value = static_cast<int64_t>(Sparse.Global[*Played.LimitsGlobal] -
                                   Sparse.Local[*Played.LimitsGlobal] + 1);
  Chosen.push_back(Sparse);
  return Chosen;
}

std::vector<Launch> LaunchSpace::aimedAt(const Instruction &Test,
                                         const Launch &Base) const {
  ValueSet Parts;
  collectOperands(Test, Parts);
  SmallSetVector<int64_t, 4> Targets;
  for (const Value *Operand : Test.operand_values())
    if (const auto *Fixed = dyn_cast<ConstantInt>(Operand))
      if (Fixed->getValue().abs().ule(LargestConstant))
        Targets.insert(Fixed->getSExtValue());
  if (Targets.empty())
    Targets.insert_range(
        std::array<int64_t, 2>{1, 2 * static_cast<int64_t>(Base.Global[0])});
  bool IsCounted = any_of(Parts, IsaPred<PHINode>);

  std::vector<Launch> Aimed;
  for (int64_t Target : Targets) {
    for (size_t Index = 0; Index < Inputs.size(); ++Index) {
      if (!isFree(Index))
        continue;
      int64_t Scale = Inputs[Index].Type->isIntegerTy() ? 1 : 2;
      if (Parts.contains(Inputs[Index].Passed))
        for (int64_t Near : {Target, Target + 1, Target - 1})
          // No sensible caller passes a negative size unless the kernel asks.
          if (Near >= 0 || Near == Target)
            Aimed.emplace_back(Base).Inputs[Index] = Near * Scale;
      if (IsCounted && Roles[Index].BoundsLoop && Target > 0)
        Aimed.emplace_back(Base).Inputs[Index] = Target + 2;
    }
    for (const Value *Part : Parts) {
      Query Asks = queryOf(*Part);
      if (Asks == Query::None || Target < 0)
        continue;
      uint64_t Dimension =
          std::min<uint64_t>(dimensionOf(cast<CallBase>(*Part)).value_or(0), 2);
      auto Wanted = static_cast<uint64_t>(Target);
      if (Asks == Query::GlobalId || Asks == Query::GroupId) {
        Launch &Wider = Aimed.emplace_back(Base);
        if (!Facts.GlobalSize)
          Wider.Global[Dimension] =
              Asks == Query::GroupId
                  ? (Wanted + 2) * Base.Local[Dimension]
                  : alignTo(Wanted + 2, Base.Local[Dimension]);
        continue;
      }
      for (const Extent &Size : Sizes) {
        if (Size[Dimension] ==
            bit_ceil(Wanted + (Asks == Query::LocalSize ? 0 : 2))) {
          Aimed.push_back(make(Size, Habit::Ragged));
          break;
        }
      }
    }
  }
  if (IsCounted && Needed.readsInput())
    for (size_t Index = 0, Count = Aimed.size(); Index < Count; ++Index)
      Aimed.emplace_back(Launch(Aimed[Index])).Data = DataPattern::Ascending;
  return Aimed;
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
            Length.evaluate([](StringRef) { return std::nullopt; }))
      for (size_t Index = 0; Index <= Constants.size(); ++Index)
        Values.insert(Index
                          ? *Fixed / std::max<int64_t>(Constants[Index - 1], 1)
                          : *Fixed);
  Values.insert_range(Run.Inputs);
  return Values.getArrayRef().vec();
}

bool LaunchSpace::forEachAlternative(const Launch &Witness,
                                     Visitor Visit) const {
  auto Try = [&](Launch Run) {
    Run.Data = Witness.Data;
    return Visit(Run);
  };
  auto TryHabits = [&](const Extent &Size, Habit Last) {
    return all_of(enum_seq_inclusive(Habit::Ragged, Last,
                                     force_iteration_on_noniterable_enum),
                  [&](Habit Style) { return Try(make(Size, Style)); });
  };
  if (!TryHabits(Witness.Local, Habit::Shrinking))
    return false;
  // The commonest reason for a fault in two dimensions: only one was meant.
  for (unsigned Dimension = 0; Dimension < Witness.Dimensions; ++Dimension) {
    Launch Flat = Witness;
    Flat.Local[Dimension] = 1;
    if (is_contained(Sizes, Flat.Local) && !Try(Flat))
      return false;
  }
  for (uint64_t SubGroupSize : {16, 32, 64}) {
    for (const Extent &Size : Sizes) {
      Launch Run = make(Size, Habit::Ragged);
      Run.SubGroupSize = SubGroupSize;
      if (UsesSubGroups && isPowerOf2_64(volume(Size)) && volume(Size) <= 256 &&
          !Try(Run))
        return false;
    }
  }
  for (const Extent &Size : Sizes) {
    // The same range, cut into other groups.
    Launch Recut = Witness;
    Recut.Local = Size;
    for (unsigned Dimension = 0; Dimension < 3 && !Facts.GlobalSize;
         ++Dimension)
      Recut.Global[Dimension] =
          spansGroups(Dimension) ? alignTo(std::max(Witness.Global[Dimension],
                                                    2 * Size[Dimension]),
                                           Size[Dimension])
                                 : Size[Dimension];
    Launch Single = Witness;
    resize(Single, Size, 1);
    // Much larger groups are costly, and help only by filling an array.
    bool IsLarge = volume(Size) > std::max<uint64_t>(64, volume(Witness.Local));
    if (IsLarge ? !TryHabits(Size, Habit::Exact)
                : !Try(Recut) || !TryHabits(Size, Habit::Few) || !Try(Single))
      return false;
  }
  for (uint64_t Groups : {1, 2, 4}) {
    Launch Run = Witness;
    resize(Run, Witness.Local, Groups);
    if (!Try(Run))
      return false;
  }
  for (unsigned Dimension = 0;
       Dimension < Witness.Dimensions && !Facts.GlobalSize; ++Dimension) {
    Launch Run = Witness;
    Run.Global[Dimension] = Run.Local[Dimension];
    if (!Try(Run))
      return false;
  }
  for (int64_t Value : valuesToTry(Witness)) {
    Launch Together = Witness;
    for (size_t Index = 0; Index < Inputs.size(); ++Index) {
      if (!isFree(Index))
        continue;
      Launch Run = Witness;
      Run.Inputs[Index] = Together.Inputs[Index] = Value;
      if (!Try(Run))
        return false;
    }
    if (!Try(Together))
      return false;
  }
  return true;
}

Launch LaunchSpace::mutated(Launch Base, uint64_t Seed) const {
  auto Below = [&](size_t Limit) {
    return (Seed = mixBits(Seed, Limit)) % Limit;
  };
  if (Below(2)) {
    DataPattern Data = Base.Data;
    Base = make(
        Below(2) ? Base.Local : Sizes[Below(std::min<size_t>(Sizes.size(), 6))],
        static_cast<Habit>(Below(static_cast<size_t>(Habit::Shrinking) + 1)));
    Base.Data = Data;
  }
  std::vector<int64_t> Values = valuesToTry(Base);
  for (size_t Index = 0; Index < Inputs.size(); ++Index)
    if (isFree(Index) && Below(Roles[Index].LimitsGlobal ? 4 : 2) == 0)
      Base.Inputs[Index] = Values[Below(Values.size())];
  return Base;
}

} // namespace clcheck
