#ifndef CLCHECK_ANALYSIS_PROOF_LOCATEITEMS_H
#define CLCHECK_ANALYSIS_PROOF_LOCATEITEMS_H

// These bisect a stated range, and return global ids less the offset. Where the
// terms are not exact, the work-item may do nothing of the kind.

#include "Analysis/Proof/ProofState.h"

namespace clcheck {

Extent firstItemWith(ProofState &State, Formula Holds);
/// In each dimension by itself.
Extent lastItemAt(ProofState &State, Block Member);

} // namespace clcheck

#endif
