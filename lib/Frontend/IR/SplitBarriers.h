#ifndef CLCHECK_FRONTEND_IR_SPLITBARRIERS_H
#define CLCHECK_FRONTEND_IR_SPLITBARRIERS_H

#include "llvm/IR/Function.h"

namespace clcheck {

/// Expresses Intel's arrive and wait as plain barriers, in a flattened kernel.
/// What comes before the arrival is ordered with what comes after the wait, and
/// an access between the two with neither. So the wait becomes the barrier, and
/// each access between is repeated after it. Where that cannot be done, the
/// wait stays a call that is not followed.
void joinSplitBarriers(llvm::Function &Kernel);

} // namespace clcheck

#endif
