#ifndef CLCHECK_OFFLINE_REACH_H
#define CLCHECK_OFFLINE_REACH_H

#include "Offline/Machine.h"
#include "llvm/ADT/SetVector.h"

namespace clcheck {

/// The functions and variables that a kernel names, directly or not, itself
/// included.
llvm::SetVector<const llvm::GlobalObject *>
reachOf(const llvm::Function &Kernel);

/// The memory that the variables of optimised code take.
Resources measure(const llvm::Function &Kernel, const Machine &Target);

} // namespace clcheck

#endif
