#ifndef CLCHECK_FRONTEND_IR_OPERANDMARKS_H
#define CLCHECK_FRONTEND_IR_OPERANDMARKS_H

// Inlining folds "x / 0" away, and OpenCL's shifts and mul24 leave no trace of
// their limits in the IR. So each such operand is first handed to a call that
// does nothing but stay.

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"

namespace clcheck {

enum class OperandRole : uint8_t {
  Divisor,
  ShiftCount,
  Factor24,
  /// No value is allowed: the mark only keeps track of one for an editor.
  Probe
};

struct MarkedOperand {
  OperandRole Role;
  /// An integer, or a vector of them.
  const llvm::Value *Operand;
  /// For each lane.
  llvm::ConstantRange Allowed;
  /// What the operation yields.
  const llvm::Value *Result;
};

inline constexpr llvm::StringLiteral MarkPrefix = "clcheck.operand.";

/// Adds nothing for a constant that is allowed.
void markOperand(llvm::IRBuilder<> &Build, OperandRole Role,
                 llvm::Value &Operand, const llvm::ConstantRange &Allowed,
                 llvm::Value &Result);

/// "x << n | x >> (32 - n)" is right for an n of 0 just because of the mask.
bool isHalfOfRotation(const llvm::Instruction &Shift);

/// Marks the divisors and shift counts in code as Clang emits it.
void markDivisorsAndShiftCounts(llvm::Function &Body);

/// Removes the marks whose operands have become allowed constants.
void dropSettledMarks(llvm::Function &Body);

/// Empty unless Step is a mark.
std::optional<MarkedOperand> markedOperandOf(const llvm::Value &Step);

} // namespace clcheck

#endif
