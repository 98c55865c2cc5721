#ifndef CLCHECK_CORE_LAUNCHFACTS_H
#define CLCHECK_CORE_LAUNCHFACTS_H

#include "Core/FactExpression.h"
#include "llvm/ADT/APInt.h"
#include <array>
#include <map>
#include <set>

namespace clcheck {

/// A size or position in the three dimensions of a launch.
using Extent = std::array<uint64_t, 3>;

/// No device finishes a launch with more work-items in one dimension.
inline constexpr uint64_t LargestRange = uint64_t(1) << 40;

inline uint64_t volume(const Extent &Size) {
  return Size[0] * Size[1] * Size[2];
}

/// "16,4" for two dimensions.
std::string formatExtent(const Extent &Size, unsigned Dimensions);

/// How many dimensions it takes to write a size down; at least 1.
unsigned dimensionsOf(const Extent &Size);

/// What is stated about how a kernel is launched.
struct LaunchFacts {
  /// Wide enough for every long and every ulong, as a signed number.
  static constexpr unsigned ArgumentBits = 65;

  std::optional<Extent> LocalSize;
  std::optional<Extent> GlobalSize;
  std::optional<Extent> GlobalOffset;
  /// The most dimensions that a stated size was written with; 0 if none was.
  /// A launch has no more.
  unsigned Dimensions = 0;
  std::map<std::string, llvm::APInt, std::less<>> Arguments;
  /// In elements of the parameter's type.
  std::map<std::string, FactExpression, std::less<>> Buffers;
  std::vector<FactExpression> Assumptions;
  /// 0 if it is not stated.
  uint64_t SubGroupSize = 0;
  /// The work-items of a sub-group run in step.
  bool IsLockstep = false;
  /// Facts that hold for one kernel alone, which their Kernel names.
  std::vector<LaunchFacts> PerKernel;
  std::string Kernel;
  /// The buffers of a recorded launch that the kernel may only read, or only
  /// write.
  std::set<std::string> ReadOnly, WriteOnly;
  /// Its buffers and images that nothing has written.
  std::set<std::string> Unwritten;
  /// Its read-only and write-only parameters that are given the same image.
  std::vector<std::pair<std::string, std::string>> SharedImages;
  /// The widths and heights of its images, by Quantity::text.
  std::map<std::string, int64_t> ImageSizes;
  /// Such as "'out' in the buffer of 'in'", for witnesses to mention.
  std::vector<std::string> Overlaps;
  bool IsRecorded = false;
  /// Of a recorded launch, the stated assumptions that it ought to meet.
  std::vector<FactExpression> Promised;
  /// These facts do not cover all that was recorded, so nothing is proved.
  bool IsPartial = false;

  /// Takes in one fact as a flag or comment writes it, such as "local-size"
  /// and "16,16". Fails if it is malformed or contradicts an earlier one.
  llvm::Error add(llvm::StringRef Kind, llvm::StringRef Value);

  /// Later's facts replace those of the same kind and name. Assumptions add up.
  void overrideWith(const LaunchFacts &Later);

  /// The entry of PerKernel, which is added if there is none.
  LaunchFacts &ofKernel(llvm::StringRef Name);

  /// Empty unless the facts fix it.
  std::optional<int64_t> valueOf(const Quantity &Named) const;
  /// Such as "n = 4, len(a) = 3", for what a condition names.
  std::string valuesIn(const FactExpression &Condition) const;
  /// Those of Promised that the facts break.
  std::vector<FactExpression> brokenPromises() const;
  /// Whether some assumption names it.
  bool constrains(const Quantity &Named) const;

  /// As flags without their dashes, such as "local-size=16,16".
  std::vector<std::string> spelled() const;

  /// False only if the stated sizes leave a smaller last group.
  bool hasUniformGroups() const;
};

} // namespace clcheck

#endif
