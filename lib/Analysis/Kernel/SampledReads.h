#ifndef CLCHECK_ANALYSIS_KERNEL_SAMPLEDREADS_H
#define CLCHECK_ANALYSIS_KERNEL_SAMPLEDREADS_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// A read_image call whose sampler is a constant of the program.
struct SampledRead {
  const llvm::CallBase *Call;
  const llvm::Value *Image;
  bool HasIntegerCoordinates;
  bool ReturnsIntegers;
  // The sampler.
  bool IsNormalized;
  bool IsLinear;
  /// Mirrored or not.
  bool Repeats;
};

std::vector<SampledRead> findSampledReads(const KernelModel &Model);

} // namespace clcheck

#endif
