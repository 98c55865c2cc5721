#ifndef CLCHECK_ANALYSIS_WITNESS_SIMULATOR_H
#define CLCHECK_ANALYSIS_WITNESS_SIMULATOR_H

#include "Analysis/Witness/Code.h"
#include "Analysis/Witness/RaceDetector.h"

namespace clcheck {

/// Runs a kernel's slice on concrete launches. Each work-item runs alone up to
/// the next collective call, which is one of the schedules that OpenCL allows;
/// so whatever goes wrong here can go wrong on a device. What is not modelled
/// yields unknown values, and no fault is drawn from those.
///
/// Simulator.cpp schedules groups, Execute.cpp steps through one work-item, and
/// ExecuteMemory.cpp performs and judges accesses.
class Simulator {
public:
  static constexpr uint64_t StepsPerTrial = 2'000'000;

  Simulator(const KernelModel &Model, const Watch &Watched, const Slice &Needed,
            llvm::ArrayRef<Input> Inputs, llvm::ArrayRef<int64_t> Constants);

  /// Ends early once each of SoughtFaults, or a race of the same gap, is seen.
  Trial run(const Launch &Run, llvm::ArrayRef<const Fault *> SoughtFaults = {},
            uint64_t MostSteps = StepsPerTrial);

  const Code &code() const { return Compiled; }
  /// Over all trials.
  uint64_t stepsTaken() const { return Taken; }

private:
  struct Item {
    WorkItem Id;
    /// Within the group.
    uint32_t Number = 0;
    uint32_t Next = 0;
    Cell *Cells = nullptr;
    bool IsFinished = false;
    /// It has used up its share of steps, or met a call that is not followed.
    /// The others still run as far as they can.
    bool IsStuck = false;
  };
  struct Synchronisation {
    uint32_t Barriers = 0;
    /// For local, global and image memory.
    std::array<uint32_t, 3> Fences = {0, 0, 0};
  };
  struct PendingCopy {
    uint64_t Event;
    const Access *Side;
    Place Start;
    uint64_t Size;
  };
  /// What stepping over the blocks behind an undecidable branch comes to.
  struct Region {
    /// The blocks hold a barrier, or a call that is not followed.
    bool EndsGroup = false;
    uint64_t Steps = 0;
    /// The step at which the two ways meet again.
    uint32_t Next = 0;
    llvm::SmallSetVector<const MemoryObject *, 2> Written;
    /// The registers that become unknown, with their lanes.
    std::vector<std::pair<Register, unsigned>> Computed;
  };
  using Items = llvm::MutableArrayRef<Item>;
  using Party = llvm::ArrayRef<Item *>;

  void runGroup(const Extent &Group);
  bool meet(Items Members, bool InSubGroup);
  llvm::SmallVector<uint64_t, 8> positionOf(const Item &Waiting) const;
  void reportDivergence(const Item &Arrived, const Item &Absent);
  void checkArguments(const llvm::CallBase &Call, Party Arrived);
  void passBarrier(const Step &At, const Item &First, bool InSubGroup);
  void combine(const Step &At, Party Arrived);

  void execute(Item &Running);
  void executeLanes(const Step &At, Item &Running);
  void executeVector(const Step &At, Cell *Own);
  void executeUnknown(const Step &At, Item &Running);
  void checkLimit(const Step &At, const Item &Running);
  void branch(const Step &At, Item &Running);
  Region summarizeRegion(Block Branching) const;
  void skipRegion(const Step &At, Item &Running);
  uint64_t answer(Query Asks, uint64_t Dimension, const Item &Asking) const;
  void noteRun(const Step &At, const Item &Running);
  void noteUse(const Cell &Used, const Step &At, const Item &Running);
  void noteEffect(const Cell &Used, const Step &At, const Item &Running);

  void executeMemory(const Step &At, Item &Running);
  void executeAtomic(const Step &At, Item &Running, Place Target);
  void executeBulk(const Step &At, Item &Running);
  void startCopy(const Step &At, Party Arrived);
  void finishCopies(const Step &At, Item &First);
  std::optional<Place> resolve(const Access &Made, const Item &Running,
                               uint64_t Size);
  std::optional<Place> pixelOf(const Access &Made, const Item &Running) const;
  void reportBounds(const Access &Made, const Item &Running, Place At,
                    uint64_t Size, uint64_t Length);
  void observe(const Access &Made, const Item &Running, Place At, uint64_t Size,
               std::optional<Moving> Value);
  void reportUnset(const Access &Made, const Item &Running, Place At);
  void reportRace(const Touch &Later, const Item &Running, Place At,
                  const Collision &Hit);

  /// Null if it has been recorded, and this occurrence is no worse.
  Fault *addFault(FaultKey Key, const Item &Running, bool IsHarmless = false);
  void crossOff(const Fault &Seen);
  const Cell &cellOf(const Item &Running, const llvm::Value &Held) const {
    return Running.Cells[Compiled.registerOf(Held)];
  }
  const Step &waitingAt(const Item &Waiting) const {
    return Compiled.Steps[Waiting.Next];
  }
  uint32_t subGroupOf(const Item &Member) const {
    return Member.Number / Now.Run.SubGroupSize;
  }
  /// Gives up on the current group. The others can still run.
  void stop() { Now.IsComplete = IsRunning = false; }

  const KernelModel &Model;
  const Watch &Watched;
  const Slice &Needed;
  llvm::ArrayRef<Input> Inputs;
  Code Compiled;
  bool HasCollectives = false;
  /// The cells of the branches that a divergence may be blamed on.
  llvm::SmallSetVector<Register, 8> Decisions;
  SimulatedMemory Storage;
  RaceDetector Races;
  std::vector<Cell> Cells;
  llvm::SmallVector<Cell> Scratch;
  llvm::DenseMap<Block, Region> Regions;
  uint64_t Taken = 0;

  // The state of one trial.
  Trial Now;
  uint64_t Limit = 0;
  bool IsRunning = false;
  std::vector<const Fault *> Sought;
  std::vector<uint64_t> InputBits;
  /// By object, in bytes.
  std::vector<std::optional<uint64_t>> Sizes;
  /// By probe: the first work-item to get there, and the latest.
  struct Visitors {
    Extent FirstId;
    uint32_t Group, Item;
  };
  std::vector<Visitors> Visits;
  /// The ids and sizes of the groups run so far; the last is the current one.
  std::vector<std::pair<Extent, Extent>> Groups;
  Synchronisation GroupSync;
  std::vector<Synchronisation> SubGroupSync;
  const llvm::Instruction *LastBarrier = nullptr;
  std::vector<PendingCopy> Copies;
  /// The current group's reads of local memory that was unwritten at the time.
  std::vector<std::pair<const Access *, Place>> EarlyReads;
  uint64_t Events = 0;
  /// After a divergence, values and accesses mean nothing.
  bool HasDiverged = false;
};

/// The work-item with this number in a group of this size.
WorkItem workItemAt(const Extent &Group, const Extent &Size, uint64_t Number);

} // namespace clcheck

#endif
