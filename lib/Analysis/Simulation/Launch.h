#ifndef CLCHECK_ANALYSIS_SIMULATION_LAUNCH_H
#define CLCHECK_ANALYSIS_SIMULATION_LAUNCH_H

#include "Core/LaunchFacts.h"
#include "llvm/IR/Argument.h"

namespace clcheck {

/// One number that the caller chooses: a scalar argument, a lane of a vector
/// argument, or a dimension of an image.
struct Input {
  const llvm::Argument *Passed;
  unsigned Lane;
  llvm::Type *Type;
};

/// What buffers hold before the kernel runs.
enum class DataPattern : uint8_t {
  Small,
  /// Near the kernel's own constants, and far from them.
  Extreme,
  Ascending,
  Constant,
  Zero,
  Random,
  /// Zero, but for about one large value in every other group.
  Sparse,
  /// The very values that the kernel compares data with, such as sentinels.
  Tested,
};

inline constexpr DataPattern AllPatterns[] = {
    DataPattern::Small,    DataPattern::Extreme, DataPattern::Ascending,
    DataPattern::Constant, DataPattern::Zero,    DataPattern::Random,
    DataPattern::Sparse,   DataPattern::Tested};

/// One complete, concrete way to run a kernel.
struct Launch {
  Extent Local = {1, 1, 1};
  Extent Global = {1, 1, 1};
  Extent Offset = {0, 0, 0};
  unsigned Dimensions = 1;
  uint64_t SubGroupSize = 8;
  /// For each Input, its value; halves for a floating-point one.
  std::vector<int64_t> Inputs;
  DataPattern Data = DataPattern::Small;
  uint8_t DataSeed = 0;
  /// Tests on data that no pattern was seen to flip, such as the match of a
  /// hash. Each goes either way, but the same way for the same operands.
  std::vector<const llvm::Value *> FreeTests;

  uint64_t groups(unsigned Dimension) const {
    return (Global[Dimension] + Local[Dimension] - 1) / Local[Dimension];
  }
  auto operator<=>(const Launch &) const = default;
};

struct WorkItem {
  Extent Group = {0, 0, 0};
  Extent Local = {0, 0, 0};

  uint64_t globalId(const Launch &In, unsigned Dimension) const {
    return In.Offset[Dimension] + Group[Dimension] * In.Local[Dimension] +
           Local[Dimension];
  }
};

} // namespace clcheck

#endif
