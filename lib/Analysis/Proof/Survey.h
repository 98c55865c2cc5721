#ifndef CLCHECK_ANALYSIS_PROOF_SURVEY_H
#define CLCHECK_ANALYSIS_PROOF_SURVEY_H

#include "Analysis/Policy/LaunchShape.h"
#include "Analysis/Proof/Obstacle.h"

namespace clcheck {

/// What the cheap analyses leave to be proved.
struct Survey {
  /// A value that all work-items which make a call must agree on.
  struct Agreement {
    /// Null for events, which have no value that a proof could compare.
    const llvm::Value *Of;
    Block In;
    const llvm::CallBase *Call;
    /// Null for an argument.
    const llvm::Instruction *Branch;
  };

  explicit Survey(const KernelModel &Model);

  /// What stands in the way of every proof of the property.
  std::vector<Obstacle> unmodelledFor(Property Wanted) const;

  const KernelModel &Model;
  LaunchShape Shape;
  bool HasGroups;
  std::vector<Obstacle> Unmodelled;
  std::vector<Agreement> Agreements;
  /// Those that two work-items may race on, global memory first.
  std::vector<const MemoryObject *> Contended;
};

} // namespace clcheck

#endif
