#ifndef CLCHECK_OFFLINE_NVIDIAPRINTF_H
#define CLCHECK_OFFLINE_NVIDIAPRINTF_H

#include "llvm/IR/Module.h"

namespace clcheck {

/// Replaces each printf by the driver's vprintf, which takes the values in one
/// structure and its strings in global memory.
void lowerPrintf(llvm::Module &Code);

} // namespace clcheck

#endif
