#ifndef CLCHECK_ANALYSIS_PROOF_PROVER_H
#define CLCHECK_ANALYSIS_PROOF_PROVER_H

#include "Analysis/Kernel/Phases.h"
#include "Analysis/Proof/SymbolicItem.h"
#include <map>

namespace clcheck {

enum class Property : uint8_t { RaceFree, Convergent, InBounds };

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

/// Proves properties for every launch that the facts allow. Ranges and
/// uniformity are tried first, and the solver is started for what they leave.
/// ProveRaces.cpp holds the part about pairs of accesses.
class Prover {
public:
  enum class Effort : uint8_t { FirstObstacle, AllObstacles };

  explicit Prover(const KernelModel &Model) : Model(Model) {}

  /// Empty if the property is proved.
  std::vector<Obstacle> obstacles(Property Wanted, Effort Spent);

  /// Whether no launch satisfies the assumptions at the top of the kernel.
  bool hasContradiction();

  /// Whether two work-items of a group never meet in these accesses, whichever
  /// barriers lie between them.
  bool areApartInGroup(const Access &First, const Access &Second,
                       const MemoryObject &Object);

private:
  using Reason = Obstacle::Reason;
  /// Empty for a proof.
  using Outcome = std::optional<Reason>;
  struct Engine {
    std::unique_ptr<Solver> Logic;
    SymbolicItem One, Two;
  };

  bool isReducible() const;
  /// Null if Z3 is missing.
  Engine *engine();
  Outcome refute(Term Bad, std::initializer_list<const llvm::Value *> Inputs);

  Outcome proveInBounds(const Access &Made, const MemoryObject *&Blamed);
  std::optional<Obstacle> proveConvergent(const llvm::CallBase &Call);
  Outcome proveAgreement(const llvm::Value &Computed, Block In);
  Outcome provePair(const Access &First, const Access &Second,
                    const MemoryObject &Object);
  Term sharesPhase(const Access &First, const Access &Second,
                   const MemoryObject &Object);
  Term overlaps(const Access &First, const Access &Second,
                const MemoryObject &Object);
  void addRaces(const MemoryObject &Object, Effort Spent,
                std::vector<Obstacle> &Into);
  void addDivergences(Effort Spent, std::vector<Obstacle> &Into);
  void addUniformReads(std::vector<Obstacle> &Into);

  const KernelModel &Model;
  std::optional<std::unique_ptr<Engine>> Started;
  std::map<Fence, Phases> PhasesByFence;
  /// By the ids of the two accesses and of the object.
  std::map<std::array<unsigned, 3>, Outcome> Pairs;
  llvm::DenseMap<std::pair<const llvm::Value *, Block>, Outcome> Agreements;
};

} // namespace clcheck

#endif
