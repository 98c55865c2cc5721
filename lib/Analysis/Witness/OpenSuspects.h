#ifndef CLCHECK_ANALYSIS_WITNESS_OPENSUSPECTS_H
#define CLCHECK_ANALYSIS_WITNESS_OPENSUSPECTS_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Simulation/Code.h"

namespace clcheck {

/// A place that may have a fault, and that the search gave up on.
struct OpenSuspect {
  enum class Cause : uint8_t {
    Budget,
    /// At is a branch on a value that the simulator does not compute.
    UnknownCondition,
    /// At is an access whose address it does not compute.
    UnknownAddress,
    /// Every launch that was tried breaks the kernel's assumptions.
    NoLaunch,
    /// All launches ran to their end, and none got there.
    Unreached,
  };

  FaultKind Kind;
  Cause Because;
  const llvm::Instruction *At;
};

/// Keeps account of which suspects the trials of one search have put to the
/// test. It takes a trial that runs to its end, and knows the address there.
class Examination {
public:
  Examination(const KernelModel &Model, const Code &Compiled)
      : Model(Model), Compiled(Compiled), Reached(Compiled.probeCount()),
        Located(Model.Memory.all().size()) {}

  void add(const Trial &Allowed);
  /// A launch was not tried, for want of steps.
  void noteSpentBudget() { WasCutShort = true; }

  std::vector<OpenSuspect> openSuspects(const Watch &Watched) const;

private:
  /// Made is null unless At is an access.
  std::optional<OpenSuspect> judge(FaultKind Kind, const llvm::Instruction &At,
                                   const Access *Made) const;

  const KernelModel &Model;
  const Code &Compiled;
  /// In complete trials: by probe, and by Access::Id.
  llvm::BitVector Reached, Located;
  /// For the blocks that were stepped over, the branch that was to blame.
  llvm::DenseMap<Block, const llvm::Instruction *> SkippedBy;
  llvm::DenseSet<const llvm::Instruction *> Undecided;
  /// The first branch that ended a group; null if none did.
  const llvm::Instruction *Blocking = nullptr;
  bool HasTrial = false, HasCompleteTrial = false, WasCutShort = false;
};

} // namespace clcheck

#endif
