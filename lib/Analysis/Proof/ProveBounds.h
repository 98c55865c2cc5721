#ifndef CLCHECK_ANALYSIS_PROOF_PROVEBOUNDS_H
#define CLCHECK_ANALYSIS_PROOF_PROVEBOUNDS_H

#include "Analysis/Proof/ProofState.h"

namespace clcheck {

/// The bytes from an access's first to its last, if it touches any.
Polynomial spanOf(ProofState &State, const Access &Made);
/// False for a copy of no elements.
Formula touchesAny(ProofState &State, const Access &Made);

/// The access must be resolved, and all its objects must have a size.
Failure proveInBounds(ProofState &State, const Access &Made);

/// That the work-item makes the access, and leaves its array. It makes the
/// terms that proveInBounds needs.
Formula overrunOf(ProofState &State, const Access &Made);

} // namespace clcheck

#endif
