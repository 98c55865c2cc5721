#ifndef CLCHECK_ANALYSIS_PROOF_REDUNDANTBARRIERS_H
#define CLCHECK_ANALYSIS_PROOF_REDUNDANTBARRIERS_H

#include "Analysis/Proof/Prover.h"

namespace clcheck {

/// The work-group barriers in the kernel's own body that order no two accesses
/// by different work-items, even if all of these barriers go. One in a helper
/// may be needed by another caller.
std::vector<const llvm::CallBase *>
findRedundantBarriers(const KernelModel &Model, Prover &Proofs);

} // namespace clcheck

#endif
