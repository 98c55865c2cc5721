#include "Offline/Bitcode.h"
#include "Offline/Machine.h"
#include "Offline/NvidiaImages.h"
#include "Offline/NvidiaPrintf.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace clcheck {

static Value *forEachLane(IRBuilder<> &Builder, Intrinsic::ID Scalar,
                          Value *Input) {
  auto *Vector = dyn_cast<FixedVectorType>(Input->getType());
  if (!Vector)
    return Builder.CreateIntrinsic(Input->getType(), Scalar, {Input});
  Value *Result = PoisonValue::get(Vector);
  for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane)
    Result = Builder.CreateInsertElement(
        Result,
        forEachLane(Builder, Scalar, Builder.CreateExtractElement(Input, Lane)),
        Lane);
  return Result;
}

/// libclc's native_* functions use intrinsics that the back end cannot select.
/// Null for any other call.
static Value *approximate(IntrinsicInst &Call) {
  IRBuilder<> Builder(&Call);
  auto Scale = [&](Value *Input, double Factor) {
    return Builder.CreateFMul(Input, ConstantFP::get(Call.getType(), Factor));
  };
  auto Log2 = [&] {
    return forEachLane(Builder, Intrinsic::nvvm_lg2_approx_f,
                       Call.getArgOperand(0));
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::log2:
    return Log2();
  case Intrinsic::log:
    return Scale(Log2(), numbers::ln2);
  case Intrinsic::log10:
    return Scale(Log2(), numbers::ln2 / numbers::ln10);
  case Intrinsic::exp:
    return Builder.CreateUnaryIntrinsic(
        Intrinsic::exp2, Scale(Call.getArgOperand(0), numbers::log2e));
  default:
    return nullptr;
  }
}

static void stateGroupSize(Function &Kernel) {
  const MDNode *Required = Kernel.getMetadata("reqd_work_group_size");
  if (!Required)
    return;
  std::vector<std::string> Sizes;
  for (const MDOperand &Size : Required->operands())
    Sizes.push_back(
        utostr(mdconst::extract<ConstantInt>(Size)->getZExtValue()));
  Kernel.addFnAttr("nvvm.reqntid", join(Sizes, ","));
}

namespace {

class Nvidia final : public Machine {
public:
  std::vector<StringRef> libraries() const override {
    return {nvidiaBuiltins(), nvidiaLibclc(), nvidiaBuiltins()};
  }
  bool leavesToDriver(StringRef Symbol) const override {
    return Symbol == "vprintf" || Symbol == SamplerInitializer;
  }
  std::vector<StringRef> pipelines(bool Optimizes) const override {
    return {Optimizes ? "default<O3>"
                      : "always-inline,function(sroa),globaldce"};
  }
  bool hasObjects() const override { return false; }

  void prepare(Module &Code) const override {
    lowerPrintf(Code);
    inlineImageUses(Code);
  }
  void conclude(Module &Code) const override { nameImages(Code); }
  Expected<std::string> finish(std::string Ptx) const override {
    return withOpaqueParameters(Ptx);
  }

  void adapt(Module &Code) const override {
    for (Function &Next : Code) {
      stateGroupSize(Next);
      for (Instruction &Step : make_early_inc_range(instructions(Next))) {
        auto *Call = dyn_cast<IntrinsicInst>(&Step);
        if (!Call || !Call->getType()->getScalarType()->isFloatTy())
          continue;
        if (Value *Replacement = approximate(*Call)) {
          Call->replaceAllUsesWith(Replacement);
          Call->eraseFromParent();
        }
      }
    }
  }
};

} // namespace

std::unique_ptr<Machine> createNvidia() { return std::make_unique<Nvidia>(); }

} // namespace clcheck
