#ifndef CLCHECK_FRONTEND_IR_EXPANDATOMICS_H
#define CLCHECK_FRONTEND_IR_EXPANDATOMICS_H

#include "llvm/IR/Instructions.h"

namespace clcheck {

/// The work-items for which an operation is atomic.
enum class MemoryScope : uint8_t { Item, SubGroup, Group, Device };

/// Puts LLVM's atomic instructions before Call, and returns its value. Null if
/// it is no atomic operation. Operation is its name less "atomic_" or "atom_".
llvm::Value *expandAtomic(llvm::CallInst &Call, llvm::StringRef Operation);

// For the instructions that it makes.
MemoryScope scopeOf(const llvm::Instruction &Atomic);
/// If not, scopeOf has given the widest, on which no proof may rest.
bool hasKnownScope(const llvm::Instruction &Atomic);
/// Whether its memory order fails to acquire, or to release.
bool isRelaxed(const llvm::Instruction &Atomic);

} // namespace clcheck

#endif
