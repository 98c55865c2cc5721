#ifndef CLCHECK_ANALYSIS_SIMULATION_LAUNCHVALUES_H
#define CLCHECK_ANALYSIS_SIMULATION_LAUNCHVALUES_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Simulation/Launch.h"

namespace clcheck {

/// What the expressions in launch facts come to in one launch.
class LaunchValues {
public:
  LaunchValues(const KernelModel &Model, llvm::ArrayRef<Input> Inputs,
               const Launch &Run)
      : Model(Model), Inputs(Inputs), Run(Run) {}

  /// A buffer is as long as is stated, or as short as the assumptions allow.
  /// Empty if nothing bounds it from below.
  std::optional<int64_t> operator()(const Quantity &Named) const;

  /// The index of the input that holds it, if one does.
  std::optional<size_t> inputOf(const Quantity &Named) const;

  /// Null if the launch meets them all.
  const FactExpression *brokenAssumption() const;

private:
  std::optional<int64_t> withoutAssumedLengths(const Quantity &Named) const;
  std::optional<int64_t> leastLength(const Quantity &Named) const;

  const KernelModel &Model;
  llvm::ArrayRef<Input> Inputs;
  const Launch &Run;
};

/// One of Launch::Inputs as the kernel receives it.
uint64_t bitsOf(const Input &Chosen, int64_t Value);

} // namespace clcheck

#endif
