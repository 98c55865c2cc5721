#ifndef CLCHECK_ANALYSIS_KERNEL_FOOTPRINT_H
#define CLCHECK_ANALYSIS_KERNEL_FOOTPRINT_H

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// What a kernel takes of one kind of memory.
struct Footprint {
  /// With the padding that alignment forces; saturated.
  uint64_t Bytes = 0;
  /// Null if Bytes is 0.
  const Variable *Largest = nullptr;
  uint64_t LargestBytes = 0;

  void add(const Variable *Declared, uint64_t Size, llvm::Align Alignment);
};

/// Counts what the kernel accesses: its variables, and the buffers whose length
/// is stated. Compilers drop the rest.
Footprint footprintIn(const KernelModel &Model, AddressSpace Space);

/// The limit on constant memory is for each buffer. The program's variables
/// count as one, since compilers put them together.
std::vector<Footprint> constantBuffersOf(const KernelModel &Model);

Footprint footprintOfParameters(const KernelModel &Model);

} // namespace clcheck

#endif
