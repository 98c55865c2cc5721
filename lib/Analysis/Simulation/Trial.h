#ifndef CLCHECK_ANALYSIS_SIMULATION_TRIAL_H
#define CLCHECK_ANALYSIS_SIMULATION_TRIAL_H

#include "Analysis/Kernel/DataInfluence.h"
#include "Analysis/Simulation/Launch.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace clcheck {

/// The questions that a simulation is to answer. The rest of the kernel is run
/// only as far as these depend on it.
struct Watch {
  /// Watches nothing.
  explicit Watch(const Accesses &Memory)
      : Bounds(Memory.all().size()), Races(Memory.objects().size()),
        UnsetReads(Races) {}

  /// Level 0 is the whole object, and the others are Access::Subscripts.
  static uint32_t boundsBit(size_t Level, Side Towards) {
    return 1U << (2 * std::min<size_t>(Level, 15) + (Towards == Side::High));
  }

  /// By Access::Id: the ends at which to report an index; see boundsBit.
  std::vector<uint32_t> Bounds;
  /// By MemoryObject::Id.
  llvm::BitVector Races, UnsetReads;
  llvm::SmallVector<const llvm::CallBase *> Collectives;
  bool Copies = false;
  /// Accesses whose alignment, marks whose operand, and 32-bit products whose
  /// result is to be checked.
  llvm::SmallSetVector<const llvm::Instruction *, 4> Limits;
  /// Also compute what is stored. Only that tells a harmless race or unset read
  /// from a harmful one, and it is much slower.
  bool TracksValues = false;

  /// False if each group can be judged without the others.
  bool SpansGroups = true;
  /// Global ids, less the offset, whose groups are run though they lie at no
  /// edge of the range.
  std::vector<Extent> InnerItems;

  bool isEmpty() const {
    return llvm::none_of(Bounds, llvm::identity()) && Races.none() &&
           UnsetReads.none() && Collectives.empty() && !Copies &&
           Limits.empty() && !TracksValues;
  }
};

enum class FaultKind : uint8_t {
  /// At is the collective and Other the branch that parts the work-items.
  Divergence,
  UnequalArguments,
  OutOfBounds,
  /// At is the later access and Other the earlier.
  RaceInGroup,
  RaceBetweenGroups,
  /// At is the load, or the stand-in for an unset variable.
  UnsetRead,
  /// At is the copy and Other the access, or null at the end of the kernel.
  UnfinishedCopy,
  // The remaining kinds come from Watch::Limits.
  Misaligned,
  /// At is the operand's mark; see Frontend/IR/OperandMarks.h.
  BadOperand,
  /// At is the multiplication.
  ProductOverflow,
};

struct FaultKey {
  FaultKind Kind;
  const llvm::Instruction *At;
  const llvm::Instruction *Other = nullptr;

  bool isRace() const {
    return Kind == FaultKind::RaceInGroup ||
           Kind == FaultKind::RaceBetweenGroups;
  }
  bool involves(const llvm::Instruction &Step) const {
    return At == &Step || Other == &Step;
  }
  using Identity = std::tuple<FaultKind, const void *, const void *>;
  /// The two accesses of a race may meet in either order.
  Identity identity() const {
    return isRace() && std::less()(Other, At) ? Identity(Kind, Other, At)
                                              : Identity(Kind, At, Other);
  }
  bool operator==(const FaultKey &Key) const {
    return identity() == Key.identity();
  }
};

/// A fault as it happened.
struct Fault {
  FaultKey Key;
  WorkItem Item;
  WorkItem OtherItem;
  const Access *Made = nullptr;
  const Access *OtherMade = nullptr;
  const MemoryObject *Object = nullptr;
  /// In bytes from the start of Object, or the index if Length is set.
  int64_t Offset = 0;
  /// Of the subscript that is exceeded; 0 if it is the whole object.
  uint64_t Length = 0;
  /// Of the access, and of the whole object if that is known.
  uint64_t Size = 0;
  std::optional<uint64_t> ObjectSize;
  /// The differing argument, and its values for Item and OtherItem. Or the bad
  /// operand, or the two factors, with their signs extended.
  unsigned Argument = 0;
  std::array<uint64_t, 2> Values = {0, 0};
  /// The barrier that the group passed last, if any.
  const llvm::Instruction *LastBarrier = nullptr;
  /// A barrier lies between the racing accesses, with the wrong fence.
  bool LacksFence = false;
  /// The racing stores are to different lanes of one vector.
  bool SharesVector = false;
  /// Positive if Made is in a later pass than OtherMade of a loop around both,
  /// negative if in an earlier one.
  int PassOrder = 0;
  /// Where an unset value was first computed with, and where it took effect.
  const llvm::Instruction *FirstUse = nullptr;
  const llvm::Instruction *Effect = nullptr;
  /// The counters of the loops around it.
  llvm::SmallVector<std::pair<llvm::StringRef, int64_t>, 2> Counters;
  /// The most passes that one of those loops had completed.
  uint64_t LatestPass = 0;
  /// Equal values were stored, or the unset value had no effect.
  bool IsHarmless = false;
  /// Trial::Progress at the time.
  uint64_t Progress = 0;

  /// Whether two races come of one missing barrier: on one array, and after the
  /// same barrier or both between groups.
  bool sharesGapWith(const Fault &Race) const {
    return Key.isRace() && Key.Kind == Race.Key.Kind && Object == Race.Object &&
           (Key.Kind == FaultKind::RaceBetweenGroups ||
            LastBarrier == Race.LastBarrier);
  }
};

/// What one instruction did during a trial, as a set of bits.
enum Behaviour : uint8_t {
  /// A test, the choice of a min or max, or whether a quotient is other than 0.
  WasFalse = 1,
  WasTrue = 2,
  /// An access, a collective or an effect of an unset value.
  Ran = 1,
  RanAcrossX = 2,
  RanAcrossY = 4,
  RanAcrossZ = 8,
  RanWithinGroup = 16,
  RanAcrossGroups = 32,
  /// A loop ran twice, or three times.
  Repeated = 1,
  RepeatedAgain = 2,
};

/// The least and the most that a test's first operand exceeded its second, or
/// that a loop ran. It shows how far a launch is from flipping the test.
struct Margin {
  int64_t Least = INT64_MAX, Most = INT64_MIN;

  void add(int64_t Seen) {
    Least = std::min(Least, Seen);
    Most = std::max(Most, Seen);
  }
};

/// One simulated launch.
struct Trial {
  static constexpr size_t MostFaults = 128;
  static constexpr uint64_t MostSteps = 3'000'000;

  Launch Run;
  /// The first occurrence of each.
  std::vector<Fault> Faults;
  /// Reads of local memory that no work-item wrote, before or after.
  llvm::SmallSetVector<const llvm::Instruction *, 4> UnfilledReads;
  /// Those too that came before the write.
  llvm::SmallSetVector<const llvm::Instruction *, 4> EarlyReads;
  /// Behaviour by probe; see Code::probeOf.
  std::vector<uint8_t> Coverage;
  /// By probe, in a sample only.
  std::vector<Margin> Margins;
  /// By Access::Id: whether its address was ever known, and ever unknown.
  llvm::BitVector Located, Unlocated;
  /// The branches whose condition was unknown, and whether that ended a group.
  llvm::SmallMapVector<const llvm::Instruction *, bool, 2> Undecided;
  /// How many times a whole group got to a barrier or to the end.
  uint64_t Progress = 0;
  uint64_t Steps = 0;
  bool IsComplete = true;
  /// It ended at the faults that were sought, or in a loop too long to follow,
  /// so the lack of another fault means nothing.
  bool IsInconclusive = false;
  /// It is inconclusive even about the phases that it got through.
  bool IsAbandoned = false;
  /// Only some of its work-items were run, to save time.
  bool IsThinned = false;
  /// False if the launch breaks an assumption.
  bool IsAllowed = true;
  /// At any collective, watched or not.
  bool HasDiverged = false;

  /// Whether no trial would have been given the steps to end it.
  bool isTooLong() const { return Steps >= MostSteps; }
  const Fault *find(const FaultKey &Key) const {
    auto Found = llvm::find_if(
        Faults, [&](const Fault &Seen) { return Seen.Key == Key; });
    return Found == Faults.end() ? nullptr : &*Found;
  }
};

} // namespace clcheck

#endif
