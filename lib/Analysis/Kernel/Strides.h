#ifndef CLCHECK_ANALYSIS_KERNEL_STRIDES_H
#define CLCHECK_ANALYSIS_KERNEL_STRIDES_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// How much a value grows when one id or loop counter grows by one.
struct Stride {
  enum class Kind : uint8_t {
    Constant,
    /// By a multiple of an argument or size that the facts do not state.
    Pitched,
    Irregular,
  };

  Kind Is = Kind::Constant;
  /// In bytes for an address.
  int64_t Amount = 0;

  bool isZero() const { return Is == Kind::Constant && Amount == 0; }
  bool operator==(const Stride &) const = default;
};

/// From one work-item to its neighbour in a dimension. Arithmetic is taken not
/// to wrap, so this is no basis for a proof.
Stride strideAcrossItems(const KernelModel &Model, const Access &Made,
                         unsigned Dimension);

/// How many neighbours in dimension 0 can make the access together, as far as
/// the facts and the guards on their local id show.
uint64_t neighboursAt(const KernelModel &Model, const Access &Made);

/// From one value of a loop's counter to the next higher.
Stride strideAcrossCounter(const KernelModel &Model, const Access &Made,
                           const llvm::PHINode &Counter);

/// Whether the access lies at a multiple of its alignment from the start of its
/// object, whatever the ids and arguments.
bool hasAlignedOffset(const Access &Made);

} // namespace clcheck

#endif
