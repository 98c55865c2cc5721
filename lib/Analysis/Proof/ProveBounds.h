#ifndef CLCHECK_ANALYSIS_PROOF_PROVEBOUNDS_H
#define CLCHECK_ANALYSIS_PROOF_PROVEBOUNDS_H

#include "Analysis/Proof/ProofState.h"

namespace clcheck {

/// The bytes from an access's first to its last, if it touches any.
Polynomial spanOf(ProofState &State, const Access &Made);
/// False for a copy of no elements.
Formula touchesAny(ProofState &State, const Access &Made);

/// Makes the terms that proveInBounds needs.
void encodeBounds(ProofState &State, const Access &Made);
/// The access must be resolved, and all its objects must have a size.
Failure proveInBounds(ProofState &State, const Access &Made);

} // namespace clcheck

#endif
