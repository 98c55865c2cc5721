#ifndef CLCHECK_ANALYSIS_POLICY_LAUNCHSHAPE_H
#define CLCHECK_ANALYSIS_POLICY_LAUNCHSHAPE_H

// This folder says what a sensible caller does, and so which failures are the
// kernel's faults. Nothing outside it makes that judgement.
//
//   LaunchShape      the groups and ranges that a kernel is written for
//   Excuses          when a launch that does not fail excuses one that does
//   CallersData      what the contents of buffers are trusted to prevent
//   CallersOperands  the same for divisors, shift counts, products, alignment
//   CallersDuties    what a contract may ask of the caller

#include "Analysis/Kernel/KernelModel.h"

namespace clcheck {

/// No device that is in use has larger groups, save processors.
inline constexpr uint64_t LargestGroup = 1024;

/// What the ids that a kernel reads say about its launches.
class LaunchShape {
public:
  explicit LaunchShape(const KernelModel &Model);

  /// Whether work-items that differ in this dimension are told apart. If not,
  /// the launch has no such dimension.
  bool isParallelIn(unsigned Dimension) const {
    return Ids[Dimension].Local || Ids[Dimension].Global;
  }
  bool readsLocalId(unsigned Dimension) const { return Ids[Dimension].Local; }
  /// Whether there are several groups in this dimension.
  bool spansGroups(unsigned Dimension) const;

  /// The groups that would just fill a local array which several local ids
  /// index, with and without a halo.
  llvm::ArrayRef<Extent> tileShapes() const { return Tiles.getArrayRef(); }

  /// Size, without the dimensions that the kernel does not tell apart. Empty
  /// unless that leaves several work-items, more than one in each dimension
  /// whose local id is read and whose tiles have room for more, and a size that
  /// the facts and the device allow.
  std::optional<Extent> sensibleGroup(Extent Size) const;

  /// Whether anything depends on where groups end, or sub-groups.
  bool dependsOnGroups() const { return DependsOnGroups; }
  bool dependsOnSubGroups() const { return DependsOnSubGroups; }

private:
  struct IdsRead {
    bool Local = false, Global = false, Group = false;
    /// The global id serves as a local one.
    bool IsOneGroup = false;
  };

  void noteCall(const llvm::CallBase &Call);
  void noteTile(const Access &Made);

  const KernelModel &Model;
  std::array<IdsRead, 3> Ids;
  llvm::SetVector<Extent, std::vector<Extent>, std::set<Extent>> Tiles;
  bool DependsOnGroups = false, DependsOnSubGroups = false;
};

} // namespace clcheck

#endif
