#ifndef CLCHECK_ANALYSIS_SIMULATION_RACEDETECTOR_H
#define CLCHECK_ANALYSIS_SIMULATION_RACEDETECTOR_H

#include "Analysis/Simulation/Memory.h"

namespace clcheck {

/// The value that an access reads or writes.
struct Moving {
  uint32_t Hash = 0;
  /// A write that leaves memory as it was.
  bool IsSilent = false;
};

/// One access by one work-item, and how far synchronisation had come.
struct Touch {
  /// Stands for the whole group, in an async copy.
  static constexpr uint32_t NoItem = ~0U;

  const Access *Made;
  /// Numbers within the trial and within the group.
  uint32_t Group, SubGroup, Item;
  /// Barriers that the group has passed, and those among them that fence the
  /// memory in question. Both again with the sub-group's own barriers added.
  uint32_t Barriers, Fences, SubGroupBarriers, SubGroupFences;
  /// Empty if it is not tracked.
  std::optional<Moving> Value;
  /// Of the outermost loops around the access.
  std::array<uint16_t, 3> Passes = {0, 0, 0};
  /// In steps since the start of the trial.
  uint32_t Time = 0;
  /// The other lanes of a vector, which a store to one lane writes back.
  bool IsWriteBack = false;
  /// Within one aligned word.
  uint8_t Bytes = 0;
};

struct Collision {
  const Touch &Earlier;
  int64_t Offset;
  /// A barrier lies between the two, but does not fence this memory.
  bool LacksFence;
  /// It makes no difference which comes first.
  bool IsHarmless;
};

/// Remembers enough of the accesses to each word to find, for every pair of
/// places in the kernel that race there, one pair of work-items that do.
class RaceDetector {
public:
  void reset() {
    Lines.clear();
    WordCount = 0;
  }

  /// Returns the number of earlier touches that it had to look at. It sets
  /// Now.Bytes.
  unsigned record(const Place &At, uint64_t Size, Touch &Now,
                  llvm::function_ref<void(const Collision &)> Report);

private:
  struct Word {
    llvm::SmallVector<Touch, 2> Touches;
    /// The group and item that wrote last.
    std::pair<uint32_t, uint32_t> Writer = {Touch::NoItem, Touch::NoItem};
    bool HasChanged = false;
  };

  static void remember(Word &History, const Touch &Now);

  static constexpr unsigned LineShift = 5;
  /// For each word of an aligned block, 1 + its place in Words, or 0.
  using Line = std::array<uint32_t, (1 << LineShift) / 4>;

  Word &wordAt(Line &Near, int64_t Offset);

  /// Those beyond WordCount are left from an earlier launch.
  std::vector<Word> Words;
  uint32_t WordCount = 0;
  llvm::DenseMap<std::pair<uint64_t, int64_t>, Line> Lines;
};

} // namespace clcheck

#endif
