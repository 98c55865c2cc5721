#ifndef CLCHECK_ANALYSIS_FACTS_CONTRACTS_H
#define CLCHECK_ANALYSIS_FACTS_CONTRACTS_H

#include "Analysis/Proof/Prover.h"

namespace clcheck {

bool Contract::*guaranteeOf(Property Wanted);

/// For these properties, with the reason for each that it leaves out.
Contract contractFor(const KernelModel &Model, Prover &Proofs,
                     llvm::ArrayRef<Property> Wanted);

/// The conditions that the kernel needs for a property whatever its launch, and
/// that the facts break.
std::vector<Clause> brokenClauses(const KernelModel &Model, Property Wanted);

} // namespace clcheck

#endif
