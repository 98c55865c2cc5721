#ifndef CLCHECK_ANALYSIS_PROOF_PROVER_H
#define CLCHECK_ANALYSIS_PROOF_PROVER_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Proof/Obstacle.h"
#include "Core/Contract.h"

namespace clcheck {

struct Survey;

/// Proves properties for every launch that the facts and some further
/// conditions allow. Ranges and uniformity are tried first, then the
/// elimination of bounds, and the solver is started for what those leave.
class Prover {
public:
  enum class Goal : uint8_t {
    FirstObstacle,
    AllObstacles,
    /// The first obstacle that no condition on the caller removes.
    Conditions,
  };
  struct Result {
    /// Empty if the property is proved, under Needed.
    std::vector<Obstacle> Obstacles;
    std::vector<Clause> Needed;
    /// In the steps of a Budget.
    int64_t Cost = 0;
    Means Used = Means::Elimination;
  };

  /// For one property of one kernel.
  static constexpr int64_t StepsPerProof = 700'000;

  explicit Prover(const KernelModel &Model);
  ~Prover();

  /// Each call starts afresh, with a budget of its own. So the answer is the
  /// same whether Further is passed here or is among the facts.
  Result prove(Property Wanted, Goal Sought,
               llvm::ArrayRef<FactExpression> Further = {},
               Means Allowed = Means::BitSolver, int64_t Steps = StepsPerProof);

  /// The global ids of some work-items that are worth simulating: the first to
  /// leave an array, and the last that guards let through. The range must be
  /// stated.
  std::vector<Extent> innerItems(llvm::ArrayRef<const Access *> MayOverrun,
                                 llvm::ArrayRef<const Access *> MayRace);

  /// Whether no launch satisfies the assumptions at the top of the kernel.
  bool hasContradiction();
  /// Whether some launch is known to meet the facts and Further, with several
  /// work-items and groups wherever the kernel tells them apart.
  bool admitsSensibleLaunch(llvm::ArrayRef<FactExpression> Further);
  /// Whether Further is known to keep all but the first work-items, or the
  /// first pass of a loop, from some store that they could make under Before.
  bool leavesWorkUndone(llvm::ArrayRef<FactExpression> Further,
                        llvm::ArrayRef<FactExpression> Before);
  /// Whether the kernel's terms tell groups and the work-items in them apart.
  bool hasGroups();

  /// Whether two work-items of a group never meet in these accesses, whichever
  /// barriers lie between them.
  bool areApartInGroup(const Access &First, const Access &Second,
                       const MemoryObject &Object);

private:
  class Attempt;

  const Survey &survey();

  const KernelModel &Model;
  std::unique_ptr<Survey> Surveyed;
  /// Shared by the calls of areApartInGroup.
  std::unique_ptr<Attempt> ForBarriers;
};

} // namespace clcheck

#endif
