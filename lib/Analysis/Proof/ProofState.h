#ifndef CLCHECK_ANALYSIS_PROOF_PROOFSTATE_H
#define CLCHECK_ANALYSIS_PROOF_PROOFSTATE_H

#include "Analysis/Proof/Obstacle.h"
#include "Analysis/Proof/SymbolicItem.h"
#include "Core/Contract.h"

namespace clcheck {

/// What outlasts the encodings of a kernel that are made for one property.
struct ProofEffort {
  Budget Work;
  std::set<Obligation::Key> Refused;
  /// Whether conditions on the caller may be taken on where a proof needs them.
  bool MayAssume = false;
  Means Allowed = Means::BitSolver, Used = Means::Elimination;
};

/// One encoding of a kernel, what is known at each of its blocks, and the ways
/// to ask about it. Nothing that it answers counts unless discharge succeeds
/// after the last term was encoded.
///
/// TakeConditions.cpp keeps the conditions that are taken on.
class ProofState {
public:
  ProofState(const KernelModel &Model, bool HasGroups,
             llvm::ArrayRef<FactExpression> Further, ProofEffort &Effort);

  /// Proves the obligations that have arisen. If that fails, some are refused
  /// now, and the kernel must be encoded anew.
  bool discharge();

  const Premises &premisesAt(Block Member);
  const Premises &under(const Premises &Known, Formula Holds);

  /// What it takes for all the goals to be at least zero: nothing, or with
  /// MayAssume some conditions. Empty if they are not shown.
  std::optional<Conditions> derive(const Premises &Known,
                                   llvm::ArrayRef<Polynomial> Goals,
                                   bool MayAssume);
  /// Takes on conditions, for the launches that get to all these blocks.
  void assume(const Conditions &Needed, llvm::ArrayRef<Block> For);
  void assume(const Clause &Guess);
  Formula formulaOf(const Clause &Stated);
  /// Those that were taken on.
  std::vector<Clause> clauses();

  /// Asks the solver whether Bad can hold. Inputs are what it is about.
  Failure refute(Formula Bad, llvm::ArrayRef<const llvm::Value *> Inputs,
                 Means AtMost = Means::BitSolver);

  const KernelModel &Model;
  ProofEffort &Effort;
  Algebra Terms;
  SymbolicLaunch Launch;
  SymbolicItem Item;

private:
  const Premises &premisesOnEntry(Block Member);
  std::optional<Conditions> deriveOne(const Premises &Known,
                                      const Polynomial &Goal, bool MayAssume,
                                      unsigned Splits);
  bool discharge(const Obligation &Needed);
  Formula relevantFacts(Formula Bad);
  const Premises &pastFirstItem(const Premises &Known, const Polynomial &Goal);

  Formula formulaOf(const Condition &Needed);
  bool isExtent(const Atom &Parameter) const;
  Polynomial plainerLimit(const Polynomial &Exact, llvm::ArrayRef<Block> For);
  Polynomial withoutFactors(const Polynomial &Whole, const Premises &Known);
  Polynomial projection(const Condition &Whole);

  Eliminator Bounds;
  Premises &Root;
  size_t Discharged = 0;
  Conditions Assumed;
  std::vector<Clause> Guessed;
  llvm::DenseMap<Block, const Premises *> OnEntry;
  llvm::DenseMap<std::pair<const Premises *, Formula>, const Premises *> Nested;
  /// The places at which each goal is known to hold.
  std::map<Polynomial, llvm::SmallVector<const Premises *, 1>> Shown;
};

} // namespace clcheck

#endif
