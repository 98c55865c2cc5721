#ifndef CLCHECK_ANALYSIS_WITNESS_LAUNCHSPACE_H
#define CLCHECK_ANALYSIS_WITNESS_LAUNCHSPACE_H

#include "Analysis/Policy/LaunchShape.h"
#include "Analysis/Simulation/Slice.h"

namespace clcheck {

/// Makes up launches for a kernel. What the facts state is the same in all of
/// them. The rest is drawn from the kernel itself: the ids that it reads, its
/// array lengths and the numbers that it tests.
class LaunchSpace {
public:
  LaunchSpace(const KernelModel &Model, const Slice &Needed);

  llvm::ArrayRef<Input> inputs() const { return Inputs; }
  llvm::ArrayRef<int64_t> constants() const { return Constants; }
  const LaunchShape &shape() const { return Shape; }
  /// Likeliest first.
  llvm::ArrayRef<Extent> groupSizes() const { return Sizes; }
  /// Whether the caller chooses this input, and it matters.
  bool isFree(size_t Index) const { return Roles[Index].IsFree; }

  /// Moves a size to the front of groupSizes.
  void prefer(const Extent &Local);
  /// The likeliest launches, to look for faults in.
  std::vector<Launch> starters() const;
  std::vector<Launch> startersFor(const Extent &Local) const;
  /// Base with other groups, and with limits that suit the range which they
  /// make. Its other arguments stay.
  Launch reshaped(const Launch &Base, const Extent &Local) const;
  /// Everything worth trying to avoid a fault that Witness has, in stages:
  /// other arguments, groups, ranges and, if that is allowed, data. Within
  /// each, the likeliest come first.
  std::vector<std::vector<Launch>> alternativesTo(const Launch &Witness,
                                                  bool VariesData) const;
  /// Witness in the next smaller group of a usual size, if there is one.
  std::optional<Launch> inSmallerGroup(const Launch &Witness) const;
  /// More of the same, at random; Seed makes it repeatable.
  Launch mutated(Launch Base, uint64_t Seed) const;

private:
  struct Role {
    bool IsFree = false;
    std::optional<int64_t> Stated;
    /// The dimension whose global or local ids it limits.
    std::optional<unsigned> LimitsGlobal, LimitsLocal;
    bool BoundsLoop = false;
    /// The groups share out that many pieces of work, in a loop.
    bool CountsGroups = false;
    /// If no test depends on it, it can only be a stride or an offset.
    bool IsTested = false;
  };
  /// A way to choose all arguments at once; see valueFor.
  enum class Preset : uint8_t;

  void findInputs();
  void findRoles(llvm::ArrayRef<const llvm::Instruction *> Tests);
  void resize(Launch &Run, const Extent &Local, uint64_t Groups) const;
  Launch make(const Extent &Local, Preset Style) const;
  int64_t valueFor(size_t Index, const Launch &Run, Preset Style) const;
  Launch withDistantStrides(Launch Base, unsigned Bits) const;
  std::vector<int64_t> valuesToTry(const Launch &Run) const;
  std::vector<Launch> otherPresets(const Launch &Witness) const;
  std::vector<Launch> otherSubGroups(const Launch &Witness) const;
  std::vector<Launch> otherGroups(const Launch &Witness) const;
  std::vector<Launch> otherValues(const Launch &Witness) const;

  const KernelModel &Model;
  const Slice &Needed;
  const LaunchFacts &Facts;
  LaunchShape Shape;
  std::vector<Input> Inputs;
  std::vector<Role> Roles;
  std::vector<int64_t> Constants;
  std::vector<Extent> Sizes;
};

} // namespace clcheck

#endif
