#ifndef CLCHECK_ANALYSIS_KERNEL_SOURCES_H
#define CLCHECK_ANALYSIS_KERNEL_SOURCES_H

#include "Analysis/Kernel/KernelModel.h"
#include "llvm/ADT/BitVector.h"

namespace clcheck {

/// Adds Root and what it is computed from, also by way of private memory and of
/// the branches that choose between values. With Within, what is computed
/// before that loop is not taken apart.
void collectSources(const KernelModel &Model, const llvm::Value &Root,
                    ValueSet &Into, const llvm::Loop *Within = nullptr);

/// Adds the sources of the tests that end the loops whose variables are in
/// Into.
void collectLoopBounds(const KernelModel &Model, ValueSet &Into);

/// The same relation from the other end, for questions about many values.
class Dependents {
public:
  explicit Dependents(const KernelModel &Model);

  class Set {
  public:
    bool contains(const llvm::Value *Member) const {
      auto Found = Owner->Numbers.find(Member);
      return Found != Owner->Numbers.end() && Members[Found->second];
    }

  private:
    friend Dependents;
    const Dependents *Owner = nullptr;
    llvm::BitVector Members;
  };

  /// These, and the values that have one of them among their sources.
  Set of(llvm::ArrayRef<const llvm::Value *> Roots) const;

private:
  /// Of the arguments, the instructions and their sources.
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  /// By number.
  std::vector<llvm::SmallVector<unsigned, 2>> Direct;
};

/// Takes an address apart at its sums and products, and returns what is left.
/// The address grows with each of those, and nothing folds it back.
ValueSet termsOf(const llvm::Value &Address);

} // namespace clcheck

#endif
