#ifndef CLCHECK_ANALYSIS_KERNEL_SOURCES_H
#define CLCHECK_ANALYSIS_KERNEL_SOURCES_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// Adds Root and what it is computed from, also by way of private memory and of
/// the branches that choose between values.
void collectSources(const KernelModel &Model, const llvm::Value &Root,
                    ValueSet &Into);

/// Adds the sources of the tests that end the loops whose variables are in
/// Into.
void collectLoopBounds(const KernelModel &Model, ValueSet &Into);

/// The same relation from the other end, for questions about many values.
class Dependents {
public:
  explicit Dependents(const KernelModel &Model);

  /// The values that have one of these among their sources.
  llvm::DenseSet<const llvm::Value *>
  of(std::vector<const llvm::Value *> Roots) const;

private:
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const llvm::Value *, 2>>
      Direct;
};

/// Takes an address apart at its sums and products, and returns what is left.
/// The address grows with each of those, and nothing folds it back.
ValueSet termsOf(const llvm::Value &Address);

} // namespace clcheck

#endif
