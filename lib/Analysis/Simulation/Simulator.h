#ifndef CLCHECK_ANALYSIS_SIMULATION_SIMULATOR_H
#define CLCHECK_ANALYSIS_SIMULATION_SIMULATOR_H

#include "Analysis/Simulation/Code.h"
#include "Analysis/Simulation/Handshakes.h"

namespace clcheck {

/// How much of a launch to run.
struct Plan {
  enum class Items : uint8_t {
    All,
    /// A few from the edges of their groups. That is quick, and shows coverage
    /// and margins roughly, but no faults.
    Sample,
    /// Those that met the first of Sought, and a few more. What the others
    /// would have computed is unknown.
    Witnesses,
  };

  /// For Items::All. Where groups affect each other, an end of the range comes
  /// with its neighbours.
  enum class Groups : uint8_t { AllEdges, First, Last, BothEnds };

  Items Runs = Items::All;
  Groups Among = Groups::AllEdges;
  /// The trial ends once each of these, or a race of the same gap, is seen.
  llvm::ArrayRef<const Fault *> Sought;
  /// Whether a fault that is seen counts for that; null if all do.
  llvm::function_ref<bool(const Fault &)> Counts;
  /// The trial also ends at a fault for which this holds. It may be null.
  llvm::function_ref<bool(const FaultKey &)> EndsAt;
  uint64_t MostSteps = Trial::MostSteps;
};

/// Runs a kernel's slice on concrete launches. Each work-item runs alone up to
/// the next collective call, which is one of the schedules that OpenCL allows;
/// so whatever goes wrong here can go wrong on a device. What is not modelled
/// yields unknown values. No address is drawn from those, but a test on unknown
/// data goes either way.
///
/// Simulator.cpp chooses and schedules work-items, Collectives.cpp lets them
/// meet, Execute.cpp steps through one, ExecutePlain.cpp does so quickly while
/// all is known, ExecuteControl.cpp steps over branches and passes, and
/// ExecuteMemory.cpp performs and judges its accesses.
class Simulator {
public:
  Simulator(const KernelModel &Model, const Watch &Watched, const Slice &Needed,
            llvm::ArrayRef<Input> Inputs, llvm::ArrayRef<int64_t> Constants);

  Trial run(const Launch &Run, const Plan &Wanted = {});

  /// From now on no pass and no group is left out, and memory keeps its input.
  void runEverything();
  const SimulatedMemory &memory() const { return Storage; }
  /// Of the last trial: one past the last byte of the object that was touched.
  int64_t reachOf(const MemoryObject &Object) const { return Reach[Object.Id]; }

  /// Whether each work-item can run without the others.
  bool areItemsApart() const { return !HasCollectives && !HasUnsetLocals; }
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
    /// It has used up its share of steps, or cannot tell its way to the next
    /// barrier. The others still run as far as they can.
    bool IsStuck = false;
    /// How often it has stepped over code that may hold barriers. Accesses of
    /// different epochs count as ordered.
    uint32_t Epoch = 0;
    uint32_t SubGroup = 0;
    Extent GlobalId = {};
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
    /// The blocks hold a barrier or an assumption.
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

  void startTrial(const Launch &Run, const Plan &Wanted);
  llvm::SmallVector<Extent> groupsAtEnds() const;
  llvm::SmallVector<Extent> groupsToRun() const;
  llvm::SmallVector<uint32_t> itemsToRun(const Extent &Group,
                                         const Extent &Size) const;
  bool skipRepetition(const Extent &Group);
  void runGroup(const Extent &Group);

  bool meet(Items Members, bool InSubGroup);
  std::strong_ordering compareProgress(const Item &Left,
                                       const Item &Right) const;
  void reportDivergence(const Item &Arrived, const Item &Absent);
  void checkArguments(const llvm::CallBase &Call, Party Arrived);
  void passBarrier(const Step &At, const Item &First, bool InSubGroup);
  void combine(const Step &At, Party Arrived);
  void exchange(const Step &At, Party Arrived);

  void execute(Item &Running);
  void executePlain(Item &Running, uint64_t Until);
  void executeLanes(const Step &At, Item &Running);
  Cell decide(const Step &At, Cell A, Cell B) const;
  void noteOutcome(const Step &At, const Cell &A, const Cell &B,
                   const Cell &Result);
  void executeOpaque(const Step &At, Item &Running);
  void executeVector(const Step &At, Cell *Own);
  void executeUnknown(const Step &At, Item &Running);
  void checkLimit(const Step &At, const Item &Running);
  uint32_t branch(const Step &At, Item &Running);
  void skipPasses(const Edge &Back, Item &Running);
  Region summarizeRegion(Block Branching) const;
  void skipRegion(const Step &At, Item &Running);
  uint64_t answer(Query Asks, uint64_t Dimension, const Item &Asking) const;
  void noteRun(const Step &At, const Item &Running);
  void noteUse(const Cell &Used, const Step &At, const Item &Running);
  void noteEffect(const Cell &Used, const Step &At, const Item &Running);

  void executeMemory(const Step &At, Item &Running);
  void executeAtomic(const Step &At, Item &Running, const Place &Target);
  void executeBulk(const Step &At, Item &Running);
  void startCopy(const Step &At, Party Arrived);
  void finishCopies(const Step &At, Item &First);
  Place startOf(const MemoryObject &Object, const Item &Running) const;
  std::optional<Place> resolve(const Access &Made, const Item &Running,
                               uint64_t Size);
  std::optional<Place> pixelOf(const Access &Made, const Item &Running) const;
  void reportBounds(const Access &Made, const Item &Running, const Place &At,
                    uint64_t Size, size_t Level);
  void observe(const Access &Made, const Item &Running, const Place &At,
               uint64_t Size, std::optional<Moving> Value);
  Touch touchOf(const Access &Made, const Item &Running,
                const MemoryObject &Object) const;
  bool isOrdered(const Touch &Earlier, const Touch &Later) const;
  void reportUnset(const Access &Made, const Item &Running, const Place &At);
  void reportRace(const Touch &Later, const Item &Running, const Place &At,
                  const Collision &Hit);

  Fault *findFault(const FaultKey &Key);
  /// Null if it has been recorded, and this occurrence is no worse.
  Fault *addFault(FaultKey Key, const Item &Running, bool IsHarmless = false);
  bool mayTurnIntoRace(const Fault &Seen);
  void crossOff(const Fault &Seen);
  const Cell &cellOf(const Item &Running, const llvm::Value &Held) const {
    return Running.Cells[Compiled.registerOf(Held)];
  }
  const Step &waitingAt(const Item &Waiting) const {
    return Compiled.Steps[Waiting.Next];
  }
  /// Gives up on the current group. The others can still run.
  void stop() { Now.IsComplete = IsRunning = false; }
  /// Ends the trial, which then shows nothing but the faults that it has.
  void abandon() {
    stop();
    Now.IsInconclusive = Now.IsAbandoned = true;
    Limit = 0;
  }

  const KernelModel &Model;
  const Watch &Watched;
  const Slice &Needed;
  llvm::ArrayRef<Input> Inputs;
  Code Compiled;
  bool HasCollectives = false, HasUnsetLocals = false;
  /// By dimension: whether groups that differ in it alone may act differently.
  std::array<bool, 3> TellsApart = {false, false, false};
  /// The cells of the branches that a divergence may be blamed on.
  llvm::SmallSetVector<Register, 8> Decisions;
  SimulatedMemory Storage;
  RaceDetector Races;
  Handshakes Published;
  /// A fence or a barrier makes relaxed atomics release and acquire.
  bool HasFences = false;
  bool RunsEverything = false;
  /// By call that is not followed: the arrays that it may write.
  llvm::DenseMap<const llvm::Instruction *,
                 llvm::SmallVector<const MemoryObject *, 4>>
      Escaped;
  /// By read.
  llvm::DenseMap<const llvm::Instruction *, bool> SharesPhaseWithWrite;
  std::vector<Cell> Cells;
  std::vector<Cell> Scratch;
  llvm::DenseMap<Block, Region> Regions;
  uint64_t Taken = 0;

  // The state of one trial.
  Trial Now;
  /// Places in Now.Faults; see FaultKey::identity.
  llvm::DenseMap<FaultKey::Identity, uint32_t> FaultIndices;
  /// The races that are recorded, by their write and the barrier before them.
  llvm::DenseMap<std::pair<const Access *, const llvm::Instruction *>, unsigned>
      RaceCounts;
  Plan Planned;
  uint64_t Started = 0, Limit = 0;
  /// No loop is cut short before this pass.
  uint64_t KeptPasses = 0;
  /// By probe; see Launch::FreeTests.
  llvm::BitVector IsFree;
  /// On which accesses of different work-items have met, racing or not.
  llvm::SmallPtrSet<const MemoryObject *, 4> Contended;
  /// By object.
  std::vector<int64_t> Reach;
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
  /// In the current group. The absent are then taken to have passed the barrier
  /// too, so the search for races goes on; but values mean nothing any more.
  bool HasDiverged = false;
};

/// The work-item with this number in a group of this size.
WorkItem workItemAt(const Extent &Group, const Extent &Size, uint64_t Number);

} // namespace clcheck

#endif
