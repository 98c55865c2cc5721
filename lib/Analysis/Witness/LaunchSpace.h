#ifndef CLCHECK_ANALYSIS_WITNESS_LAUNCHSPACE_H
#define CLCHECK_ANALYSIS_WITNESS_LAUNCHSPACE_H

#include "Analysis/Witness/Slice.h"

namespace clcheck {

/// The launches that a sensible caller might choose for a kernel. What the
/// facts state is the same in all of them. The rest is drawn from the kernel
/// itself: the ids that it reads, its array lengths and the numbers it tests.
class LaunchSpace {
public:
  /// Returns false to end the enumeration.
  using Visitor = llvm::function_ref<bool(const Launch &)>;

  LaunchSpace(const KernelModel &Model, const Slice &Needed);

  llvm::ArrayRef<Input> inputs() const { return Inputs; }
  llvm::ArrayRef<int64_t> constants() const { return Constants; }
  /// Whether the caller chooses this input, and it matters.
  bool isFree(size_t Index) const { return Roles[Index].IsFree; }

  /// The likeliest ones, to look for faults in.
  std::vector<Launch> starters() const;
  std::vector<Launch> startersFor(const Extent &Local) const;
  /// Variations of Base that may make Test come out another way.
  std::vector<Launch> aimedAt(const llvm::Instruction &Test,
                              const Launch &Base) const;
  /// Everything worth trying to avoid a fault that Witness has. False if Visit
  /// ended it.
  bool forEachAlternative(const Launch &Witness, Visitor Visit) const;
  /// More of the same, at random; Seed makes it repeatable.
  Launch mutated(Launch Base, uint64_t Seed) const;

private:
  struct Usage {
    bool LocalId = false, GlobalId = false, GroupId = false;
    /// The global id serves as a local one, so the range is one group.
    bool IsOneGroup = false;
  };
  struct Role {
    bool IsFree = false;
    std::optional<int64_t> Stated;
    /// The dimension whose global or local ids it limits.
    std::optional<unsigned> LimitsGlobal, LimitsLocal;
    bool BoundsLoop = false;
  };
  /// A rule of thumb for the arguments; see valueFor.
  enum class Habit : uint8_t;

  void findInputs();
  void findUsage(const llvm::Instruction &Step);
  void findRoles(const llvm::Instruction &Test);
  void findSizes();
  void addSize(Extent Size);
  void resize(Launch &Run, const Extent &Local, uint64_t Groups) const;
  Launch make(const Extent &Local, Habit Style) const;
  int64_t valueFor(size_t Index, const Launch &Run, Habit Style) const;
  std::vector<int64_t> valuesToTry(const Launch &Run) const;
  bool spansGroups(unsigned Dimension) const {
    const Usage &Used = Reads[Dimension];
    return (Used.GlobalId || Used.GroupId) && !Used.IsOneGroup &&
           (!Facts.Dimensions || Dimension < Facts.Dimensions);
  }

  const KernelModel &Model;
  const Slice &Needed;
  const LaunchFacts &Facts;
  std::vector<Input> Inputs;
  std::vector<Role> Roles;
  std::array<Usage, 3> Reads;
  bool UsesSubGroups = false;
  /// Whether anything depends on where groups end.
  bool FeelsGroups = false;
  llvm::SmallSetVector<int64_t, 16> Numbers;
  std::vector<int64_t> Constants;
  /// Likeliest first.
  std::vector<Extent> Sizes;
};

} // namespace clcheck

#endif
