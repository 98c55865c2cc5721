#ifndef CLCHECK_ANALYSIS_PROOF_SECONDITEM_H
#define CLCHECK_ANALYSIS_PROOF_SECONDITEM_H

#include "Analysis/Proof/ProofState.h"

namespace clcheck {

/// By how many passes the second work-item is ahead of the first, in the loops
/// for which that is known.
using PassLeads = std::map<const llvm::Loop *, int>;

/// Turns the terms of a work-item at the block Theirs into those of another,
/// which shares a unit with the one at Mine. What the two have in common keeps
/// its atoms, and so cancels out before any solver sees it.
Substitution secondItem(ProofState &State, Spread Shared, Block Mine,
                        Block Theirs, PassLeads Leads);

/// Makes the terms that proveAgreement needs.
void encodeAgreement(ProofState &State, const llvm::Value &Computed, Block In);
/// Whether two work-items of a unit that get to a block in the same passes
/// compute the same value there.
Failure proveAgreement(ProofState &State, const llvm::Value &Computed, Block In,
                       Spread Unit);

} // namespace clcheck

#endif
