#ifndef CLCHECK_ANALYSIS_FACTS_KERNELFACTS_H
#define CLCHECK_ANALYSIS_FACTS_KERNELFACTS_H

#include "Analysis/Facts/Contracts.h"
#include "Analysis/Facts/Narrator.h"
#include "Analysis/Witness/Screen.h"
#include "Core/Gap.h"
#include "Core/KernelReport.h"
#include "Frontend/IR/OperandMarks.h"

namespace clcheck {

/// What rules can learn about one kernel. Analyses run on first use.
class KernelFacts {
public:
  explicit KernelFacts(KernelDescription Kernel) : Model(std::move(Kernel)) {}

  const KernelModel &model() const { return Model; }
  const Narrator &narrator() const { return Words; }

  /// The faults of these kinds that a sensible caller cannot avoid, in the
  /// order in which they happen. The kinds must lie in the same parts.
  std::vector<const Witness *> faults(std::initializer_list<FaultKind> Kinds);

  /// The same for the operands that have this role.
  std::vector<const Witness *> badOperands(OperandRole Role);

  /// For one of those faults. Empty unless wantReproducers was called.
  Reproducer reproducerOf(const Witness &Shown) const;
  void wantReproducers() { WantsReproducers = true; }

  /// The barriers that are proved to order nothing, even if all of them go.
  std::vector<const llvm::CallBase *> redundantBarriers();

  /// What the search for witnesses shows. Empty if it takes a proof to tell.
  std::optional<Verdict> verdictOfSearch(Property Wanted);
  bool prove(Property Wanted);
  Verdict verdict(Property Wanted);
  /// Everything that stands in the way of a proof. Empty if the property is
  /// proved, or has a fault.
  std::vector<Obstacle> obstacles(Property Wanted);

  /// It leaves out the properties that have a fault.
  const Contract &contract();
  /// For one who knows that these properties have none.
  Contract contractFor(llvm::ArrayRef<Property> Wanted) {
    return clcheck::contractFor(Model, Proofs, Wanted);
  }
  /// Adds a note with the condition of the kernel's contract that the stated
  /// launch breaks, if there is one that bears on a fault at this object.
  void noteBrokenCondition(Finding &Found, Property Violated,
                           const MemoryObject &Object);

  /// Anything could be proved of such a kernel.
  bool assumesTheImpossible() { return Proofs.hasContradiction(); }

  /// What stood in the way of the questions that were asked so far. The
  /// kernel's name is left for the caller to fill in.
  std::vector<Gap> gaps() const;
  /// For the same questions, why each suspect is no fault.
  std::vector<Note> reasons();

private:
  std::optional<Extent> knownGroup();
  void screenParts();
  const SearchResult &searched(Part Wanted);

  KernelModel Model;
  Narrator Words{Model};
  Prover Proofs{Model};
  /// Empty until the first search.
  SuspectsByPart Suspects;
  std::map<Part, SearchResult> Searched;
  std::set<FaultKind> Asked;
  std::optional<Contract> Offered;
  std::map<Property, std::vector<Clause>> Broken;
  bool WantsReproducers = false;
};

} // namespace clcheck

#endif
