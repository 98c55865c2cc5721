#ifndef CLCHECK_ANALYSIS_PROOF_DELINEARIZE_H
#define CLCHECK_ANALYSIS_PROOF_DELINEARIZE_H

#include "Analysis/Proof/ProofState.h"

namespace clcheck {

/// What follows if two indices are equal.
struct Dimensions {
  /// One equation for each dimension. It is false if they are never equal.
  Formula Equal;
  /// It follows only under these.
  Conditions Needed;
};

/// Splits "y * w + x == y' * w + x'" into y == y' and x == x', where x and x'
/// are shown to differ by less than w. With MayAssume, conditions may show it.
Dimensions delinearize(ProofState &State, const Premises &Known,
                       const Polynomial &Mine, const Polynomial &Theirs,
                       bool MayAssume);

} // namespace clcheck

#endif
