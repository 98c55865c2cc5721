#ifndef CLCHECK_FRONTEND_IR_EXPANDBUILTINS_H
#define CLCHECK_FRONTEND_IR_EXPANDBUILTINS_H

namespace llvm {
class Function;
} // namespace llvm

namespace clcheck {

/// Replaces calls to integer, conversion, vector-memory and atomic built-ins by
/// plain IR, so that their meaning is written down once for all analyses. A
/// result that is not modelled becomes "freeze undef".
void expandBuiltins(llvm::Function &Body);

} // namespace clcheck

#endif
