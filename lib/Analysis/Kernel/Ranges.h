#ifndef CLCHECK_ANALYSIS_KERNEL_RANGES_H
#define CLCHECK_ANALYSIS_KERNEL_RANGES_H

#include "Analysis/Kernel/Accesses.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/IR/ConstantRange.h"

namespace clcheck {

/// Sound ranges of integers, from types, facts, guards and loop bounds. Signed
/// arithmetic is taken to wrap, since nothing says that it cannot overflow.
class Ranges {
public:
  Ranges(const KernelDescription &Kernel, const ControlFlow &Flow,
         const Accesses &Memory)
      : Kernel(Kernel), Flow(Flow), Memory(Memory) {}

  llvm::ConstantRange of(const llvm::Value &Integer, Position Where);

  /// Of a work-item function's result.
  llvm::ConstantRange ofQuery(Query Asks, uint64_t Dimension) const;

  /// Whether the access stays inside its array, as far as ranges can show.
  bool isInBounds(const Access &Made);
  /// The same for the arrays within it whose length the type fixes.
  bool hasValidSubscripts(const Access &Made);

private:
  using Cache = llvm::DenseMap<std::tuple<const llvm::Value *, Block, Block>,
                               llvm::ConstantRange>;

  llvm::ConstantRange guarded(const llvm::Value &Integer, Position Where);
  llvm::ConstantRange compute(const llvm::Value &Integer, Position Where);
  llvm::ConstantRange ofPhi(const llvm::PHINode &Phi);
  llvm::ConstantRange ofIncoming(const llvm::PHINode &Phi, bool FromLoop);
  llvm::ConstantRange ofSelect(const llvm::SelectInst &Select, Position Where);
  llvm::ConstantRange ofLoad(const llvm::LoadInst &Load);
  llvm::ConstantRange offsetOf(const llvm::Value &Pointer, Position Where);

  const KernelDescription &Kernel;
  const ControlFlow &Flow;
  const Accesses &Memory;
  Cache Known;
  /// Ranges that are being tried for loop-carried values.
  llvm::DenseMap<const llvm::PHINode *, llvm::ConstantRange> Supposed;
  unsigned Depth = 0;
  /// Steps left for the current question.
  unsigned Budget = 0;
};

} // namespace clcheck

#endif
