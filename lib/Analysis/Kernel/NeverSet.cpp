#include "Analysis/Kernel/NeverSet.h"
#include "Frontend/IR/Flatten.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

/// A mask or a choice may throw the garbage away.
static bool passesOn(const User &Step) {
  return isa<CastInst, CmpInst, GetElementPtrInst>(Step) ||
         (isa<BinaryOperator>(Step) &&
          cast<Instruction>(Step).getOpcode() != Instruction::And);
}

static bool takesEffect(const KernelModel &Model, const Instruction &Start) {
  ValueSet Derived;
  Derived.insert(&Start);
  for (size_t Next = 0; Next < Derived.size(); ++Next) {
    if (isa<BranchInst, SwitchInst>(Derived[Next]))
      return true;
    // What is computed on one path alone is computed to be used.
    if (!passesOn(*cast<User>(Derived[Next])) &&
        !(Next && isa<PHINode>(Derived[Next])))
      continue;
    for (const User *By : Derived[Next]->users()) {
      if (any_of(Model.Memory.madeBy(*cast<Instruction>(By)),
                 [&](const Access &Made) {
                   return Made.Pointer == Derived[Next] ||
                          (Made.storedValue() == Derived[Next] &&
                           Made.IsResolved &&
                           Made.Objects.front()->Space == AddressSpace::Global);
                 }))
        return true;
      Derived.insert(By);
    }
  }
  return false;
}

std::vector<NeverSet> findNeverSet(const KernelModel &Model) {
  std::vector<NeverSet> Found;
  SmallPtrSet<const Value *, 4> Seen;
  for (Block Member : Model.Flow.blocks())
    for (const Instruction &Step : *Member)
      for (const Value *Operand : Step.operand_values())
        if (const auto *Unset = dyn_cast<Instruction>(Operand);
            Unset && isUnsetValue(*Unset) && !Unset->getType()->isVectorTy() &&
            !Seen.contains(Unset) && takesEffect(Model, Step)) {
          Seen.insert(Unset);
          Found.push_back({Unset, &Step});
        }
  return Found;
}

} // namespace clcheck
