#ifndef CLCHECK_ANALYSIS_WITNESS_SUSPECTS_H
#define CLCHECK_ANALYSIS_WITNESS_SUSPECTS_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Simulation/Trial.h"

namespace clcheck {

/// Suspects are judged in parts, each with its own slice of the kernel. So a
/// launch that is senseless for one part still counts for the others, and a
/// part that no selected rule asks about costs nothing.
enum class Part : uint8_t {
  /// Barriers, copies and local memory.
  Groups,
  /// Global and constant buffers, and images.
  Buffers,
  /// Variables, private arrays and constant tables.
  Private,
  /// Alignments, divisors, shift counts and products.
  Operands,
};

Part partOf(const MemoryObject &Object);
Part partOf(const Access &Made);

/// The parts that may have a fault of this kind.
llvm::SmallVector<Part, 3> partsWith(FaultKind Kind);

/// What is worth simulating: whatever the cheap analyses cannot clear, less
/// what would be left to the caller even if it went wrong.
Watch findSuspects(const KernelModel &Model, Part Wanted);

/// Whether uniformity alone shows that all work-items make the call together,
/// with equal arguments.
bool isConvergent(const KernelModel &Model, const llvm::CallBase &Collective);

/// Whether the access can leave an array whose end is known, or fall before the
/// start of one, as far as ranges show.
bool mayLeaveArray(const KernelModel &Model, const Access &Made);

/// Why no two work-items can race on it, as far as that is plain; else empty.
llvm::StringRef whyRaceFree(const KernelModel &Model,
                            const MemoryObject &Object);

} // namespace clcheck

#endif
