#ifndef CLCHECK_ANALYSIS_SIMULATION_MEMORY_H
#define CLCHECK_ANALYSIS_SIMULATION_MEMORY_H

#include "Analysis/Kernel/Accesses.h"
#include "Analysis/Simulation/Arithmetic.h"
#include "Analysis/Simulation/Launch.h"

namespace clcheck {

/// A byte in simulated memory.
struct Place {
  const MemoryObject *Object;
  /// The work-item or group whose copy of the object it is; 0 if it is global.
  uint32_t Owner;
  int64_t Offset;

  Place operator+(uint64_t Bytes) const {
    return {Object, Owner, Offset + static_cast<int64_t>(Bytes)};
  }
  /// Identifies the aligned block of 2^Shift bytes that holds it.
  std::pair<uint64_t, int64_t> block(unsigned Shift) const {
    return {uint64_t(Object->Id) << 32 | Owner, Offset >> Shift};
  }
};

/// Sparse memory. Buffers have no end, and their contents are made up as they
/// are first read.
class SimulatedMemory {
public:
  /// Constants are the kernel's numbers, and Sentinels those that it compares
  /// data with.
  SimulatedMemory(llvm::ArrayRef<int64_t> Constants,
                  llvm::ArrayRef<double> Sentinels)
      : Constants(Constants), Sentinels(Sentinels) {}

  void reset(const Launch &Run);

  /// Scalar is the type of one lane.
  Cell load(const Place &From, const llvm::Type &Scalar, unsigned Size);
  void store(const Place &To, Cell Value, unsigned Size);
  void copy(const Place &To, const Place &From, uint64_t Size);

  /// Notes a write whose value does not matter.
  void markWritten(const Place &To, uint64_t Size);
  bool isUnwritten(const Place &At, uint64_t Size);

  /// Anything may have been written anywhere in this copy of an object.
  void forget(const Place &Any);

  /// The bytes that were made up for an object, by offset. They are kept only
  /// after keepInputs.
  using Contents = std::map<int64_t, uint8_t>;
  void keepInputs() { KeepsInputs = true; }
  Contents inputOf(const MemoryObject &Object) const {
    return Inputs.lookup(&Object);
  }

  /// The made-up value of an element or pixel.
  uint64_t invent(uint64_t Identity, uint64_t Position,
                  const llvm::Type &Scalar, unsigned Width) const;

private:
  static constexpr unsigned PageShift = 6;
  static constexpr unsigned PageSize = 1 << PageShift;
  enum class State : uint8_t { Unwritten, Known, Unknown };
  struct Page {
    std::array<uint8_t, PageSize> Bytes = {};
    std::array<State, PageSize> States = {};
    /// How often its object had been forgotten when it was last used.
    uint32_t Generation = 0;
  };

  using PageKey = std::pair<uint64_t, int64_t>;

  Page &pageOf(const Place &At) {
    PageKey Key = At.block(PageShift);
    RecentPage &Recent =
        RecentPages[(At.Object->Id * 5 + Key.second) % RecentPages.size()];
    if (Recent.Changes != Changes || Recent.Key != Key)
      Recent = {Key, &findPage(At), Changes};
    return *Recent.Held;
  }
  Page &findPage(const Place &At);
  /// Of those of the Size bytes at From that lie in its page.
  llvm::MutableArrayRef<State> statesInPage(const Place &From, uint64_t Size);
  Cell loadFromTable(const Place &From, unsigned Size);

  llvm::ArrayRef<int64_t> Constants;
  llvm::ArrayRef<double> Sentinels;
  DataPattern Pattern = DataPattern::Small;
  uint64_t Seed = 0;
  uint64_t GroupSize = 1;
  /// Those beyond the table's size are left from an earlier launch.
  std::deque<Page> Pages;
  llvm::DenseMap<PageKey, Page *> PageTable;
  /// Counts resets and calls of forget, each of which outdates the recent
  /// pages.
  uint64_t Changes = 1;
  struct RecentPage {
    PageKey Key;
    Page *Held = nullptr;
    uint64_t Changes = 0;
  };
  std::array<RecentPage, 64> RecentPages;
  /// Cell::Unset of the values that have one, by where they are stored.
  llvm::DenseMap<std::pair<uint64_t, int64_t>, uint32_t> UnsetValues;
  /// By object and owner.
  llvm::DenseMap<uint64_t, uint32_t> Generations;
  bool KeepsInputs = false;
  llvm::DenseMap<const MemoryObject *, Contents> Inputs;
  /// Values in constant tables, which outlive a launch: by object and size, and
  /// by offset.
  llvm::DenseMap<std::pair<uint64_t, int64_t>, Cell> TableValues;
};

} // namespace clcheck

#endif
