#ifndef CLCHECK_FRONTEND_IR_FLATTEN_H
#define CLCHECK_FRONTEND_IR_FLATTEN_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace clcheck {

struct LoweredProgram;

/// Of a function with its helpers inlined.
inline constexpr unsigned MaxInstructions = 60000;

/// Whether a call that was not inlined would have passed MaxInstructions.
bool staysForSize(const llvm::CallBase &Call);

/// Brings kernels into the form that the analyses read: helpers inlined,
/// variables in SSA form, arrays still in memory, loops with one back edge.
/// Nothing else is optimised, as that would delete the very faults sought.
class Flattener {
public:
  explicit Flattener(LoweredProgram &Program);

  /// Calls that recurse, or that would make the kernel too large, stay calls.
  void flattenKernel(llvm::Function &Kernel);

private:
  void prepare(llvm::Function &Body);

  bool HasLooseTypes;
  /// Instruction counts of finished functions; 0 while one is in progress.
  llvm::DenseMap<const llvm::Function *, unsigned> Sizes;
};

} // namespace clcheck

#endif
