#include "Analysis/Kernel/Uniformity.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

static bool raise(Spread &Known, Spread Found) {
  return std::exchange(Known, std::max(Known, Found)) < Found;
}

Spread toleratedBy(const CallBase &Collective) {
  return builtinOf(Collective).IsSubGroup ? Spread::SubGroup : Spread::Group;
}

Uniformity::Uniformity(const KernelDescription &Kernel, const ControlFlow &Flow,
                       const Accesses &Memory)
    : Kernel(Kernel), Flow(Flow), Memory(Memory),
      Contents(Memory.objects().size(),
               Memory.opaqueCalls().empty() ? Spread::Launch : Spread::Item) {
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Block Next : Flow.blocks()) {
      for (const Instruction &Step : *Next) {
        if (Step.isTerminator())
          continue;
        if (Spread Found = compute(Step); Found != Spread::Launch)
          Changed |= raise(Values[&Step], Found);
        if (Step.mayWriteToMemory())
          Changed |= spreadWrites(Step);
      }
      Changed |= spreadBranch(Next);
    }
  }
}

bool Uniformity::spreadBranch(Block Branching) {
  const Value *Condition = conditionOf(Branching);
  Spread Found = Condition ? of(*Condition) : Spread::Launch;
  if (!raise(Values[Branching->getTerminator()], Found))
    return false;
  // A loop that work-items leave at different times is in its own region, so
  // what it computes differs too.
  for (Block Member : Flow.regionOf(Branching)) {
    raise(Running[Member], Found);
    raise(Entering[Member], Found);
  }
  if (Block Rejoin = Flow.rejoinOf(Branching))
    raise(Entering[Rejoin], Found);
  return true;
}

bool Uniformity::spreadWrites(const Instruction &Step) {
  bool Changed = false;
  for (const Access &Made : Memory.madeBy(Step))
    if (Made.writes())
      for (const MemoryObject *Object : Made.Objects)
        Changed |= raise(Contents[Object->Id],
                         std::max(of(Step), ofRunning(Step.getParent())));
  return Changed;
}

Spread Uniformity::computeRead(const Access &Read, Spread Address) const {
  Spread Result = Read.IsResolved && !Read.isAtomic() ? Address : Spread::Item;
  for (const MemoryObject *Object : Read.Objects) {
    if (!Object->isShared())
      raise(Result, Contents[Object->Id]);
    // Memory that changes may be read at different times.
    if (Object->IsWritten || Object->Space == AddressSpace::Local)
      raise(Result,
            std::max(Object->isShared() ? Spread::Group : Spread::Launch,
                     ofRunning(Read.block())));
  }
  return Result;
}

Spread Uniformity::computeCall(const CallBase &Call, Spread Operands) const {
  Builtin Called = builtinOf(Call);
  switch (Called.Kind) {
  case CallKind::Opaque:
    return Spread::Item;
  case CallKind::Harmless:
  case CallKind::Exchange:
    if (isa<IntrinsicInst>(Call))
      return Operands;
    // All read one lane.
    if (Called.Name == "sub_group_shuffle" &&
        of(*Call.getArgOperand(1)) <= Spread::SubGroup &&
        ofRunning(Call.getParent()) <= Spread::SubGroup)
      return Spread::SubGroup;
    return Called.Name == "sub_group_ballot" ||
                   Called.Name == "sub_group_broadcast_first"
               ? std::max(Spread::SubGroup, ofRunning(Call.getParent()))
               : Spread::Item;
  case CallKind::Collective:
    return Called.Name.contains("_scan_") ? Spread::Item : toleratedBy(Call);
  case CallKind::WorkItemQuery:
    break;
  default:
    return Operands;
  }
  const std::optional<Extent> &Local = Kernel.Facts.LocalSize;
  std::optional<uint64_t> Dimension = dimensionOf(Call);
  bool IsSingle =
      Dimension && (*Dimension > 2 || (Local && (*Local)[*Dimension] == 1));
  switch (Called.Asks) {
  case Query::GlobalId:
  case Query::LocalId:
    return IsSingle ? Spread::Group : Spread::Item;
  case Query::GlobalLinearId:
  case Query::LocalLinearId:
    return Local && volume(*Local) == 1 ? Spread::Group : Spread::Item;
  case Query::SubGroupLocalId:
    return Spread::Item;
  case Query::SubGroupId:
  case Query::SubGroupSize:
    return Spread::SubGroup;
  case Query::GroupId:
  case Query::NumSubGroups:
    return std::max(Operands, Spread::Group);
  case Query::LocalSize:
    return std::max(Operands, Kernel.Facts.hasUniformGroups() ? Spread::Launch
                                                              : Spread::Group);
  default:
    return Operands;
  }
}

Spread Uniformity::compute(const Instruction &Step) const {
  Spread Result = Spread::Launch;
  for (const Value *Operand : Step.operand_values())
    if (isa<Instruction>(Operand))
      raise(Result, of(*Operand));
  if (const auto *Phi = dyn_cast<PHINode>(&Step))
    return Phi->hasConstantValue()
               ? Result
               : std::max(Result, Entering.lookup(Phi->getParent()));
  // An unset event holds no bits that could differ.
  if (isa<FreezeInst>(Step) ||
      (isUnsetValue(Step) && !Step.getType()->isTargetExtTy()) ||
      (Step.isAtomic() && !isa<StoreInst>(Step)))
    return Spread::Item;
  if (const auto *Call = dyn_cast<CallBase>(&Step))
    Result = computeCall(*Call, Result);
  if (Step.mayReadFromMemory())
    for (const Access &Made : Memory.madeBy(Step))
      if (!Made.writes() && !Made.IsCopy)
        Result = computeRead(Made, Result);
  return Result;
}

const Instruction *Uniformity::sourceOf(const Value &Computed,
                                        Spread Unit) const {
  ValueSet Trail;
  Trail.insert(&Computed);
  for (size_t Next = 0; Next < Trail.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Trail[Next]);
    if (!Step || of(*Step) <= Unit)
      continue;
    ArrayRef<Access> Made = Memory.madeBy(*Step);
    if (!Made.empty() && isa<LoadInst>(Step) && Made[0].Objects.size() == 1 &&
        !Made[0].Objects[0]->isShared()) {
      for (const Access *Other : Memory.to(*Made[0].Objects[0]))
        if (Other->writes())
          Trail.insert(Other->At);
    } else if (const auto *Call = dyn_cast<CallBase>(Step)) {
      if (builtinOf(*Call).Kind != CallKind::Pure && !isa<IntrinsicInst>(Call))
        return Step;
    } else if (!Made.empty() && !isa<StoreInst>(Step)) {
      return Step;
    }
    size_t Before = Trail.size();
    for (const Value *Operand : Step->operand_values())
      if (of(*Operand) > Unit)
        Trail.insert(Operand);
    if (Trail.size() > Before)
      continue;
    // Equal values chosen by a branch that differs.
    SmallVector<Block> Places = {Step->getParent()};
    if (const auto *Phi = dyn_cast<PHINode>(Step))
      append_range(Places, Phi->blocks());
    for (Block Place : Places)
      for (Block Controller : Flow.allControllersOf(Place))
        Trail.insert(conditionOf(Controller));
  }
  return nullptr;
}

} // namespace clcheck
