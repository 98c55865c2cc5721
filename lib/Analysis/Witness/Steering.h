#ifndef CLCHECK_ANALYSIS_WITNESS_STEERING_H
#define CLCHECK_ANALYSIS_WITNESS_STEERING_H

#include "Analysis/Policy/Excuses.h"
#include "Analysis/Simulation/Simulator.h"
#include "Analysis/Witness/LaunchSpace.h"
#include <map>

namespace clcheck {

/// Solves for launches. It changes what a test or a loop depends on, and learns
/// from the margins of a sample of work-items how much further to go.
class Steering {
public:
  Steering(const KernelModel &Model, const LaunchSpace &Space,
           Simulator &Machine)
      : Model(Model), Space(Space), Machine(Machine) {}

  /// A launch like Base in which a test has an outcome, or a loop repeats.
  /// Empty if none is found, or if Goal is about anything else.
  std::optional<Launch> toward(const Requirement &Goal, const Launch &Base,
                               bool MayReshape);

  /// Run, changed a little if that is what it takes to meet the assumptions.
  Launch conforming(Launch Run) const;

  bool isSpent() const;

private:
  struct Sample {
    std::vector<uint8_t> Coverage;
    std::vector<Margin> Margins;
  };

  const Sample &sample(const Launch &Run);
  bool meets(const Requirement &Goal, const Launch &Run);
  std::optional<int64_t> distanceTo(const Requirement &Goal, const Launch &Run);
  std::optional<Launch> byArguments(const Requirement &Goal, const Launch &Base,
                                    llvm::ArrayRef<size_t> Chosen,
                                    llvm::ArrayRef<int64_t> Targets);
  std::optional<Launch> byRange(const Requirement &Goal, const Launch &Base,
                                unsigned Dimension);
  std::optional<Launch> byGroup(const Requirement &Goal, const Launch &Base);

  const KernelModel &Model;
  const LaunchSpace &Space;
  Simulator &Machine;
  std::map<Launch, Sample> Samples;
  uint64_t Steps = 0;
};

} // namespace clcheck

#endif
