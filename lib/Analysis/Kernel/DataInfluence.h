#ifndef CLCHECK_ANALYSIS_KERNEL_DATAINFLUENCE_H
#define CLCHECK_ANALYSIS_KERNEL_DATAINFLUENCE_H

#include "Analysis/Kernel/Uniformity.h"

namespace clcheck {

enum class Side : uint8_t { Low, High };

/// What the contents of buffers decide. A sensible caller passes sensible data,
/// so a fault that the data alone could avoid is not the kernel's. Nothing here
/// enters a proof; it only keeps findings back.
class DataInfluence {
public:
  DataInfluence(const ControlFlow &Flow, const Accesses &Memory,
                const Uniformity &Uniform);

  /// How widely the data behind a value differs; empty if there is none.
  std::optional<Spread> on(const llvm::Value &Computed) const;
  /// The same, for the branches that decide whether Member runs.
  std::optional<Spread> onRunning(Block Member) const;

  /// Whether one flag in memory, or a float argument, can keep a whole group
  /// from Member.
  bool isSwitchedByData(Block Member) const;

  /// Whether data decides how far the value goes towards one side, with no
  /// clamp or test of the kernel's own to show what it admits. Length is that
  /// of the array that it indexes, or 0.
  bool isUnlimited(const llvm::Value &Index, Side Towards, Position Where,
                   uint64_t Length) const;

  /// Whether a limit loaded from memory keeps an index or address in check, as
  /// in "if (i < count[0])".
  bool isLimitedByData(const llvm::Value &Index, Block In) const;

  /// Whether some branch waits on the result of an atomic, or tests who has won
  /// it. Such protocols order accesses without a barrier.
  bool awaitsAtomic() const;

  /// Whether what the object holds depends on data.
  bool fills(const MemoryObject &Object) const {
    return Object.HoldsInput || Contents[Object.Id].Data;
  }

private:
  struct Taint {
    /// One more than the spread; 0 for none.
    uint8_t Data = 0;
    bool FromAtomic = false;

    bool absorb(const Taint &Other);
  };
  class LimitFinder;

  Taint compute(const llvm::Instruction &Step) const;
  Taint ofDecision(Block Member) const;
  Taint taintOf(const llvm::Value &Computed) const;
  /// The values that the branch compares with a limit from memory, and the
  /// counters and ids behind them.
  const ValueSet &limitedByDataAt(Block Controller) const;

  const ControlFlow &Flow;
  const Accesses &Memory;
  const Uniformity &Uniform;
  llvm::DenseMap<const llvm::Value *, Taint> Values;
  std::vector<Taint> Contents;
  mutable llvm::DenseMap<Block, ValueSet> LimitedByData;
};

} // namespace clcheck

#endif
