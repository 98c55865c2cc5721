#ifndef CLCHECK_FRONTEND_IR_FLATTEN_H
#define CLCHECK_FRONTEND_IR_FLATTEN_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Instruction.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace clcheck {

struct LoweredProgram;

/// Of a function with its helpers inlined.
inline constexpr unsigned MaxInstructions = 60000;

/// Clang moves the body of a kernel into a function whose name has this.
inline constexpr llvm::StringLiteral KernelBodyPrefix = "__clang_ocl_kern_imp_";

/// Whether a call that was not inlined would have passed MaxInstructions.
bool staysForSize(const llvm::CallBase &Call);

/// False if a call that was not inlined is known to hold no barrier.
bool maySynchronise(const llvm::CallBase &Call);

/// Brings kernels into the form that the analyses read: helpers inlined,
/// variables in SSA form, arrays still in memory, loops with one back edge.
/// Nothing else is optimised, as that would delete the very faults sought.
class Flattener {
public:
  explicit Flattener(LoweredProgram &Program);

  /// Calls that recurse, or that would make the kernel too large, stay calls.
  void flattenKernel(llvm::Function &Kernel);

private:
  /// What is known of a function with all its helpers.
  struct Summary {
    /// In instructions; 0 while it is being prepared.
    uint64_t Size = 0;
    /// The same, with its small helpers only.
    uint64_t CoreSize = 0;
    /// It only computes: no rule has anything to find in it.
    bool IsPure = true;
    bool MaySynchronise = false;
  };

  void prepare(llvm::Function &Body);
  Summary summaryOf(const llvm::CallBase &Call) const;
  void inlineAll(llvm::Function &Kernel);

  bool HasLooseTypes;
  llvm::DenseMap<const llvm::Function *, Summary> Summaries;
};

/// Whether the source multiplies signed integers there.
bool isSignedProduct(const llvm::Instruction &Product);

} // namespace clcheck

#endif
