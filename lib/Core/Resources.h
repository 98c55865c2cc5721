#ifndef CLCHECK_CORE_RESOURCES_H
#define CLCHECK_CORE_RESOURCES_H

#include <cstdint>
#include <string>
#include <tuple>

namespace clcheck {

/// What a kernel takes on one target, in bytes.
struct Resources {
  static constexpr int64_t Unknown = -1;

  std::string Kernel;
  /// Of a work-group.
  int64_t Local = Unknown;
  int64_t Constant = Unknown;
  /// Of a work-item.
  int64_t Private = Unknown, Spills = Unknown;
  /// Counts: vector registers of a work-item, and waves on a SIMD unit.
  int64_t Registers = Unknown, Occupancy = Unknown;

  auto fields() {
    return std::tie(Kernel, Local, Constant, Private, Spills, Registers,
                    Occupancy);
  }
};

} // namespace clcheck

#endif
