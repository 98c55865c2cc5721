#include "Analysis/Witness/Demands.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static constexpr uint8_t Everything = 0xFF;

void Demands::demand(const Value &Observed, uint8_t Bits) {
  if (uint32_t Probe = Compiled.probeOf(Observed))
    if (uint8_t Seen = Witness.Coverage[Probe] & Bits; Seen || !Bits)
      All.push_back({Probe, Seen});
}

/// Adds the comparisons that a condition is made of, && and || included.
void Demands::addTests(const Value &Condition, ValueSet &Tests) const {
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

/// Only a guard on something that the index is computed from is demanded.
/// Generic code is full of other tests that never fail at the size it is built
/// for.
void Demands::demandAccess(const Access &Made, uint8_t Breadth) {
  demand(*Made.At, Breadth);

  ValueSet Index;
  for (const Value *Part : {Made.Pointer, Made.Count, Made.Coordinate})
    if (Part)
      collectOperands(*Part, Index);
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
    demand(*Branch, Everything);

  for (const Value *Candidate : Tests) {
    const auto *Test = dyn_cast<ICmpInst>(Candidate);
    if (Test && Test->isRelational() &&
        any_of(Test->operands(), [&](const Value *Tested) {
          return Index.contains(withoutOffset(Tested));
        }))
      collectOperands(*Test, Index);
  }
  for (const Value *Part : Index)
    if (isa<MinMaxIntrinsic>(Part) ||
        (isa<ICmpInst>(Part) && cast<ICmpInst>(Part)->isRelational()))
      demand(*Part, Everything);
}

/// "if (x > 0) v = 1; use(v);" expects the test to fail. A chain of tests for
/// equality may well cover every value that callers pass, and a use under a
/// test of its own may go with the first by convention.
void Demands::demandDefinitions(const Instruction &Unset,
                                const Instruction &Effect) {
  for (const User *By : Unset.users()) {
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
        demand(*Test, Everything);
  }
}

void Demands::addLimits(const Value &Condition, Spread Within,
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
  return Breadth;
}

Demands::Demands(const KernelModel &Model, const Code &Compiled,
                 const Trial &Witness, const Fault &Seen)
    : Model(Model), Compiled(Compiled), Witness(Witness) {
  const FaultKey &Key = Seen.Key;
  for (const Access *Made : {Seen.Made, Seen.OtherMade})
    if (Made)
      demandAccess(*Made, breadthFor(Model, Seen));
  // A race between passes may skip one, as after "if (i & 1) continue".
  uint8_t Repetition =
      Seen.PassOrder && Seen.LastBarrier ? Repeated | RepeatedAgain : Repeated;
  if (Key.isRace())
    for (const Instruction *Racing : {Key.At, Key.Other})
      for (const Loop *Around =
               Model.Flow.Loops.getLoopFor(Racing->getParent());
           Around; Around = Around->getParentLoop())
        demand(*Around->getHeader(),
               Around->contains(Seen.LastBarrier ? Seen.LastBarrier : Racing)
                   ? Repetition
                   : uint8_t(Repeated));

  // Where a counter in a buffer starts is the caller's choice.
  ValueSet Address;
  if (Seen.Made)
    collectOperands(*Seen.Made->Pointer, Address);
  bool IsCounted = any_of(Address, [&](const Value *Part) {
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
    demand(*Key.At, Ran);
    demand(*Key.Other, Everything);
    addLimits(*conditionOf(Key.Other->getParent()),
              toleratedBy(cast<CallBase>(*Key.At)), false);
    break;
  case FaultKind::UnequalArguments:
    demand(*Key.At, Ran);
    collectOperands(*Key.At->getOperand(Seen.Argument), Limits);
    break;
  case FaultKind::UnfinishedCopy:
    demand(*Key.At, Ran);
    // A path without the wait is a fault even if callers can avoid it.
    for (const CallBase *Call : Model.Memory.collectives())
      if (builtinOf(*Call).Kind == CallKind::WaitForCopies)
        for (Block Controller : Model.Flow.allControllersOf(Call->getParent()))
          demand(*Controller->getTerminator(), Everything);
    break;
  case FaultKind::BadOperand:
  case FaultKind::ProductOverflow:
    demand(*Key.At, Ran | RanWithinGroup);
    break;
  case FaultKind::UnsetRead:
    if (Seen.Effect)
      demand(*Seen.Effect, 0);
    if (Seen.Effect && !Seen.Object)
      demandDefinitions(*Key.At, *Seen.Effect);
    if (Seen.Object)
      for (const Access *Made : Model.Memory.to(*Seen.Object))
        for (Block Controller : Model.Flow.allControllersOf(Made->block()))
          addLimits(*conditionOf(Controller), Spread::Group, true);
    break;
  default:
    break;
  }
}

bool Demands::areMetBy(const Trial &Other) const {
  return all_of(All, [&](const Demand &Next) {
    uint8_t Seen = Other.Coverage[Next.Probe];
    // A trial that was cut short may not have got to the other groups.
    uint8_t Wanted = Other.IsComplete || Next.Bits <= (WasFalse | WasTrue)
                         ? Next.Bits
                         : Next.Bits & (Ran | RanWithinGroup);
    return Seen && (Seen & Wanted) == Wanted;
  });
}

static bool isSameAddress(const Value &First, const Value &Second) {
  const auto *Left = dyn_cast<GetElementPtrInst>(&First);
  const auto *Right = dyn_cast<GetElementPtrInst>(&Second);
  return &First == &Second ||
         (Left && Right && Left->getNumOperands() == Right->getNumOperands() &&
          equal(Left->operand_values(), Right->operand_values(),
                [](const Value *Mine, const Value *Theirs) {
                  return isSameAddress(*Mine, *Theirs);
                }));
}

/// A plain read that only prepares an atomic on the same place, as in a
/// compare-and-swap loop or "if (v < *p) atomic_min(p, v)", may be stale.
static bool preparesAtomic(const KernelModel &Model, const Access &Read) {
  if (Read.Does != Access::Kind::Read || Read.Objects.empty())
    return false;
  return any_of(Model.Memory.to(*Read.Objects[0]), [&](const Access *Atomic) {
    if (Atomic->Does != Access::Kind::AtomicWrite ||
        !isSameAddress(*Atomic->Pointer, *Read.Pointer))
      return false;
    ValueSet Parts;
    for (const Value *Operand : Atomic->At->operand_values())
      collectOperands(*Operand, Parts);
    for (Block Controller : Model.Flow.allControllersOf(Atomic->block()))
      collectOperands(*conditionOf(Controller), Parts);
    return Parts.contains(Read.At);
  });
}

static bool hasDataAddress(const KernelModel &Model, const Access &Made) {
  return any_of(
      std::array{Made.Pointer, Made.Coordinate, Made.Count, Made.Stride},
      [&](const Value *Part) { return Part && Model.Data.on(*Part); });
}

/// A count or a sum, as in "if (hit) ++*count", is there for many to add to.
static bool isUpdate(const Access &Write, const Access &Read) {
  ValueSet Parts;
  if (Write.storedValue() && isSameAddress(*Write.Pointer, *Read.Pointer))
    collectOperands(*Write.storedValue(), Parts);
  return Parts.contains(Read.At);
}

static bool isKernelsRace(const KernelModel &Model, const Fault &Seen) {
  const Access &Later = *Seen.Made;
  const Access &Earlier = *Seen.OtherMade;
  const DataInfluence &Data = Model.Data;
  // Whatever data picks in a shared table meets the work-item that fills it.
  // Elsewhere the caller's indices may keep work-items apart.
  unsigned Scattered =
      hasDataAddress(Model, Later) + hasDataAddress(Model, Earlier);
  if (Scattered > (Seen.Object->Space == AddressSpace::Local))
    return false;
  // The data may let only one work-item in, or only those that are apart.
  Spread Apart = Seen.Key.Kind == FaultKind::RaceInGroup ? Spread::SubGroup
                                                         : Spread::Group;
  if (Data.onRunning(Later.block()) >= Apart &&
      Data.onRunning(Earlier.block()) >= Apart && !isUpdate(Later, Earlier) &&
      !isUpdate(Earlier, Later))
    return false;
  return !Data.followsHandshake(Later.block(), Seen.Object->Space) &&
         !Data.followsHandshake(Earlier.block(), Seen.Object->Space) &&
         !preparesAtomic(Model, Later) && !preparesAtomic(Model, Earlier);
}

/// For an access that it switches off, an application passes any buffer. A
/// recording has that buffer, and not the switch.
static bool mayBeStandIn(const KernelModel &Model, const Fault &Seen) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  bool RestsOnBuffers = Seen.Key.isRace()
                            ? !Facts.Overlaps.empty()
                            : Seen.Key.Kind == FaultKind::OutOfBounds &&
                                  (!Seen.Object || !Seen.Object->Declared ||
                                   Seen.Object->StatedLength);
  return Facts.IsRecorded && RestsOnBuffers &&
         any_of(std::array{Seen.Key.At, Seen.Key.Other},
                [&](const Instruction *Step) {
                  return Step && Model.Data.isSwitchedByData(Step->getParent());
                });
}

bool isKernelsFault(const KernelModel &Model, const Fault &Seen) {
  if (mayBeStandIn(Model, Seen))
    return false;
  if (Seen.Key.isRace())
    return isKernelsRace(Model, Seen);
  // The caller's indices may pick only elements that are set.
  if (Seen.Key.Kind == FaultKind::UnsetRead && Seen.Object)
    return none_of(Model.Memory.to(*Seen.Object),
                   [&](const Access *Made) {
                     return (Made == Seen.Made || Made->writes()) &&
                            hasDataAddress(Model, *Made);
                   }) ||
           none_of(Model.Memory.to(*Seen.Object), [](const Access *Made) {
             return Made->Does == Access::Kind::Write ||
                    isa<StoreInst>(Made->At);
           });
  return true;
}

} // namespace clcheck
