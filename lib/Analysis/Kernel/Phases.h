#ifndef CLCHECK_ANALYSIS_KERNEL_PHASES_H
#define CLCHECK_ANALYSIS_KERNEL_PHASES_H

#include "Analysis/Kernel/Accesses.h"
#include "Frontend/IR/Builtins.h"

namespace clcheck {

/// How often a work-item has gone round a loop since the start of its phase.
struct Rounds {
  /// Stands for two or more.
  static constexpr uint8_t Many = 2;

  const llvm::Loop *Of;
  /// The loop was entered after the start, so Count is the pass itself.
  bool IsFresh;
  uint8_t Count;

  auto operator<=>(const Rounds &) const = default;
};

/// One way to get to an access without passing a barrier.
struct PhasePath {
  /// The barrier that starts the phase; null for the start of the kernel.
  const llvm::Instruction *Start;
  /// For loops that hold a barrier. Of the others nothing is known.
  std::vector<Rounds> Loops;
};

/// The stretches between the barriers that fence one kind of memory. Work-items
/// of a group can race only within the same run of the same stretch.
class Phases {
public:
  /// With CountsSubGroups, they are the phases of one sub-group.
  Phases(const ControlFlow &Flow, const Accesses &Memory, Fence Needed,
         bool CountsSubGroups);

  llvm::ArrayRef<PhasePath> pathsTo(const Access &Made) const {
    return Paths[Made.Id];
  }
  /// False if there were too many paths to list.
  bool isComplete() const { return IsComplete; }

private:
  void walk(const llvm::Instruction *Start, const ControlFlow &Flow,
            const Accesses &Memory);

  llvm::SmallPtrSet<const llvm::Instruction *, 8> Barriers;
  llvm::SmallPtrSet<const llvm::Loop *, 8> BarrierLoops;
  std::vector<std::vector<PhasePath>> Paths;
  bool IsComplete = true;
};

/// Whether Step is a work-group barrier that certainly has this fence.
bool isBarrierFor(const llvm::Instruction &Step, Fence Needed);

/// Whether control can get from one instruction to the other without passing
/// one that Stops. Edges that TakesEdge refuses are not followed.
bool canReach(const llvm::Instruction &From, const llvm::Instruction &To,
              llvm::function_ref<bool(const llvm::Instruction &)> Stops,
              llvm::function_ref<bool(Block, Block)> TakesEdge = nullptr);

enum class Order : uint8_t { None, SamePass, LaterPass };

/// Whether a work-item can get from one instruction to the other without a
/// barrier of any kind, and whether it must go round a loop for that.
Order orderWithoutBarrier(const ControlFlow &Flow,
                          const llvm::Instruction &From,
                          const llvm::Instruction &To);

} // namespace clcheck

#endif
