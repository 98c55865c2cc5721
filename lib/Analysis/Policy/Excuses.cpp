#include "Analysis/Policy/Excuses.h"
#include "Analysis/Kernel/Sources.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static constexpr uint8_t Everything = 0xFF;

void ExcuseTerms::require(const Value &Observed, uint8_t Bits) {
  if (uint32_t Probe = Compiled.probeOf(Observed))
    if (uint8_t Done = Failing.Coverage[Probe] & Bits; Done || !Bits)
      All.push_back({&Observed, Probe, Done});
}

/// Adds the comparisons that a condition is made of, && and || included.
void ExcuseTerms::addTests(const Value &Condition, ValueSet &Tests) const {
  ValueSet Parts;
  Parts.insert(&Condition);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Parts[Next]);
    if (!Step || !isa<CmpInst, PHINode, CastInst, BinaryOperator>(Step))
      continue;
    const auto *Test = dyn_cast<CmpInst>(Step);
    if (Test)
      Tests.insert(Test);
    if (!Test || (Test->isEquality() && match(Test->getOperand(1), m_Zero())))
      Parts.insert_range(Step->operand_values());
    if (const auto *Phi = dyn_cast<PHINode>(Step);
        Phi && Phi->getType()->isIntegerTy(1))
      for (Block From : Phi->blocks())
        if (const Value *Earlier = conditionOf(From))
          Parts.insert(Earlier);
  }
}

static const Value *withoutOffset(const Value *Tested) {
  const Value *Inner = nullptr;
  while (match(Tested, m_ZExtOrSExt(m_Value(Inner))) ||
         match(Tested, m_Trunc(m_Value(Inner))) ||
         match(Tested, m_Add(m_Value(Inner), m_Constant())) ||
         match(Tested, m_Sub(m_Value(Inner), m_Constant())))
    Tested = Inner;
  return Tested;
}

/// "lid / 32" shows that groups of more than 32 are expected.
void ExcuseTerms::requireQuotients(const ValueSet &Parts) {
  for (const Value *Part : Parts)
    if (isa<BinaryOperator>(Part))
      require(*Part, WasTrue);
}

/// Whether such a limit takes effect is up to the data, and where it lies is up
/// to the caller.
static bool clampsDataToArgument(const KernelModel &Model,
                                 const CallBase &Limit) {
  return Model.Data.on(Limit) && any_of(Limit.args(), [&](const Value *Bound) {
           return !isa<Constant>(Bound) && !Model.Data.on(*Bound) &&
                  Model.Uniform.of(*Bound) == Spread::Launch;
         });
}

/// Only a guard on something that the index is computed from is required.
/// Generic code is full of other tests that never fail at the size it is built
/// for.
void ExcuseTerms::requireAccess(const Access &Made, uint8_t Breadth) {
  require(*Made.At, Breadth);

  ValueSet Index;
  for (const Value *Part : Made.addressParts())
    collectOperands(*Part, Index);
  if (Seen.Key.isRace() && Seen.Made != Seen.OtherMade)
    requireQuotients(Index);
  ValueSet Tests;
  for (Block Controller : Model.Flow.allControllersOf(Made.block()))
    addTests(*conditionOf(Controller), Tests);
  for (const Value *Part : Index) {
    if (isa<PHINode>(Part))
      for (const User *By : Part->users())
        if (isa<ICmpInst>(By))
          Tests.insert(By);
    if (const auto *Phi = dyn_cast<PHINode>(Part))
      for (Block From : Phi->blocks())
        for (Block Controller : Model.Flow.controllersOf(From))
          addTests(*conditionOf(Controller), Tests);
  }
  // A mode that picks another array does not exercise this one.
  ValueSet Choices;
  for (const Value *Part : Index)
    if (const auto *Phi = dyn_cast<PHINode>(Part);
        Phi && Phi->getType()->isPointerTy() && !Model.Flow.loopCarrying(*Phi))
      for (Block From : Phi->blocks())
        for (Block Controller : Model.Flow.controllersOf(From))
          if (Model.Flow.rejoinOf(Controller) == Phi->getParent() &&
              Made.Objects.size() > 1)
            Choices.insert(Controller->getTerminator());
  for (const Value *Branch : Choices)
    require(*Branch, Everything);

  for (const Value *Candidate : Tests) {
    const auto *Test = dyn_cast<ICmpInst>(Candidate);
    if (Test && Test->isRelational() &&
        any_of(Test->operands(), [&](const Value *Tested) {
          return Index.contains(withoutOffset(Tested));
        }))
      collectOperands(*Test, Index);
  }
  for (const Value *Part : Index)
    if ((isa<MinMaxIntrinsic>(Part) &&
         !clampsDataToArgument(Model, *cast<CallBase>(Part))) ||
        (isa<ICmpInst>(Part) && cast<ICmpInst>(Part)->isRelational()))
      require(*Part, Everything);
}

/// "if (x > 0) v = 1; use(v);" expects the test to fail. A chain of tests for
/// equality may well cover every value that callers pass, and a use under a
/// test of its own may go with the first by convention.
void ExcuseTerms::requireDefinitions(const Instruction &Unset,
                                     const Instruction &Effect) {
  // A vector stays partly unset while its other lanes are set.
  SmallVector<const User *> Users(Unset.users());
  while (!Users.empty()) {
    const User *By = Users.pop_back_val();
    if (isa<InsertElementInst>(By))
      append_range(Users, By->users());
    const auto *Phi = dyn_cast<PHINode>(By);
    if (!Phi || !Model.Flow.PostDominators.dominates(Effect.getParent(),
                                                     Phi->getParent()))
      continue;
    ValueSet Tests;
    for (Block From : Phi->blocks())
      for (Block Controller : Model.Flow.controllersOf(From))
        if (Model.Flow.rejoinOf(Controller) == Phi->getParent())
          addTests(*conditionOf(Controller), Tests);
    bool IsOnlyDefinition = Phi->getNumIncomingValues() == 2 &&
                            none_of(Phi->users(), IsaPred<PHINode>);
    for (const Value *Test : Tests)
      if (IsOnlyDefinition || !cast<CmpInst>(Test)->isEquality())
        require(*Test, Everything);
  }
}

void ExcuseTerms::addLimits(const Value &Condition, Spread Within,
                            bool NeedsGlobalId) {
  ValueSet Tests;
  addTests(Condition, Tests);
  for (const Value *Candidate : Tests) {
    const auto &Test = *cast<CmpInst>(Candidate);
    for (unsigned Limit : {0, 1}) {
      ValueSet Limiting;
      ValueSet Limited;
      collectOperands(*Test.getOperand(Limit), Limiting);
      collectOperands(*Test.getOperand(1 - Limit), Limited);
      auto IsGlobal = [](const Value *Part) {
        return is_contained({Query::GlobalId, Query::GroupId}, queryOf(*Part));
      };
      if (Model.Uniform.of(*Test.getOperand(1 - Limit)) <= Within ||
          (NeedsGlobalId && none_of(Limited, IsGlobal) &&
           none_of(Limiting, IsGlobal)))
        continue;
      for (const Value *Part : Limiting)
        if (isa<Argument>(Part) && !Limited.contains(Part))
          Limits.insert(Part);
    }
  }
}

/// How widely an access must run for it to count as exercised.
static uint8_t breadthFor(const KernelModel &Model, const Fault &Seen) {
  // A range may be as small as the array that it indexes.
  if (!Seen.Key.isRace())
    return Ran | RanWithinGroup;
  // One group may span a whole dimension, as when each row is reduced by one.
  uint8_t Breadth = Everything;
  if (Seen.Key.Kind == FaultKind::RaceBetweenGroups)
    for (const Instruction &Step : instructions(Model.Kernel.Body))
      if (queryOf(Step) == Query::LocalId)
        Breadth &= ~(RanAcrossX << std::min<uint64_t>(
                         dimensionOf(cast<CallBase>(Step)).value_or(0), 2));
  // Or one sub-group a whole group, which leaves one leader in it.
  if (Seen.Key.Kind == FaultKind::RaceBetweenGroups &&
      any_of(instructions(Model.Kernel.Body), [](const Instruction &Step) {
        return queryOf(Step) == Query::SubGroupId;
      }))
    Breadth &= ~RanWithinGroup;
  return Breadth;
}

ExcuseTerms::ExcuseTerms(const KernelModel &Model, const Code &Compiled,
                         const Trial &Failing, const Fault &Seen)
    : Model(Model), Compiled(Compiled), Failing(Failing), Seen(Seen) {
  const FaultKey &Key = Seen.Key;
  for (const Access *Made : {Seen.Made, Seen.OtherMade})
    if (Made)
      requireAccess(*Made, breadthFor(Model, Seen));
  // A race between passes may skip one, as after "if (i & 1) continue".
  uint8_t Repetition =
      Seen.PassOrder && Seen.LastBarrier ? Repeated | RepeatedAgain : Repeated;
  if (Key.isRace())
    for (const Instruction *Racing : {Key.At, Key.Other})
      for (const Loop *Around =
               Model.Flow.Loops.getLoopFor(Racing->getParent());
           Around; Around = Around->getParentLoop())
        require(*Around->getHeader(),
                Around->contains(Seen.LastBarrier ? Seen.LastBarrier : Racing)
                    ? Repetition
                    : uint8_t(Repeated));

  // Where a counter in a buffer starts is the caller's choice.
  ValueSet Address;
  if (Seen.Made)
    collectOperands(*Seen.Made->Pointer, Address);
  IsIndexedByLaunch = any_of(
      Address, [](const Value *Part) { return queryOf(*Part) != Query::None; });
  ValueSet Deciding = Address;
  for (const Access *Made : {Seen.Made, Seen.OtherMade})
    if (Made && Key.Kind == FaultKind::RaceBetweenGroups)
      for (Block Controller : Model.Flow.allControllersOf(Made->block()))
        collectSources(Model, *conditionOf(Controller), Deciding);
  bool IsCounted = any_of(Deciding, [&](const Value *Part) {
    return isa<AtomicRMWInst>(Part) && Model.Data.on(*Part);
  });
  std::optional<Spread> Influence = Model.Data.onRunning(Key.At->getParent());
  if (Key.Other)
    Influence =
        std::max(Influence, Model.Data.onRunning(Key.Other->getParent()));
  if (Key.Kind == FaultKind::UnsetRead || IsCounted ||
      (Key.isRace() && Influence && Influence <= Spread::Group))
    Data = DataRole::Callers;
  else if (Influence ||
           Model.Data.on(Seen.Made ? *Seen.Made->Pointer : *Key.At))
    Data = DataRole::Decisive;

  switch (Key.Kind) {
  case FaultKind::Divergence:
    require(*Key.At, Ran);
    require(*Key.Other, Everything);
    collectOperands(*Key.Other, Address);
    requireQuotients(Address);
    addLimits(*conditionOf(Key.Other->getParent()),
              toleratedBy(cast<CallBase>(*Key.At)), false);
    break;
  case FaultKind::UnequalArguments:
    require(*Key.At, Ran);
    collectOperands(*Key.At->getOperand(Seen.Argument), Limits);
    break;
  case FaultKind::UnfinishedCopy:
    require(*Key.At, Ran);
    // A path without the wait is a fault even if callers can avoid it.
    for (const CallBase *Call : Model.Memory.collectives())
      if (builtinOf(*Call).Kind == CallKind::WaitForCopies)
        for (Block Controller : Model.Flow.allControllersOf(Call->getParent()))
          require(*Controller->getTerminator(), Everything);
    break;
  case FaultKind::BadOperand:
  case FaultKind::ProductOverflow:
    require(*Key.At, Ran | RanWithinGroup);
    break;
  case FaultKind::UnsetRead:
    if (Seen.Effect)
      require(*Seen.Effect, 0);
    if (Seen.Effect && !Seen.Object)
      requireDefinitions(*Key.At, *Seen.Effect);
    if (Seen.Object)
      for (const Access *Made : Model.Memory.to(*Seen.Object))
        for (Block Controller : Model.Flow.allControllersOf(Made->block()))
          addLimits(*conditionOf(Controller), Spread::Group, true);
    break;
  default:
    break;
  }
}

const Requirement *ExcuseTerms::unmetBy(const Trial &Other) const {
  auto Unmet = find_if(All, [&](const Requirement &Next) {
    uint8_t Done = Other.Coverage[Next.Probe];
    // One of a pair may be the tail of a row, which one column alone runs.
    if (const auto *Step = dyn_cast<Instruction>(Next.Observed);
        Done && Seen.Key.isRace() && Step && Seen.Key.involves(*Step))
      for (const Instruction *Racing : {Seen.Key.At, Seen.Key.Other})
        Done |= Other.Coverage[Compiled.probeOf(*Racing)] &
                (RanAcrossX | RanAcrossY | RanAcrossZ);
    // A trial that was cut short may not have got to the other groups.
    uint8_t Wanted = Other.IsComplete || Next.Bits <= (WasFalse | WasTrue)
                         ? Next.Bits
                         : Next.Bits & (Ran | RanWithinGroup);
    return !Done || (Done & Wanted) != Wanted;
  });
  return Unmet == All.end() ? nullptr : &*Unmet;
}

const Requirement *ExcuseTerms::surelyUnmetBy(const Trial &Partial) const {
  if (!Partial.IsComplete || Partial.IsInconclusive ||
      !Partial.Undecided.empty())
    return nullptr;
  auto Unmet = find_if(All, [&](const Requirement &Next) {
    const auto *Header = dyn_cast<BasicBlock>(Next.Observed);
    Block Latch =
        Header ? Model.Flow.Loops.getLoopFor(Header)->getLoopLatch() : nullptr;
    return Latch && Model.Uniform.ofRunning(Latch) == Spread::Launch &&
           (Partial.Coverage[Next.Probe] & Next.Bits) != Next.Bits;
  });
  return Unmet == All.end() ? nullptr : &*Unmet;
}

/// Whether two faults are one problem, met under different circumstances.
static bool isSameProblem(const FaultKey &First, const FaultKey &Second) {
  if (First.isRace() && Second.isRace())
    return FaultKey{Second.Kind, First.At, First.Other} == Second;
  if (First.Kind == FaultKind::Divergence && Second.Kind == First.Kind)
    return First.At == Second.At || First.Other == Second.Other;
  return First == Second;
}

/// A race of equal values counts too: an argument of zero makes many equal.
static bool shows(const Trial &In, const FaultKey &Key) {
  return any_of(In.Faults, [&](const Fault &Seen) {
    return isSameProblem(Seen.Key, Key) && (Key.isRace() || !Seen.IsHarmless);
  });
}

static bool showsGapOf(const Trial &In, const Fault &Race) {
  return any_of(In.Faults,
                [&](const Fault &Seen) { return Seen.sharesGapWith(Race); });
}

void collectCauses(const KernelModel &Model, const Fault &Seen,
                   ValueSet &Into) {
  auto AddRun = [&](const Instruction &Step) {
    for (Block Controller : Model.Flow.allControllersOf(Step.getParent()))
      collectSources(Model, *conditionOf(Controller), Into);
    for (const Access &Made : Model.Memory.madeBy(Step))
      for (const Value *Part : Made.addressParts())
        collectSources(Model, *Part, Into);
  };
  for (const Instruction *Step : {Seen.Key.At, Seen.Key.Other, Seen.Effect}) {
    if (!Step)
      continue;
    AddRun(*Step);
    if (Model.Memory.madeBy(*Step).empty())
      collectSources(Model, *Step, Into);
  }
  for (const CallBase *Call : Model.Memory.collectives())
    AddRun(*Call);
  for (const Instruction *Assumed : Model.Flow.assumptions())
    collectSources(Model, *Assumed, Into);
  if (Seen.Object &&
      (Seen.Key.isRace() || Seen.Key.Kind == FaultKind::UnsetRead))
    for (const Access *Made : Model.Memory.to(*Seen.Object))
      AddRun(*Made->At);
  // Work-items may hand each other sizes and indices.
  SmallPtrSet<const MemoryObject *, 4> Followed;
  for (size_t Next = 0; Next < Into.size(); ++Next) {
    const auto *Load = dyn_cast<LoadInst>(Into[Next]);
    for (const Access &Read :
         Load ? Model.Memory.madeBy(*Load) : ArrayRef<Access>()) {
      AddRun(*Load);
      for (const MemoryObject *Object : Read.Objects)
        if (Object->isShared() && Followed.insert(Object).second)
          for (const Access *Made : Model.Memory.to(*Object))
            if (Made->storedValue()) {
              AddRun(*Made->At);
              collectSources(Model, *Made->storedValue(), Into);
            }
    }
  }
  collectLoopBounds(Model, Into);
}

bool recursIn(const Trial &Other, const Fault &Seen) {
  return shows(Other, Seen.Key) || showsGapOf(Other, Seen);
}

bool ExcuseTerms::isOverfull(const Launch &Other,
                             const FaultKey &Theirs) const {
  return Theirs.Kind == FaultKind::OutOfBounds && !shows(Failing, Theirs) &&
         Seen.Key.Kind != FaultKind::OutOfBounds &&
         Other.Local != Failing.Run.Local;
}

Objection ExcuseTerms::objectionToShape(const Trial &Other) const {
  const FaultKey &Key = Seen.Key;
  // Made-up indices may well point outside what is filled.
  auto IsPickedByData = [&](const Instruction *Read) {
    return Model.Data.on(*Model.Memory.madeBy(*Read).front().Pointer) ==
           Spread::Item;
  };
  // A trial that ran out of steps may not have got to its other arrays.
  auto IsFilledInFailing = [&](const Instruction *Read) {
    return !Failing.UnfilledReads.contains(Read) &&
           (Failing.IsComplete ||
            is_contained(Model.Memory.madeBy(*Read).front().Objects,
                         Seen.Object));
  };
  // A group too small in some dimension to fill a local array is no sensible
  // choice, unless the larger one is an odd size itself. And a read that finds
  // nothing written does not exercise a race.
  for (const Instruction *Read : Other.UnfilledReads)
    if (Key.Kind != FaultKind::UnsetRead && IsFilledInFailing(Read) &&
        !IsPickedByData(Read) &&
        ((!std::ranges::equal(Other.Run.Local, Failing.Run.Local,
                              std::greater_equal()) &&
          isPowerOf2_64(volume(Failing.Run.Local))) ||
         (Key.isRace() && is_contained({Key.At, Key.Other}, Read))))
      return Objection::GroupTooSmall;
  // The same if it fills the array only after it has read it.
  if (Key.isRace() && volume(Other.Run.Local) < volume(Failing.Run.Local) &&
      isPowerOf2_64(volume(Failing.Run.Local)) && Failing.EarlyReads.empty() &&
      !all_of(Other.EarlyReads, IsPickedByData))
    return Objection::GroupTooSmall;
  // Where no id is in the index, a range with no interior only hides the
  // overrun.
  constexpr uint64_t LeastWithInterior = 4;
  if (Key.Kind == FaultKind::OutOfBounds && !IsIndexedByLaunch &&
      any_of(seq(3U), [&](unsigned Dimension) {
        return Other.Run.Global[Dimension] <
               std::min(LeastWithInterior, Failing.Run.Global[Dimension]);
      }))
    return Objection::RangeTooSmall;
  if (Key.isRace() && Other.HasDiverged && !Failing.HasDiverged)
    return Objection::Diverges;
  for (const Fault &Theirs : Other.Faults) {
    if (Theirs.Key.Kind == FaultKind::OutOfBounds &&
        (Key.isRace() || Key.Kind == FaultKind::UnsetRead) &&
        Key.involves(*Theirs.Key.At) && !shows(Failing, Theirs.Key))
      return Objection::LosesAddress;
    // A race that has only moved to another phase is not avoided.
    if (Key.isRace() && Theirs.Key.Kind == Key.Kind &&
        Theirs.Object == Seen.Object && !showsGapOf(Failing, Theirs))
      return Objection::FailsToo;
  }
  return Objection::None;
}

Objection ExcuseTerms::objectionTo(const Trial &Other, bool IsSensible) const {
  if (!Other.IsAllowed)
    return Objection::BreaksFacts;
  // A race on the array takes the place of such a fault.
  if (shows(Other, Seen.Key) || (Seen.Key.Kind == FaultKind::UnsetRead &&
                                 Other.UnfilledReads.contains(Seen.Key.At)))
    return Objection::FailsToo;
  if (!leavesDataToCaller() && (Other.Run.Data != Failing.Run.Data ||
                                Other.Run.FreeTests != Failing.Run.FreeTests))
    return Objection::ChangesValues;
  if (!IsSensible && any_of(Other.Faults, [&](const Fault &Theirs) {
        return isOverfull(Other.Run, Theirs.Key);
      }))
    return Objection::GroupTooLarge;
  if (Other.IsComplete ||
      (!Other.IsAbandoned && Other.Progress > Seen.Progress))
    return objectionToWhatRan(Other);
  // An argument that makes one loop too long to follow is no sensible choice.
  bool IsAsLong =
      Other.isTooLong() || (Other.IsInconclusive && Failing.IsInconclusive);
  return IsAsLong && !Other.IsAbandoned &&
                 objectionToWhatRan(Other) == Objection::None
             ? Objection::Unfinished
             : Objection::EndsTooEarly;
}

Objection ExcuseTerms::objectionToWhatRan(const Trial &Other) const {
  if (any_of(std::array{Seen.Made, Seen.OtherMade}, [&](const Access *Made) {
        return Made && Other.Unlocated.test(Made->Id) &&
               !Failing.Unlocated.test(Made->Id);
      }))
    return Objection::LosesAddress;
  if (showsGapOf(Other, Seen))
    return unmetBy(Other) ? Objection::FailsToo : Objection::FailsNearby;
  if (Objection Raised = objectionToShape(Other); Raised != Objection::None)
    return Raised;
  return unmetBy(Other) ? Objection::ExercisesLess : Objection::None;
}

std::vector<Launch> ExcuseTerms::withOtherData(const Launch &Other) const {
  std::vector<Launch> Varied;
  if (Data == DataRole::Decisive) {
    for (DataPattern Pattern : AllPatterns) {
      Launch &Run = Varied.emplace_back(Other);
      // Sizes in memory are the caller's, so only divergence tries them all.
      if (Seen.Key.Kind <= FaultKind::UnequalArguments)
        Run.Data = Pattern;
      Run.DataSeed = 1 + static_cast<uint8_t>(Pattern);
    }
  }
  return Varied;
}

std::vector<Launch>
ExcuseTerms::withOtherLimits(const Launch &Other, ArrayRef<Input> Inputs,
                             function_ref<bool(size_t)> IsFree) const {
  std::vector<Launch> Varied;
  for (auto [Index, Chosen] : enumerate(Inputs)) {
    if (!IsFree(Index) || !Limits.contains(Chosen.Passed))
      continue;
    int64_t Own = Other.Inputs[Index];
    for (int64_t Value : {int64_t(1), int64_t(3), Failing.Run.Inputs[Index],
                          Own - 1, Own + 1}) {
      if (Value <= 0)
        continue;
      // Two limits that are equal may be so by convention.
      for (auto [Twin, Held] : enumerate(Varied.emplace_back(Other).Inputs))
        if (Twin == Index || (Seen.Key.Kind == FaultKind::UnsetRead &&
                              Held == Own && IsFree(Twin)))
          Held = Value;
    }
  }
  return Varied;
}

} // namespace clcheck
