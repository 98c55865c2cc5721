#include "Analysis/Witness/Suspects.h"
#include "Analysis/Kernel/NeverSet.h"
#include "Analysis/Policy/CallersData.h"
#include "Analysis/Policy/CallersOperands.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

bool isConvergent(const KernelModel &Model, const CallBase &Collective) {
  Spread Tolerated = toleratedBy(Collective);
  return Model.Uniform.ofRunning(Collective.getParent()) <= Tolerated &&
         all_of(sharedArguments(Collective), [&](unsigned Index) {
           return Model.Uniform.of(*Collective.getArgOperand(Index)) <=
                  Tolerated;
         });
}

static bool subtracts(const Value &Pointer) {
  ValueSet Parts;
  collectOperands(Pointer, Parts);
  return any_of(Parts, [](const Value *Part) {
    const auto *Step = dyn_cast<Instruction>(Part);
    return Step && !isa<CmpInst>(Step) &&
           (Step->getOpcode() == Instruction::Sub ||
            any_of(Step->operand_values(), [](const Value *Operand) {
              return match(Operand, m_Negative());
            }));
  });
}

bool mayLeaveArray(const KernelModel &Model, const Access &Made) {
  if (Made.Coordinate || !Made.IsResolved)
    return false;
  if (any_of(Made.Objects, std::mem_fn(&MemoryObject::hasLength)))
    return !Model.Bounds.isInBounds(Made);
  return subtracts(*Made.Pointer) || !Model.Bounds.hasValidSubscripts(Made);
}

StringRef whyRaceFree(const KernelModel &Model, const MemoryObject &Object) {
  if (!Object.IsWritten)
    return "nothing writes it";
  if (all_of(Model.Memory.to(Object), [&](const Access *Made) {
        return Made->Scope >= Object.sharedWithin();
      }))
    return "all accesses are atomic";
  return "";
}

static bool mayBeReadUnset(const KernelModel &Model,
                           const MemoryObject &Object) {
  ArrayRef<const Access *> All = Model.Memory.to(Object);
  if (Object.HoldsInput || !Object.Declared ||
      Object.Is == MemoryObject::Kind::Table || All.empty())
    return false;
  // An initialiser fills the whole array at once.
  const Access &First = *All.front();
  if (!Object.isShared() && First.writes() && First.Size == Object.Size &&
      all_of(All, [&](const Access *Made) {
        return Model.Flow.Dominators.dominates(First.block(), Made->block());
      }))
    return false;
  return any_of(All, [](const Access *Made) {
    return Made->Does != Access::Kind::Write && !isa<CallBase>(Made->At);
  });
}

SmallVector<Part, 3> partsWith(FaultKind Kind) {
  switch (Kind) {
  case FaultKind::Divergence:
  case FaultKind::UnequalArguments:
  case FaultKind::UnfinishedCopy:
    return {Part::Groups};
  case FaultKind::RaceInGroup:
  case FaultKind::RaceBetweenGroups:
    return {Part::Groups, Part::Buffers};
  case FaultKind::UnsetRead:
    return {Part::Groups, Part::Private};
  case FaultKind::OutOfBounds:
    return {Part::Groups, Part::Buffers, Part::Private};
  case FaultKind::Misaligned:
  case FaultKind::BadOperand:
  case FaultKind::ProductOverflow:
    return {Part::Operands};
  }
  llvm_unreachable("unknown kind of fault");
}

Part partOf(const MemoryObject &Object) {
  if (Object.Space == AddressSpace::Local)
    return Part::Groups;
  return Object.isShared() && Object.Is != MemoryObject::Kind::Table
             ? Part::Buffers
             : Part::Private;
}

Part partOf(const Access &Made) {
  Part First = Part::Private;
  for (const MemoryObject *Object : Made.Objects)
    First = std::min(First, partOf(*Object));
  return First;
}

Watch findSuspects(const KernelModel &Model, Part Wanted) {
  const Accesses &Memory = Model.Memory;
  Watch Suspects(Memory);
  Suspects.SpansGroups = Wanted == Part::Buffers || Wanted == Part::Operands;
  if (Wanted == Part::Operands) {
    Suspects.Limits = operandsToCheck(Model);
    return Suspects;
  }
  for (const Access &Made : Memory.all()) {
    if (partOf(Made) == Wanted && mayLeaveArray(Model, Made))
      Suspects.Bounds[Made.Id] = kernelsBounds(Model, Made);
    Suspects.Copies |= Made.IsCopy && Wanted == Part::Groups;
  }
  for (const CallBase *Call : Memory.collectives())
    if (Wanted == Part::Groups && !isConvergent(Model, *Call))
      Suspects.Collectives.push_back(Call);
  for (const MemoryObject &Object : Memory.objects()) {
    if (partOf(Object) != Wanted)
      continue;
    Suspects.Races[Object.Id] =
        Object.isShared() && whyRaceFree(Model, Object).empty();
    Suspects.UnsetReads[Object.Id] = mayBeReadUnset(Model, Object);
  }
  Suspects.TracksValues = Wanted == Part::Private && mayUseUnsetVariable(Model);
  return Suspects;
}

} // namespace clcheck
