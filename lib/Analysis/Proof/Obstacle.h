#ifndef CLCHECK_ANALYSIS_PROOF_OBSTACLE_H
#define CLCHECK_ANALYSIS_PROOF_OBSTACLE_H

#include "Analysis/Kernel/Accesses.h"

namespace clcheck {

enum class Property : uint8_t { RaceFree, Convergent, InBounds };

/// What a proof takes. Each is far slower than the one before.
enum class Means : uint8_t { Elimination, LinearSolver, BitSolver };

/// A point at which a proof fails.
struct Obstacle {
  enum class Reason : uint8_t {
    /// Some launch or argument that the facts allow may break it.
    Unconstrained,
    /// The same, and nothing says how many dimensions the launch has.
    UnknownDimensions,
    UnknownLength,
    /// It rests on values in memory, or on arithmetic that is not modelled.
    DependsOnData,
    UnknownPointer,
    UnknownScope,
    OpaqueCall,
    IrreducibleLoop,
    TooHard,
    NoSolver,
    /// It rests on another property that is not proved.
    NeedsConvergence,
    NeedsRaceFreedom,
  };

  Reason Because;
  const llvm::Instruction *At;
  /// The other access of a pair, or the branch above a collective.
  const llvm::Instruction *Other = nullptr;
  const MemoryObject *Object = nullptr;
};

/// Empty for a proof.
using Failure = std::optional<Obstacle::Reason>;

} // namespace clcheck

#endif
