#ifndef CLCHECK_ANALYSIS_PROOF_INFERCONTRACT_H
#define CLCHECK_ANALYSIS_PROOF_INFERCONTRACT_H

#include "Analysis/Proof/Prover.h"
#include <map>

namespace clcheck {

struct InferredContract {
  std::vector<Clause> Assumes;
  /// Each property that was asked for, with what keeps it out of the contract.
  /// That is nothing if it is proved.
  std::map<Property, std::optional<Obstacle>> Outcomes;
};

/// Gathers the conditions that the proofs of these properties ask for, proves
/// them anew from the conditions' text, and drops each condition that is not
/// missed. So the search for conditions need not be trusted.
InferredContract inferContract(const KernelModel &Model, Prover &Proofs,
                               llvm::ArrayRef<Property> Wanted);

} // namespace clcheck

#endif
