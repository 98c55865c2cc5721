#include "Offline/Reach.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace clcheck {

SetVector<const GlobalObject *> reachOf(const Function &Kernel) {
  SetVector<const GlobalObject *> Reached;
  SetVector<const Constant *> Seen;
  Seen.insert(&Kernel);
  auto AddOperands = [&](const User &Holder) {
    for (const Value *Operand : Holder.operand_values())
      if (const auto *Named = dyn_cast_or_null<Constant>(Operand))
        Seen.insert(Named);
  };
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    const Constant *Current = Seen[Next];
    if (const auto *Object = dyn_cast<GlobalObject>(Current))
      Reached.insert(Object);
    AddOperands(*Current);
    if (const auto *Body = dyn_cast<Function>(Current))
      for_each(instructions(*Body), AddOperands);
  }
  return Reached;
}

Resources measure(const Function &Kernel, const Machine &Target) {
  const DataLayout &Layout = Kernel.getDataLayout();
  Resources Needs{Kernel.getName().str(), 0, 0, 0};
  auto Add = [](int64_t &Total, uint64_t Size, Align Alignment) {
    Total = static_cast<int64_t>(alignTo(Total, Alignment) + Size);
  };
  for (const GlobalObject *Object : reachOf(Kernel)) {
    if (const auto *Body = dyn_cast<Function>(Object)) {
      for (const Instruction &Step : instructions(*Body))
        if (const auto *Slot = dyn_cast<AllocaInst>(&Step))
          Add(Needs.Private,
              Slot->getAllocationSize(Layout).value_or(TypeSize::getZero()),
              Slot->getAlign());
      continue;
    }
    unsigned Space = Object->getAddressSpace();
    if (Space == Machine::LocalSpace || Space == Target.constantSpace())
      Add(Space == Machine::LocalSpace ? Needs.Local : Needs.Constant,
          Layout.getTypeAllocSize(Object->getValueType()),
          Object->getPointerAlignment(Layout));
  }
  return Needs;
}

} // namespace clcheck
