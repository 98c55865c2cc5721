#ifndef CLCHECK_ANALYSIS_KERNEL_KERNELMODEL_H
#define CLCHECK_ANALYSIS_KERNEL_KERNELMODEL_H

#include "Analysis/Kernel/DataInfluence.h"
#include "Analysis/Kernel/Ranges.h"

namespace clcheck {

/// The static analyses of one kernel, which witnesses and proofs build on.
struct KernelModel {
  explicit KernelModel(KernelDescription Described)
      : Kernel(std::move(Described)) {}
  KernelModel(const KernelModel &) = delete;
  KernelModel &operator=(const KernelModel &) = delete;

  KernelDescription Kernel;
  ControlFlow Flow{Kernel.Body};
  Accesses Memory{Kernel, Flow};
  Uniformity Uniform{Kernel, Flow, Memory};
  DataInfluence Data{Flow, Memory, Uniform};
  /// It caches as it answers.
  mutable Ranges Bounds{Kernel, Flow, Memory};
};

} // namespace clcheck

#endif
