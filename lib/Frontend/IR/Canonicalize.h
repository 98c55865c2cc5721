#ifndef CLCHECK_FRONTEND_IR_CANONICALIZE_H
#define CLCHECK_FRONTEND_IR_CANONICALIZE_H

namespace llvm {
class Function;
} // namespace llvm

namespace clcheck {

/// Removes what Clang's way of emitting code adds to the source's meaning:
/// unreachable blocks, conditions widened to integers and back, one expression
/// computed twice, and whole-vector accesses where the source names one lane.
void canonicalize(llvm::Function &Kernel);

} // namespace clcheck

#endif
