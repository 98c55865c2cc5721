#include "Offline/NvidiaPrintf.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace clcheck {

static constexpr unsigned GlobalSpace = 1;

/// The specification allows only literals as a format or for %s.
static Value *asArgument(Value *Given, IRBuilder<> &Builder) {
  if (!Given->getType()->isPointerTy())
    return Given;
  if (auto *Literal = dyn_cast<GlobalVariable>(Given->stripPointerCasts());
      Literal && Literal->isConstant() && Literal->hasInitializer())
    Given = new GlobalVariable(*Literal->getParent(), Literal->getValueType(),
                               /*isConstant=*/true, GlobalValue::PrivateLinkage,
                               Literal->getInitializer(), "printed", nullptr,
                               GlobalValue::NotThreadLocal, GlobalSpace);
  return Builder.CreatePointerBitCastOrAddrSpaceCast(Given, Builder.getPtrTy());
}

void lowerPrintf(Module &Code) {
  Function *Printf = Code.getFunction("printf");
  if (!Printf || !Printf->isDeclaration())
    return;
  for (User *Use : make_early_inc_range(Printf->users())) {
    auto *Call = cast<CallInst>(Use);
    IRBuilder<> Builder(Call);
    SmallVector<Value *> Values;
    SmallVector<Type *> Types;
    for (Value *Given : drop_begin(Call->args()))
      Types.push_back(
          Values.emplace_back(asArgument(Given, Builder))->getType());
    StructType *Layout = StructType::get(Code.getContext(), Types);
    BasicBlock &Entry = Call->getFunction()->getEntryBlock();
    Value *Packed = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Layout);
    for (auto [Index, Next] : enumerate(Values))
      Builder.CreateStore(Next, Builder.CreateStructGEP(Layout, Packed, Index));
    Call->replaceAllUsesWith(Builder.CreateCall(
        Code.getOrInsertFunction("vprintf", Builder.getInt32Ty(),
                                 Builder.getPtrTy(), Builder.getPtrTy()),
        {asArgument(Call->getArgOperand(0), Builder), Packed}));
    Call->eraseFromParent();
  }
}

} // namespace clcheck
