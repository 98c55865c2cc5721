#include "Analysis/Simulation/Slice.h"

using namespace llvm;

namespace clcheck {

void Slice::needValue(const Value *Computed) {
  if (isa_and_nonnull<Instruction, Argument>(Computed))
    Pending.push_back(Computed);
}

void Slice::needBlock(Block Member) {
  if (Blocks.insert(Member).second)
    for (Block Controller : Model.Flow.controllersOf(Member))
      needValue(Controller->getTerminator());
}

/// An access is run for its address alone until its data is asked for.
void Slice::needRun(const Instruction &Step) {
  if (Run.try_emplace(&Step, false).second)
    needToReach(Step);
}

void Slice::needToReach(const Instruction &Step) {
  needBlock(Step.getParent());
  for (const Access &Made : Model.Memory.madeBy(Step))
    for (const Value *Part : Made.addressParts())
      needValue(Part);
  if (const auto *Call = dyn_cast<CallBase>(&Step))
    for (unsigned Index : sharedArguments(*Call))
      needValue(Call->getArgOperand(Index));
}

void Slice::needContents(const MemoryObject &Object) {
  if (Contents.test(Object.Id))
    return;
  Contents.set(Object.Id);
  ReadsInput |= Object.HoldsInput;
  for (const Access *Made : Model.Memory.to(Object))
    if (Made->writes())
      needValue(Made->At);
}

void Slice::expand(const Instruction &Step) {
  auto [Entry, IsNew] = Run.try_emplace(&Step, false);
  if (std::exchange(Entry->second, true))
    return;
  if (IsNew)
    needToReach(Step);
  for (const Value *Operand : Step.operand_values())
    needValue(Operand);
  if (const auto *Phi = dyn_cast<PHINode>(&Step)) {
    for (Block From : Phi->blocks()) {
      needBlock(From);
      if (conditionOf(From))
        needValue(From->getTerminator());
    }
  }
  if (const auto *Call = dyn_cast<CallBase>(&Step)) {
    CallKind Kind = builtinOf(*Call).Kind;
    ReadsInput |= Kind == CallKind::ImageRead;
  }
  for (const Access &Made : Model.Memory.madeBy(Step))
    if (Made.Does != Access::Kind::Write)
      for (const MemoryObject *Object : Made.Objects)
        needContents(*Object);
}

void Slice::addRoots(const Watch &Watched) {
  Handshakes = Watched.Races.any() && Model.Data.awaitsAtomic();
  ValueSet Indices;
  for (const Access &Made : Model.Memory.all()) {
    bool IsObserved = any_of(Made.Objects, [&](const MemoryObject *Object) {
      return Watched.Races.test(Object->Id) ||
             Watched.UnsetReads.test(Object->Id) ||
             (Watched.Copies &&
              any_of(Model.Memory.to(*Object),
                     [](const Access *To) { return To->IsCopy; }));
    });
    if (IsObserved || Watched.Bounds[Made.Id] ||
        (Made.isAtomic() && Handshakes))
      needRun(*Made.At);
    if (Watched.Bounds[Made.Id])
      collectOperands(*Made.Pointer, Indices);
    if (Watched.TracksValues && (IsObserved || Made.writes()))
      needValue(Made.At);
  }
  // The kernel's other tests of a counter show which values it expects.
  for (const Value *Counter : make_filter_range(Indices, IsaPred<PHINode>))
    for (const User *By : Counter->users())
      needValue(dyn_cast<ICmpInst>(By));
  for (const Instruction *Limited : Watched.Limits) {
    needRun(*Limited);
    if (Model.Memory.madeBy(*Limited).empty())
      needValue(isa<CallBase>(Limited) ? Limited->getOperand(0) : Limited);
  }
  for (const CallBase *Call : Watched.Collectives)
    needRun(*Call);
  // Such a call may change memory, and hold a barrier.
  for (const CallBase *Call : Model.Memory.opaqueCalls())
    needRun(*Call);
  for (const Instruction *Assumed : Model.Flow.assumptions())
    needValue(Assumed);
}

Slice::Slice(const KernelModel &Model, const Watch &Watched)
    : Model(Model), Contents(Model.Memory.objects().size()) {
  auto Close = [&] {
    while (!Pending.empty()) {
      const Value *Next = Pending.back();
      Pending.pop_back();
      if (const auto *Step = dyn_cast<Instruction>(Next))
        expand(*Step);
      else
        Run.try_emplace(Next, false);
    }
  };
  addRoots(Watched);
  Close();

  // Without these, work-items do not see each other and can run one by one.
  bool Cooperates =
      !Watched.Collectives.empty() || Watched.Copies ||
      any_of(Model.Memory.objects(), [&](const MemoryObject &Object) {
        return Object.isShared() && Object.IsWritten &&
               (needsContents(Object) || Watched.Races.test(Object.Id) ||
                Watched.UnsetReads.test(Object.Id));
      });
  if (!Cooperates)
    return;
  for (const CallBase *Call : Model.Memory.collectives()) {
    needRun(*Call);
    if (Watched.Copies && builtinOf(*Call).Kind == CallKind::WaitForCopies)
      needValue(Call);
    if (Watched.Copies && builtinOf(*Call).Kind == CallKind::AsyncCopy)
      needValue(Call->getArgOperand(Call->arg_size() - 1));
  }
  Close();
}

} // namespace clcheck
