#include "Frontend/IR/ExposeFields.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

/// The loads, copies and other uses of Base and of pointers into it.
static SmallVector<Use *> finalUses(Value &Base) {
  SmallVector<Use *> Final;
  SmallVector<Value *> Pointers = {&Base};
  while (!Pointers.empty())
    for (Use &Next : Pointers.pop_back_val()->uses())
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(Next.getUser()))
        Pointers.push_back(Next.getUser());
      else
        Final.push_back(&Next);
  return Final;
}

static bool onlyReads(const Use &Made) {
  const auto *Copy = dyn_cast<MemTransferInst>(Made.getUser());
  return isa<LoadInst>(Made.getUser()) ||
         (Copy && &Made == &Copy->getRawSourceUse());
}

/// Each helper that takes the struct by value gets a copy of it. Replaces one
/// that is never changed by the original. False if there is none.
static bool forwardCopy(Argument &Passed) {
  for (User *By : Passed.users()) {
    auto *Copy = dyn_cast<MemTransferInst>(By);
    auto *Slot = Copy ? dyn_cast<AllocaInst>(Copy->getRawDest()) : nullptr;
    if (!Slot || Slot->getType() != Passed.getType() ||
        Slot->getAllocatedType() != Passed.getParamByValType() ||
        !all_of(finalUses(*Slot), [&](const Use *Made) {
          return Made->getUser() == Copy || onlyReads(*Made);
        }))
      continue;
    Copy->eraseFromParent();
    Slot->replaceAllUsesWith(&Passed);
    Slot->eraseFromParent();
    return true;
  }
  return false;
}

static void useArguments(Argument &Passed, ArrayRef<Variable> Fields,
                         Argument *Values) {
  const DataLayout &Layout = Passed.getParent()->getDataLayout();
  bool IsReadOnly = all_of(make_pointee_range(finalUses(Passed)), onlyReads);
  while (IsReadOnly && forwardCopy(Passed))
    continue;
  // Whatever is not a plain load of a field must find the same values.
  bool NeedsMemory = !IsReadOnly;
  for (Use *Made : IsReadOnly ? finalUses(Passed) : SmallVector<Use *>()) {
    auto *Load = dyn_cast<LoadInst>(Made->getUser());
    APInt Offset(64, 0);
    bool IsFixed = Made->get()->stripAndAccumulateConstantOffsets(
                       Layout, Offset, /*AllowNonInbounds=*/true) == &Passed;
    const Variable *Field = find_if(
        Fields, [&](const Variable &Next) { return Offset == *Next.Offset; });
    if (Load && IsFixed && Field != Fields.end() &&
        Load->getType() == Values[Field - Fields.begin()].getType()) {
      Load->replaceAllUsesWith(&Values[Field - Fields.begin()]);
      Load->eraseFromParent();
    } else {
      NeedsMemory |= !Load || !Load->getType()->isFPOrFPVectorTy();
    }
  }
  if (!NeedsMemory)
    return;
  BasicBlock &Entry = Passed.getParent()->getEntryBlock();
  IRBuilder<> Build(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  for (auto [Index, Field] : enumerate(Fields))
    Build.CreateAlignedStore(
        &Values[Index],
        Build.CreatePtrAdd(&Passed, Build.getInt64(*Field.Offset)), Align());
}

Function &exposeFields(Function &Kernel, std::vector<Variable> &Parameters) {
  assert(Parameters.size() == Kernel.arg_size() && "exposed twice");
  std::vector<Variable> Fields;
  for (auto [Passed, Declared] : zip(Kernel.args(), Parameters))
    if (Passed.hasByValAttr())
      append_range(Fields, Declared.Fields);
  if (Fields.empty())
    return Kernel;
  SmallVector<Type *> Types(Kernel.getFunctionType()->params());
  for (const Variable &Field : Fields)
    Types.push_back(
        Type::getIntNTy(Kernel.getContext(), 8 * Field.ElementSize));
  Function &Wider = *Function::Create(
      FunctionType::get(Kernel.getReturnType(), Types, /*isVarArg=*/false),
      Kernel.getLinkage(), "", Kernel.getParent());
  Wider.copyAttributesFrom(&Kernel);
  Wider.takeName(&Kernel);
  Wider.splice(Wider.begin(), &Kernel);

  Argument *Next = Wider.getArg(Kernel.arg_size());
  for (auto [Old, New, Declared] :
       zip(Kernel.args(), Wider.args(), Parameters)) {
    Old.replaceAllUsesWith(&New);
    if (!New.hasByValAttr() || Declared.Fields.empty())
      continue;
    useArguments(New, Declared.Fields, Next);
    Next += Declared.Fields.size();
  }
  append_range(Parameters, Fields);
  return Wider;
}

} // namespace clcheck
