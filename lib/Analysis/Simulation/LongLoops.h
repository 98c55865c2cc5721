#ifndef CLCHECK_ANALYSIS_SIMULATION_LONGLOOPS_H
#define CLCHECK_ANALYSIS_SIMULATION_LONGLOOPS_H

#include "Analysis/Simulation/Slice.h"

namespace clcheck {

/// A loop whose middle passes can be left out. Its counters and the tests on
/// them move by fixed amounts, so two passes show where the next test will
/// flip, and the simulation can go on just before that.
struct LinearLoop {
  llvm::SmallVector<const llvm::PHINode *, 4> Counters;
  llvm::SmallVector<const llvm::ICmpInst *, 2> Tests;
  /// Whose contents, or lack of them, matter.
  llvm::SmallSetVector<const MemoryObject *, 2> Written;
  /// A guess at the steps of one pass.
  uint64_t Cost = 0;
  /// Then all work-items of a group leave out the same passes.
  bool Synchronises = false;
  /// If not, it never ends once its counters stand still.
  bool MayEndByData = false;
  /// So many are run before any is left out, for a count of hits to grow.
  uint64_t LeastPasses = 0;
};

/// Empty if the passes that are left out could change an address or a branch,
/// other than by way of data.
std::optional<LinearLoop> asLinearLoop(const llvm::Loop &Candidate,
                                       const KernelModel &Model,
                                       const Watch &Watched,
                                       const Slice &Needed);

} // namespace clcheck

#endif
