#include "Analysis/Kernel/Sources.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

/// A private variable stands for all that is stored in it.
static void forEachSource(const KernelModel &Model, const Value &Computed,
                          function_ref<void(const Value *)> Visit) {
  const auto *Step = dyn_cast<Instruction>(&Computed);
  if (!Step)
    return;
  if (const MemoryObject *Object = Model.Memory.objectAt(Computed))
    for (const Access *Made : Model.Memory.to(*Object))
      if (const Value *Stored = Made->storedValue())
        Visit(Stored);
  if (const auto *Phi = dyn_cast<PHINode>(Step);
      Phi && !Model.Flow.loopCarrying(*Phi))
    for (Block From : Phi->blocks())
      for (Block Controller : Model.Flow.controllersOf(From))
        if (Model.Flow.rejoinOf(Controller) == Phi->getParent())
          Visit(conditionOf(Controller));
  if (isa<LoadInst>(Step) || Step->isAtomic()) {
    for (const Access &Made : Model.Memory.madeBy(*Step))
      for (const MemoryObject *Object : Made.Objects)
        if (!Object->isShared() && isa_and_nonnull<AllocaInst>(Object->Base))
          Visit(Object->Base);
    return;
  }
  // The address of a variable does not depend on what it holds.
  for (const Value *Operand : Step->operand_values())
    if (isa<Instruction, Argument>(Operand) && !isa<AllocaInst>(Operand))
      Visit(Operand);
}

void collectSources(const KernelModel &Model, const Value &Root, ValueSet &Into,
                    const Loop *Within) {
  size_t Next = Into.size();
  for (Into.insert(&Root); Next < Into.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Into[Next]);
    // A variable lies outside the loop, and may be stored to inside it.
    if (Step && (!Within || isa<AllocaInst>(Step) || Within->contains(Step)))
      forEachSource(Model, *Step,
                    [&](const Value *Source) { Into.insert(Source); });
  }
}

void collectLoopBounds(const KernelModel &Model, ValueSet &Into) {
  SmallPtrSet<const Loop *, 8> Seen;
  for (size_t Next = 0; Next < Into.size(); ++Next) {
    const auto *Phi = dyn_cast<PHINode>(Into[Next]);
    const Loop *Carrier = Phi ? Model.Flow.loopCarrying(*Phi) : nullptr;
    if (!Carrier || !Seen.insert(Carrier).second)
      continue;
    for (Block Exit : Model.Flow.exitsOf(*Carrier))
      if (const Value *Condition = conditionOf(Exit))
        collectSources(Model, *Condition, Into);
  }
}

ValueSet termsOf(const Value &Address) {
  ValueSet Parts, Terms;
  Parts.insert(&Address);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Parts[Next]);
    if (Step &&
        (isa<GetElementPtrInst, CastInst>(Step) ||
         is_contained({Instruction::Add, Instruction::Mul, Instruction::Shl},
                      Step->getOpcode())))
      Parts.insert_range(Step->operand_values());
    else
      Terms.insert(Parts[Next]);
  }
  return Terms;
}

Dependents::Dependents(const KernelModel &Model) {
  const Function &Body = Model.Kernel.Body;
  Numbers.reserve(Body.getInstructionCount() + Body.arg_size());
  auto NumberOf = [&](const Value *Member) {
    auto [Entry, IsNew] = Numbers.try_emplace(Member, Direct.size());
    if (IsNew)
      Direct.emplace_back();
    return Entry->second;
  };
  for (const Argument &Passed : Body.args())
    NumberOf(&Passed);
  for (const Instruction &Step : instructions(Body)) {
    unsigned Own = NumberOf(&Step);
    forEachSource(Model, Step, [&](const Value *Source) {
      unsigned Earlier = NumberOf(Source);
      Direct[Earlier].push_back(Own);
    });
  }
}

Dependents::Set Dependents::of(ArrayRef<const Value *> Roots) const {
  Set Found;
  Found.Owner = this;
  Found.Members.resize(Direct.size());
  std::vector<unsigned> Pending;
  for (const Value *Root : Roots)
    Pending.push_back(Numbers.at(Root));
  while (!Pending.empty()) {
    unsigned Next = Pending.back();
    Pending.pop_back();
    if (!Found.Members[Next])
      append_range(Pending, Direct[Next]);
    Found.Members.set(Next);
  }
  return Found;
}

} // namespace clcheck
