#include "Frontend/IR/OperandMarks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static bool isSettled(const Value &Operand, const ConstantRange &Allowed) {
  return match(&Operand, m_CheckedInt([&](const APInt &Lane) {
    return Allowed.contains(Lane);
  }));
}

void markOperand(IRBuilder<> &Build, OperandRole Role, Value &Operand,
                 const ConstantRange &Allowed, Value &Result) {
  if (isSettled(Operand, Allowed))
    return;
  std::array<Value *, 5> Arguments = {
      &Operand, &Result, Build.getInt8(static_cast<uint8_t>(Role)),
      Build.getInt(Allowed.getLower()), Build.getInt(Allowed.getUpper())};
  std::string Name = MarkPrefix.str();
  raw_string_ostream(Name) << *Operand.getType();
  FunctionCallee Mark =
      Build.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, FunctionType::get(
                    Build.getVoidTy(),
                    map_to_vector(Arguments, std::mem_fn(&Value::getType)),
                    /*isVarArg=*/false));
  auto &Declared = *cast<Function>(Mark.getCallee());
  Declared.setOnlyAccessesInaccessibleMemory();
  Declared.setDoesNotThrow();
  Declared.setWillReturn();
  Build.CreateCall(Mark, Arguments);
}

bool isHalfOfRotation(const Instruction &Shift) {
  return any_of(Shift.users(), [&](const User *By) {
    const auto *Join = dyn_cast<BinaryOperator>(By);
    if (!Join ||
        !is_contained({Instruction::Or, Instruction::Add}, Join->getOpcode()))
      return false;
    const auto *Other = dyn_cast<BinaryOperator>(
        Join->getOperand(Join->getOperand(0) == &Shift));
    return Other && Other->isShift() &&
           (Other->getOpcode() == Instruction::Shl) !=
               (Shift.getOpcode() == Instruction::Shl);
  });
}

void markDivisorsAndShiftCounts(Function &Body) {
  for (Instruction &Next : make_early_inc_range(instructions(Body))) {
    if (!Next.isIntDivRem() && !Next.isShift())
      continue;
    unsigned Bits = Next.getType()->getScalarSizeInBits();
    Value &Right = *Next.getOperand(1);
    IRBuilder<> Build(Next.getNextNode());
    Build.SetCurrentDebugLocation(Next.getDebugLoc());
    if (Next.isIntDivRem())
      markOperand(Build, OperandRole::Divisor, Right,
                  ConstantRange(APInt(Bits, 0)).inverse(), Next);
    // Clang reduces each count with an "and". It has folded constant ones.
    else if (auto *Mask = dyn_cast<BinaryOperator>(&Right);
             Mask && Mask->getOpcode() == Instruction::And &&
             !isHalfOfRotation(Next))
      markOperand(Build, OperandRole::ShiftCount, *Mask->getOperand(0),
                  {APInt(Bits, 0), APInt(Bits, Bits)}, Next);
  }
}

void dropSettledMarks(Function &Body) {
  for (Instruction &Next : make_early_inc_range(instructions(Body)))
    if (std::optional<MarkedOperand> Mark = markedOperandOf(Next))
      if (isSettled(*Mark->Operand, Mark->Allowed))
        Next.eraseFromParent();
}

std::optional<MarkedOperand> markedOperandOf(const Value &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  if (!Call || !Call->getType()->isVoidTy() ||
      !Call->getCalledOperand()->getName().starts_with(MarkPrefix))
    return std::nullopt;
  auto NumberAt = [&](unsigned Index) {
    return cast<ConstantInt>(Call->getArgOperand(Index))->getValue();
  };
  return MarkedOperand{static_cast<OperandRole>(NumberAt(2).getZExtValue()),
                       Call->getArgOperand(0),
                       {NumberAt(3), NumberAt(4)},
                       Call->getArgOperand(1)};
}

} // namespace clcheck
