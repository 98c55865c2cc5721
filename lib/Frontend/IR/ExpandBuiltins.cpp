#include "Frontend/IR/ExpandBuiltins.h"
#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/ExpandAtomics.h"
#include "Frontend/IR/LoweredProgram.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Each expand function returns null, having added nothing, for a call that is
/// not its own.
class Expander {
public:
  explicit Expander(CallInst &Call)
      : Call(Call), Called(builtinOf(Call)), Result(Call.getType()),
        Build(&Call) {}

  Value *expand() {
    StringRef Name = Called.Name;
    if (Name.consume_front("convert_"))
      return expandConversion(Name);
    if (Name.starts_with("vload") || Name.starts_with("vstore"))
      return expandVectorAccess(Name);
    if (Name.consume_front("atomic_") || Name.consume_front("atom_"))
      return expandAtomic(Call, Name);
    if (Name.consume_front("intel_sub_group_block_"))
      return Name.starts_with("prefetch")
                 ? nullptr
                 : expandBlockAccess(Name.starts_with("write"));
    if (Name.starts_with("qcom_sub_group_constant_load"))
      return expandConstantLoad();
    if (is_contained({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"},
                     Name))
      return expandSecondResult(Name);
    if (Name == "select" || Name == "any" || Name == "all")
      return expandSelection(Name);
    if (Result->isIntOrIntVectorTy() && Called.ScalarSize && !Called.IsFloat)
      return expandInteger(Name);
    if (Called.IsFloat && Name.starts_with("is"))
      return expandRelation(Name);
    Name.consume_front("fast_");
    return Called.IsFloat ? expandGeometry(Name) : nullptr;
  }

private:
  /// Scalars stand for vectors in min(v, 0) and the like.
  Value *argument(unsigned Index) {
    Value *Given = Call.getArgOperand(Index);
    auto *Vector = dyn_cast<FixedVectorType>(Result);
    return Vector && !Given->getType()->isVectorTy()
               ? Build.CreateVectorSplat(Vector->getNumElements(), Given)
               : Given;
  }

  Value *combineLanes(Instruction::BinaryOps Op, Value *Vector) {
    if (Called.Lanes == 1)
      return Vector;
    Value *Combined = Build.CreateExtractElement(Vector, uint64_t(0));
    for (uint64_t Lane = 1; Lane < Called.Lanes; ++Lane)
      Combined = Build.CreateBinOp(Op, Combined,
                                   Build.CreateExtractElement(Vector, Lane));
    return Combined;
  }

  Value *minimum(Value *Left, Value *Right) {
    return Build.CreateBinaryIntrinsic(
        Called.IsSigned ? Intrinsic::smin : Intrinsic::umin, Left, Right);
  }

  Value *maximum(Value *Left, Value *Right) {
    return Build.CreateBinaryIntrinsic(
        Called.IsSigned ? Intrinsic::smax : Intrinsic::umax, Left, Right);
  }

  Value *expandConstantLoad();
  Value *expandInteger(StringRef Name);
  Value *expandSelection(StringRef Name);
  Value *expandGeometry(StringRef Name);
  Value *expandRelation(StringRef Name);
  Value *expandConversion(StringRef Target);
  Value *expandVectorAccess(StringRef Name);
  Value *expandBlockAccess(bool Stores);
  Value *expandSecondResult(StringRef Name);

  CallInst &Call;
  Builtin Called;
  Type *Result;
  IRBuilder<> Build;
};

} // namespace

Value *Expander::expandInteger(StringRef Name) {
  if (Name == "min")
    return minimum(argument(0), argument(1));
  if (Name == "max")
    return maximum(argument(0), argument(1));
  if (Name == "clamp")
    return minimum(maximum(argument(0), argument(1)), argument(2));
  if (Name == "abs")
    return Called.IsSigned ? Build.CreateBinaryIntrinsic(
                                 Intrinsic::abs, argument(0), Build.getFalse())
                           : argument(0);
  if (Name == "abs_diff") {
    Value *Larger = maximum(argument(0), argument(1));
    return Build.CreateSub(Larger, minimum(argument(0), argument(1)));
  }
  // Beyond 24 bits the result is implementation-defined; the full product is
  // what was meant.
  if (Name == "mul24" || Name == "mad24") {
    Value *Product = Build.CreateMul(argument(0), argument(1));
    ConstantRange Fits = ConstantRange::getFull(24);
    for (unsigned Index : {0, 1})
      markOperand(Build, OperandRole::Factor24, *argument(Index),
                  Called.IsSigned ? Fits.signExtend(32) : Fits.zeroExtend(32),
                  *Product);
    return Name == "mul24" ? Product : Build.CreateAdd(Product, argument(2));
  }
  if (Name == "add_sat" || Name == "sub_sat") {
    constexpr Intrinsic::ID Saturating[2][2] = {
        {Intrinsic::usub_sat, Intrinsic::ssub_sat},
        {Intrinsic::uadd_sat, Intrinsic::sadd_sat}};
    return Build.CreateBinaryIntrinsic(
        Saturating[Name == "add_sat"][Called.IsSigned], argument(0),
        argument(1));
  }
  if (Name == "upsample") {
    Value *High = Build.CreateShl(Build.CreateZExt(argument(0), Result),
                                  uint64_t(8) * Called.ScalarSize);
    return Build.CreateOr(High, Build.CreateZExt(argument(1), Result));
  }
  if (Name == "popcount")
    return Build.CreateUnaryIntrinsic(Intrinsic::ctpop, argument(0));
  if (Name == "clz" || Name == "ctz")
    return Build.CreateBinaryIntrinsic(Name == "clz" ? Intrinsic::ctlz
                                                     : Intrinsic::cttz,
                                       argument(0), Build.getFalse());
  if (Name == "rotate")
    return Build.CreateIntrinsic(Intrinsic::fshl, {Result},
                                 {argument(0), argument(0), argument(1)});
  if (Name == "bitselect")
    return Build.CreateXor(
        argument(0), Build.CreateAnd(Build.CreateXor(argument(0), argument(1)),
                                     argument(2)));
  if ((Name == "mul_hi" || Name == "hadd") && Called.ScalarSize <= 4) {
    Type *Wide = Result->getWithNewBitWidth(64);
    Value *Left = Build.CreateIntCast(argument(0), Wide, Called.IsSigned);
    Value *Right = Build.CreateIntCast(argument(1), Wide, Called.IsSigned);
    return Build.CreateTrunc(
        Name == "hadd" ? Build.CreateAShr(Build.CreateAdd(Left, Right), 1)
                       : Build.CreateAShr(Build.CreateMul(Left, Right),
                                          Result->getScalarSizeInBits()),
        Result);
  }
  return nullptr;
}

/// True is 1 for a scalar and -1 for a vector's lane.
Value *Expander::expandRelation(StringRef Name) {
  auto Predicate = StringSwitch<CmpInst::Predicate>(Name)
                       .Cases({"isequal", "isinf"}, CmpInst::FCMP_OEQ)
                       .Case("isnotequal", CmpInst::FCMP_UNE)
                       .Case("isgreater", CmpInst::FCMP_OGT)
                       .Case("isgreaterequal", CmpInst::FCMP_OGE)
                       .Cases({"isless", "isfinite"}, CmpInst::FCMP_OLT)
                       .Case("islessequal", CmpInst::FCMP_OLE)
                       .Cases({"isnan", "isunordered"}, CmpInst::FCMP_UNO)
                       .Default(CmpInst::BAD_FCMP_PREDICATE);
  if (Predicate == CmpInst::BAD_FCMP_PREDICATE)
    return nullptr;
  Value *Left = Call.getArgOperand(0);
  Value *Right = Call.arg_size() > 1 ? Call.getArgOperand(1)
                                     : ConstantFP::getInfinity(Left->getType());
  if (Call.arg_size() == 1)
    Left = Build.CreateUnaryIntrinsic(Intrinsic::fabs, Left);
  return Build.CreateIntCast(Build.CreateFCmp(Predicate, Left, Right), Result,
                             Result->isVectorTy());
}

Value *Expander::expandGeometry(StringRef Name) {
  if (Name != "dot" && Name != "length" && Name != "distance")
    return nullptr;
  Value *First = Call.getArgOperand(0);
  if (Name == "distance")
    First = Build.CreateFSub(First, Call.getArgOperand(1));
  Value *Products =
      Build.CreateFMul(First, Name == "dot" ? Call.getArgOperand(1) : First);
  Value *Sum = combineLanes(Instruction::FAdd, Products);
  return Name == "dot" ? Sum : Build.CreateUnaryIntrinsic(Intrinsic::sqrt, Sum);
}

/// A vector lane counts as true if its top bit is set.
Value *Expander::expandSelection(StringRef Name) {
  if (Name == "select") {
    Value *Test = Call.getArgOperand(2);
    return Build.CreateSelect(Result->isVectorTy()
                                  ? Build.CreateIsNeg(Test)
                                  : Build.CreateIsNotNull(Test),
                              argument(1), argument(0));
  }
  return Build.CreateZExt(
      combineLanes(Name == "any" ? Instruction::Or : Instruction::And,
                   Build.CreateIsNeg(Call.getArgOperand(0))),
      Result);
}

Value *Expander::expandConversion(StringRef Target) {
  Value *From = Call.getArgOperand(0);
  bool ToSigned = !Target.starts_with("u");
  bool Saturates = Target.contains("_sat");
  if (Result->isFPOrFPVectorTy()) {
    if (Target.contains("_rt") && !Target.ends_with("_rte"))
      return nullptr;
    if (Called.IsFloat)
      return Build.CreateFPCast(From, Result);
    return Called.IsSigned ? Build.CreateSIToFP(From, Result)
                           : Build.CreateUIToFP(From, Result);
  }
  if (Called.IsFloat) {
    auto Rounding = StringSwitch<Intrinsic::ID>(Target)
                        .EndsWith("_rte", Intrinsic::rint)
                        .EndsWith("_rtp", Intrinsic::ceil)
                        .EndsWith("_rtn", Intrinsic::floor)
                        .Default(Intrinsic::not_intrinsic);
    if (Rounding != Intrinsic::not_intrinsic)
      From = Build.CreateUnaryIntrinsic(Rounding, From);
    if (Saturates)
      return Build.CreateIntrinsic(ToSigned ? Intrinsic::fptosi_sat
                                            : Intrinsic::fptoui_sat,
                                   {Result, From->getType()}, {From});
    return ToSigned ? Build.CreateFPToSI(From, Result)
                    : Build.CreateFPToUI(From, Result);
  }
  if (Saturates) {
    unsigned FromBits = From->getType()->getScalarSizeInBits();
    unsigned ValueBits = Result->getScalarSizeInBits() - ToSigned;
    APInt Largest =
        APInt::getLowBitsSet(FromBits, std::min(ValueBits, FromBits));
    if (Called.IsSigned && (!ToSigned || ValueBits < FromBits))
      From = maximum(
          From, ConstantInt::get(From->getType(),
                                 ToSigned ? ~Largest : APInt(FromBits, 0)));
    if (ValueBits < FromBits - Called.IsSigned)
      From = minimum(From, ConstantInt::get(From->getType(), Largest));
  }
  return Build.CreateIntCast(From, Result, Called.IsSigned);
}

Value *Expander::expandVectorAccess(StringRef Name) {
  bool Stores = Name.starts_with("vstore");
  Type *Data = Stores ? Call.getArgOperand(0)->getType() : Result;
  auto *Vector = dyn_cast<FixedVectorType>(Data);
  uint64_t Stride = Vector ? Vector->getNumElements() : 1;
  if (Stride == 3 && Name.contains("a_half"))
    Stride = 4;
  Type *Stored =
      Name.contains("_half") ? Data->getWithNewType(Build.getHalfTy()) : Data;
  Value *Address = Build.CreateGEP(
      Stored->getScalarType(), Call.getArgOperand(Stores + 1),
      Build.CreateMul(Call.getArgOperand(Stores), Build.getInt64(Stride)));
  // vloada_half and vstorea_half need the alignment of the whole vector.
  Align Alignment(Stored->getScalarSizeInBits() / 8 *
                  (Name.contains("a_half") ? Stride : 1));
  if (Stores)
    return Build.CreateAlignedStore(
        Stored == Data ? Call.getArgOperand(0)
                       : Build.CreateFPTrunc(Call.getArgOperand(0), Stored),
        Address, Alignment);
  Value *Loaded = Build.CreateAlignedLoad(Stored, Address, Alignment);
  return Stored == Data ? Loaded : Build.CreateFPExt(Loaded, Data);
}

/// Lane k of work-item i is element i + k * get_max_sub_group_size().
Value *Expander::expandBlockAccess(bool Stores) {
  if (!Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;
  auto Ask = [&](StringRef Mangled) {
    FunctionCallee Asked =
        Call.getModule()->getOrInsertFunction(Mangled, Build.getInt32Ty());
    cast<Function>(Asked.getCallee())->setDoesNotAccessMemory();
    return Build.CreateCall(Asked);
  };
  Value *Index = Ask("_Z22get_sub_group_local_idv");
  Value *Stride = Ask("_Z22get_max_sub_group_sizev");
  Value *Whole = Stores ? Call.getArgOperand(1) : PoisonValue::get(Result);
  auto *Vector = dyn_cast<FixedVectorType>(Whole->getType());
  Type *Scalar = Whole->getType()->getScalarType();
  for (uint64_t Lane = 0; Lane < (Vector ? Vector->getNumElements() : 1);
       ++Lane) {
    if (Lane)
      Index = Build.CreateAdd(Index, Stride);
    Value *Address = Build.CreateGEP(Scalar, Call.getArgOperand(0), Index);
    if (Stores) {
      Build.CreateStore(
          Vector ? Build.CreateExtractElement(Whole, Lane) : Whole, Address);
      continue;
    }
    Value *Loaded = Build.CreateLoad(Scalar, Address);
    Whole = Vector ? Build.CreateInsertElement(Whole, Loaded, Lane) : Loaded;
  }
  return Whole;
}

/// Qualcomm's copy into a sub-group's part of constant memory. Nothing is known
/// of that memory's contents in any case, so only the read is kept.
Value *Expander::expandConstantLoad() {
  const auto *Count = dyn_cast<ConstantInt>(Call.getArgOperand(4));
  if (!Count || Count->isNegative())
    return nullptr;
  Type *Element = ArrayType::get(Build.getInt8Ty(), Called.elementSize());
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  Value *Copy =
      IRBuilder<>(&Entry, Entry.begin())
          .CreateAlloca(ArrayType::get(Element, Count->getZExtValue()));
  return Build.CreateMemCpy(
      Copy, Align(),
      Build.CreateGEP(Element, Call.getArgOperand(1), Call.getArgOperand(3)),
      Align(), Count->getZExtValue() * Called.elementSize());
}

/// Splits f(x, &y) into two pure calls and a store, so that y can be promoted.
Value *Expander::expandSecondResult(StringRef Name) {
  SmallVector<Value *, 2> Inputs(drop_end(Call.args()));
  auto Compute = [&](StringRef Part, Type *Of) {
    SmallVector<Type *, 2> Types;
    for (Value *Input : Inputs)
      Types.push_back(Input->getType());
    std::string Symbol = (Part + Call.getCalledFunction()->getName()).str();
    // Under these names the simulator computes them.
    if (Name == "sincos" && Of->isFloatTy())
      Symbol = Part == "first." ? "_Z3sinf" : "_Z3cosf";
    FunctionCallee Callee = Call.getModule()->getOrInsertFunction(
        Symbol, FunctionType::get(Of, Types, /*isVarArg=*/false));
    cast<Function>(Callee.getCallee())->setDoesNotAccessMemory();
    return Build.CreateCall(Callee, Inputs);
  };
  bool StoresInteger = is_contained({"frexp", "lgamma_r", "remquo"}, Name);
  Build.CreateStore(Compute("second.", StoresInteger ? Result->getWithNewType(
                                                           Build.getInt32Ty())
                                                     : Result),
                    Call.getArgOperand(Inputs.size()));
  return Compute("first.", Result);
}

void expandBuiltins(Function &Body) {
  // An expansion may split its block.
  SmallVector<CallInst *> Calls;
  for (Instruction &Next : instructions(Body))
    if (auto *Call = dyn_cast<CallInst>(&Next))
      Calls.push_back(Call);
  for (CallInst *Call : Calls) {
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || !Callee->isDeclaration() || Callee->isIntrinsic() ||
        Callee->hasFnAttribute(ExternalAttribute))
      continue;
    if (Value *Replacement = Expander(*Call).expand()) {
      if (!Call->getType()->isVoidTy())
        Call->replaceAllUsesWith(Replacement);
      Call->eraseFromParent();
    }
  }
}

} // namespace clcheck
