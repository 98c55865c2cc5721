#ifndef CLCHECK_FRONTEND_IR_CANONICALIZE_H
#define CLCHECK_FRONTEND_IR_CANONICALIZE_H

#include "llvm/IR/Function.h"

namespace clcheck {

/// Removes what Clang's way of emitting code adds to the source's meaning:
/// unreachable blocks, conditions widened to integers and back, one expression
/// computed twice, and whole-vector accesses where the source names one lane.
void canonicalize(llvm::Function &Kernel);

/// The part of that which computes an expression only once. It lets a guard on
/// lid + i speak for an index that spells lid + i again.
void shareExpressions(llvm::Function &Body);

/// For a store to one lane of a vector in memory: the vector's address, and its
/// size in bytes. Null for any other instruction.
std::pair<const llvm::Value *, uint64_t>
vectorAround(const llvm::Instruction &Step);

} // namespace clcheck

#endif
