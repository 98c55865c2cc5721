#include "Analysis/Witness/Steering.h"
#include "Analysis/Kernel/Sources.h"
#include "Analysis/Simulation/LaunchValues.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cmath>

using namespace llvm;

namespace clcheck {

static constexpr int64_t LargestValue = 1 << 24;
/// So large that a size in blocks of 256 still makes a strided loop repeat.
static constexpr unsigned FarExponent = 16;

bool Steering::isSpent() const {
  constexpr uint64_t Budget = 1'500'000;
  return Steps > Budget;
}

const Steering::Sample &Steering::sample(const Launch &Run) {
  constexpr uint64_t StepsPerSample = 40'000;
  auto [Entry, IsNew] = Samples.try_emplace(Run);
  if (IsNew && !isSpent()) {
    Trial Outcome = Machine.run(conforming(Run), {.Runs = Plan::Items::Sample,
                                                  .MostSteps = StepsPerSample});
    Steps += Outcome.Steps;
    if (Outcome.IsAllowed)
      Entry->second = {std::move(Outcome.Coverage), std::move(Outcome.Margins)};
  }
  return Entry->second;
}

bool Steering::meets(const Requirement &Goal, const Launch &Run) {
  const Sample &Seen = sample(Run);
  return !Seen.Coverage.empty() &&
         (Seen.Coverage[Goal.Probe] & Goal.Bits) == Goal.Bits;
}

/// Signed, and 0 at the point where the goal is met or just missed.
std::optional<int64_t> Steering::distanceTo(const Requirement &Goal,
                                            const Launch &Run) {
  constexpr int64_t WantedPasses = 3;
  const Sample &Seen = sample(Run);
  if (Seen.Margins.empty())
    return std::nullopt;
  auto [Least, Most] = Seen.Margins[Goal.Probe];
  if (Least > Most)
    return std::nullopt;
  if (isa<BasicBlock>(Goal.Observed))
    return Most - WantedPasses;
  return std::clamp<int64_t>(0, Least, Most);
}

/// Sets the chosen inputs all to one value.
std::optional<Launch> Steering::byArguments(const Requirement &Goal,
                                            const Launch &Base,
                                            ArrayRef<size_t> Chosen,
                                            ArrayRef<int64_t> Targets) {
  auto With = [&](int64_t Value) {
    Launch Run = Base;
    for (size_t Index : Chosen)
      Run.Inputs[Index] =
          Space.inputs()[Index].Type->isIntegerTy() ? Value : 2 * Value;
    return Run;
  };
  for (int64_t Target : Targets)
    for (int64_t Near : {Target, Target + 1, Target - 1})
      // No sensible caller passes a negative size unless the kernel asks.
      if ((Near >= 0 || Near == Target) && meets(Goal, With(Near)))
        return With(Near);

  // The least power of two that will do is quick to run, and divides evenly.
  if (meets(Goal, With(1 << FarExponent))) {
    auto Exponents = seq(FarExponent);
    return With(int64_t(1) << *partition_point(Exponents, [&](unsigned Bits) {
                  return !meets(Goal, With(int64_t(1) << Bits));
                }));
  }
  int64_t Own = Base.Inputs[Chosen.front()];
  for (int64_t Value : {Own - 1, Own / 2, int64_t(1)})
    if (Value > 0 && meets(Goal, With(Value)))
      return With(Value);

  // Otherwise an equality or a window, which the secant method finds.
  std::array<int64_t, 2> Values = {Own, 1 << FarExponent};
  for ([[maybe_unused]] unsigned Round : seq(3U)) {
    std::optional<int64_t> Before = distanceTo(Goal, With(Values[0]));
    std::optional<int64_t> After = distanceTo(Goal, With(Values[1]));
    if (!Before || !After || Before == After)
      break;
    double Root =
        static_cast<double>(Values[0]) -
        static_cast<double>(*Before) *
            static_cast<double>(Values[1] - Values[0]) /
            (static_cast<double>(*After) - static_cast<double>(*Before));
    if (Root < 0 || Root > LargestValue)
      break;
    Values = {std::llround(Root), Values[0]};
    for (int64_t Near : {Values[0], Values[0] + 1, Values[0] - 1})
      if (Near > 0 && meets(Goal, With(Near)))
        return With(Near);
  }
  return std::nullopt;
}

/// The last two groups are run, so a range that ends just past an id gets to
/// it.
std::optional<Launch> Steering::byRange(const Requirement &Goal,
                                        const Launch &Base,
                                        unsigned Dimension) {
  auto With = [&](uint64_t Groups) {
    Launch Run = Base;
    Run.Global[Dimension] = Groups * Run.Local[Dimension];
    Run.Dimensions = dimensionsOf(Run.Global);
    return Run;
  };
  uint64_t Own = Base.groups(Dimension);
  if (Own > 2 && meets(Goal, With(2)))
    return With(2);
  std::optional<int64_t> Before = distanceTo(Goal, Base);
  std::optional<int64_t> After = distanceTo(Goal, With(Own + 8));
  if (Own < 2 || !Before || !After || Before == After)
    return std::nullopt;
  double More = 8 * static_cast<double>(*Before) /
                (static_cast<double>(*Before) - static_cast<double>(*After));
  if (More < 0 || More > LargestValue)
    return std::nullopt;
  Launch Wider = With(Own + static_cast<uint64_t>(More) + 1);
  // A sample may pass over the very id that an equality asks for.
  return meets(Goal, Wider) || distanceTo(Goal, Wider) == 0
             ? std::optional(Wider)
             : std::nullopt;
}

std::optional<Launch> Steering::byGroup(const Requirement &Goal,
                                        const Launch &Base) {
  constexpr size_t MostTried = 24;
  SmallVector<Extent> Sizes(
      make_filter_range(Space.groupSizes(), [](const Extent &Size) {
        return isPowerOf2_64(volume(Size));
      }));
  Sizes.truncate(std::min(Sizes.size(), MostTried));
  stable_sort(Sizes, [](const Extent &Left, const Extent &Right) {
    return volume(Left) < volume(Right);
  });
  bool IsEquality = isa<ICmpInst>(Goal.Observed) &&
                    cast<ICmpInst>(Goal.Observed)->isEquality();
  for (const Extent &Size : Sizes)
    if (Launch Run = Space.reshaped(Base, Size);
        meets(Goal, Run) || (IsEquality && distanceTo(Goal, Base) != 0 &&
                             distanceTo(Goal, Run) == 0))
      return Run;
  return std::nullopt;
}

/// What a test, or the number of passes of a loop, is computed from.
static ValueSet sourcesOf(const Value &Observed, const KernelModel &Model) {
  ValueSet Sources;
  ArrayRef<BasicBlock *> Exits;
  if (const auto *Header = dyn_cast<BasicBlock>(&Observed))
    Exits = Model.Flow.exitsOf(*Model.Flow.Loops.getLoopFor(Header));
  else if (isa<CmpInst, MinMaxIntrinsic, BinaryOperator, SwitchInst>(Observed))
    collectSources(Model, Observed, Sources);
  for (Block Exit : Exits)
    if (const Value *Condition = conditionOf(Exit))
      collectSources(Model, *Condition, Sources);
  collectLoopBounds(Model, Sources);
  return Sources;
}

std::optional<Launch> Steering::toward(const Requirement &Goal,
                                       const Launch &Base, bool MayReshape) {
  constexpr size_t MostArguments = 8;
  ValueSet Sources = sourcesOf(*Goal.Observed, Model);
  Steps += 16 * Sources.size();
  SmallVector<int64_t> Targets;
  if (const auto *Test = dyn_cast<Instruction>(Goal.Observed))
    for (const Value *Operand : Test->operand_values()) {
      const auto *Real = dyn_cast<ConstantFP>(Operand);
      const auto *Integer = dyn_cast<ConstantInt>(Operand);
      double Number =
          Integer ? Integer->getValue().signedRoundToDouble() : LargestValue;
      if (Real)
        Number = Real->getValue().convertToDouble();
      if (std::fabs(Number) < LargestValue)
        Targets.push_back(static_cast<int64_t>(Number));
    }
  SmallVector<size_t> Chosen;
  for (auto [Index, Next] : enumerate(Space.inputs()))
    if (Space.isFree(Index) && Sources.contains(Next.Passed))
      Chosen.push_back(Index);

  // Sizes in other dimensions, divisors and the like should stay as they are.
  std::optional<Launch> Found;
  for (size_t Index : ArrayRef(Chosen).take_front(MostArguments))
    if (!Found)
      Found = byArguments(Goal, Base, Index, Targets);
  if (!Found && Chosen.size() > 1)
    Found = byArguments(Goal, Base, Chosen, Targets);
  bool ReadsLocalId = false;
  for (const Value *Source : Sources) {
    Query Asks = queryOf(*Source);
    bool IsGlobal = is_contained(
        {Query::GlobalId, Query::GroupId, Query::GlobalSize, Query::NumGroups},
        Asks);
    ReadsLocalId |= Asks != Query::None && !IsGlobal;
    if (!Found && IsGlobal && Chosen.empty() && !Model.Kernel.Facts.GlobalSize)
      Found = byRange(Goal, Base,
                      std::min<uint64_t>(
                          dimensionOf(cast<CallBase>(*Source)).value_or(0), 2));
  }
  if (!Found && ReadsLocalId && MayReshape)
    Found = byGroup(Goal, Base);
  return Found;
}

/// Values for one quantity that may make a condition hold, given its parts.
static std::vector<int64_t> valuesNear(ArrayRef<int64_t> Parts, int64_t Own) {
  std::vector<int64_t> Values;
  for (int64_t Part : Parts) {
    if (Part < -LargestValue || Part > INT32_MAX)
      continue;
    append_values(Values, Part, Part + 1, Part - 1, 2 * Part, Part / 2);
    if (Part > 0 && Own > 0)
      append_values(Values, alignTo(Own, Part), Own / Part, Own * Part);
  }
  if (Own > 0)
    Values.push_back(static_cast<int64_t>(PowerOf2Ceil(Own)));
  // The nearest keeps most of what the launch was chosen for.
  stable_sort(Values, [&](int64_t Left, int64_t Right) {
    return std::pair(Left <= 0, std::abs(Left - Own)) <
           std::pair(Right <= 0, std::abs(Right - Own));
  });
  return Values;
}

Launch Steering::conforming(Launch Run) const {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  LaunchValues ValueOf(Model, Space.inputs(), Run);
  auto Set = [&](const Quantity &Named, int64_t Value) {
    std::optional<size_t> Index = ValueOf.inputOf(Named);
    if (Index && Space.isFree(*Index))
      Run.Inputs[*Index] = Value;
    else if (Value <= 0)
      return;
    else if (Named.Is == Quantity::Kind::SubGroupSize && !Facts.SubGroupSize)
      Run.SubGroupSize = Value;
    else if (Named.Is == Quantity::Kind::GlobalSize && !Facts.valueOf(Named))
      Run.Global[Named.Dimension] = alignTo(Value, Run.Local[Named.Dimension]);
    Run.Dimensions = dimensionsOf(Run.Global);
  };
  // Mending one may break another, so the side that gives way changes in turn.
  for (size_t Round = 0; Round < 4 * Facts.Assumptions.size(); ++Round) {
    const FactExpression *Broken = ValueOf.brokenAssumption();
    if (!Broken)
      break;
    std::vector<Quantity> Named = Broken->quantities();
    if (Named.empty())
      break;
    std::rotate(Named.begin(),
                Named.begin() +
                    static_cast<ptrdiff_t>(Round / 2 % Named.size()),
                Named.end());
    std::vector<int64_t> Parts = Broken->partialValues(ValueOf);
    Launch Before = Run;
    Launch Closest = Run;
    bool IsMet = false;
    for (const Quantity &Next : Named) {
      for (int64_t Value : valuesNear(Parts, ValueOf(Next).value_or(1))) {
        if (IsMet)
          break;
        Set(Next, Value);
        IsMet = Broken->evaluate(ValueOf).value_or(0) != 0;
        Closest = IsMet ? Run : Closest;
        Run = Before;
      }
    }
    Run = Closest;
  }
  return Run;
}

} // namespace clcheck
