#include "Analysis/Policy/CallersOperands.h"
#include "Analysis/Kernel/Strides.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

/// Data is the caller's, and so is a value made only of arguments and sizes
/// that the facts leave open.
static bool isCallers(const KernelModel &Model, const Value &Operand) {
  if (Model.Data.on(Operand))
    return true;
  ValueSet Parts;
  collectOperands(Operand, Parts);
  return Model.Uniform.of(Operand) == Spread::Launch &&
         none_of(Parts, IsaPred<PHINode>) &&
         any_of(Parts, [&](const Value *Part) {
           const auto *Passed = dyn_cast<Argument>(Part);
           return Passed && !Model.Kernel.statedValue(*Passed);
         });
}

/// Value, and its copies in other widths.
static ValueSet copiesOf(const Value *Original) {
  while (isa<TruncInst, ZExtInst, SExtInst>(Original))
    Original = cast<CastInst>(Original)->getOperand(0);
  ValueSet Copies;
  if (!isa<Constant>(Original))
    Copies.insert(Original);
  for (size_t Next = 0; Next < Copies.size(); ++Next)
    for (const User *By : Copies[Next]->users())
      if (isa<TruncInst, ZExtInst, SExtInst>(By))
        Copies.insert(By);
  return Copies;
}

/// Neither operation traps. A kernel that tests for the bad value afterwards
/// throws the result away, and "bits[i / 32] & 1 << i" counts on the reduction.
static bool isExpected(const KernelModel &Model, const MarkedOperand &Mark,
                       const Instruction &At) {
  bool IsShift = Mark.Role == OperandRole::ShiftCount;
  uint64_t Edge = IsShift ? Mark.Allowed.getBitWidth() : 0;
  auto MayDiscard = [&](const Use &Next) {
    const auto *Phi = dyn_cast<PHINode>(Next.getUser());
    return Next.getUser() == &At || isa<SelectInst>(Next.getUser()) ||
           (Phi && !Model.Flow.PostDominators.dominates(
                       Phi->getIncomingBlock(Next), At.getParent()));
  };
  if (const auto *Result = dyn_cast<Instruction>(Mark.Result))
    if (all_of(Result->uses(), MayDiscard) ||
        (IsShift && isHalfOfRotation(*Result)))
      return true;
  ValueSet Guards;
  for (Block Controller : Model.Flow.allControllersOf(At.getParent()))
    collectOperands(*conditionOf(Controller), Guards);
  for (const Value *Copy : copiesOf(Mark.Operand)) {
    for (const User *By : Copy->users()) {
      auto IsNearEdge = [&](const APInt &Number) {
        return Number == Edge || Number == (IsShift ? Edge - 1 : 1) ||
               (Number.isZero() && cast<CmpInst>(By)->isSigned());
      };
      if (isa<ICmpInst>(By) && !Guards.contains(By) &&
          match(By, m_c_ICmp(m_Specific(Copy), m_CheckedInt(IsNearEdge))))
        return true;
      if (IsShift &&
          (match(By, m_IDiv(m_Specific(Copy), m_SpecificInt(Edge))) ||
           match(By, m_Shr(m_Specific(Copy), m_SpecificInt(Log2_64(Edge))))))
        return true;
    }
  }
  return false;
}

/// Whether the product is divided, compared or used as an index before any bit
/// operation touches it. A hash multiplies by a large odd number, or its own
/// earlier value, and wraps on purpose.
static bool needsExactValue(const Value &Product) {
  constexpr uint64_t LeastHashFactor = 1 << 16;
  auto IsHashFactor = [](const APInt &Number) {
    return Number[0] && Number.abs().ugt(LeastHashFactor);
  };
  if (isa<Constant>(Product))
    return true;
  if (match(&Product, m_c_Mul(m_Value(), m_CheckedInt(IsHashFactor))))
    return false;
  bool IsNeeded = false;
  ValueSet Derived;
  Derived.insert(&Product);
  for (size_t Next = 0; Next < Derived.size(); ++Next) {
    for (const User *By : Derived[Next]->users()) {
      const auto &Step = cast<Instruction>(*By);
      if (By == &Product)
        return false;
      // Wrapping does not change the low bits.
      if (match(&Step, m_URem(m_Value(), m_Power2())))
        continue;
      IsNeeded |= Step.isIntDivRem() ||
                  isa<ICmpInst, GetElementPtrInst, MinMaxIntrinsic>(Step);
      if (isa<PHINode, SelectInst, ZExtInst, SExtInst, ExtractElementInst>(
              Step) ||
          is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                       Step.getOpcode()))
        Derived.insert(By);
    }
  }
  return IsNeeded;
}

/// Without such facts, the caller can always choose a smaller problem.
static bool hasStatedSizes(const KernelModel &Model) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  return Facts.GlobalSize || Facts.GlobalOffset || !Facts.Arguments.empty();
}

static bool isSuspect(const KernelModel &Model, const MarkedOperand &Mark,
                      const Instruction &At) {
  const Value &Operand = *Mark.Operand;
  if (Mark.Role == OperandRole::Factor24 &&
      !((hasStatedSizes(Model) || isa<Constant>(Operand)) &&
        needsExactValue(*Mark.Result)))
    return false;
  if (isCallers(Model, Operand) ||
      (Operand.getType()->isIntegerTy() &&
       Mark.Allowed.contains(Model.Bounds.of(Operand, {At.getParent()}))))
    return false;
  return Mark.Role == OperandRole::Factor24 || !isExpected(Model, Mark, At);
}

static bool mayOverflow(const KernelModel &Model, const Instruction &Step) {
  if (Step.getOpcode() != Instruction::Mul ||
      !Step.getType()->isIntegerTy(32) || !hasStatedSizes(Model) ||
      isCallers(Model, Step))
    return false;
  auto Factor = [&](unsigned Index) {
    return Model.Bounds.of(*Step.getOperand(Index), {Step.getParent()})
        .signExtend(64);
  };
  return !ConstantRange::getFull(32).signExtend(64).contains(
             Factor(0).multiply(Factor(1))) &&
         needsExactValue(Step);
}

SmallSetVector<const Instruction *, 4>
operandsToCheck(const KernelModel &Model) {
  SmallSetVector<const Instruction *, 4> Suspects;
  for (const Instruction &Step : instructions(Model.Kernel.Body)) {
    std::optional<MarkedOperand> Mark = markedOperandOf(Step);
    if (Mark ? isSuspect(Model, *Mark, Step) : mayOverflow(Model, Step))
      Suspects.insert(&Step);
  }
  for (const Access &Made : Model.Memory.all())
    if (Made.IsResolved && !hasAlignedOffset(Made) &&
        !Model.Data.on(*Made.Pointer))
      Suspects.insert(Made.At);
  // Data may keep the kernel away from just the bad case.
  Suspects.remove_if([&](const Instruction *Step) {
    return Model.Memory.madeBy(*Step).empty() &&
           !isa<Constant>(Step->getOperand(0)) &&
           Model.Data.onRunning(Step->getParent());
  });
  return Suspects;
}

} // namespace clcheck
