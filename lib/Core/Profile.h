#ifndef CLCHECK_CORE_PROFILE_H
#define CLCHECK_CORE_PROFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace clcheck {

/// The device that lint assumes.
struct Profile {
  std::string Name;
  /// The value of __OPENCL_VERSION__.
  unsigned DeviceVersion = 300;
  /// Extensions and OpenCL C 3.0 features, by the names of their macros.
  std::set<std::string, std::less<>> Capabilities;
  /// Macros by which code recognises the driver, as NAME=VALUE.
  std::vector<std::string> Macros;
  uint64_t MaxGroupSize = 0;
  /// Of a group in each dimension.
  std::vector<uint64_t> MaxItemSizes;
  /// In bytes; 0 if the device does not say.
  uint64_t LocalMemory = 0, ConstantMemory = 0, ParameterBytes = 0;
  /// A kernel's pointers to __constant; 0 if the device does not say.
  uint64_t ConstantArguments = 0;
  /// Such as "sm_90" or "gfx1030", for an offline target that names one.
  std::string Processor;
  /// The user's file that it was read from, if any.
  std::string File;
  /// False if it stands for any device, as the generic one and SPIR-V's do.
  bool IsDevice = true;

  /// Every Khronos extension and feature, and no vendor's.
  static Profile generic();

  bool has(llvm::StringRef Capability) const {
    return Capabilities.contains(std::string_view(Capability));
  }
  /// Whether it takes this version of OpenCL C.
  bool takesLanguage(unsigned Version) const {
    return Version <= DeviceVersion || !IsDevice;
  }
  bool defines(llvm::StringRef Macro) const;
  /// Whether its driver is known to build code that uses a capability which it
  /// does not list.
  bool tolerates(llvm::StringRef Capability) const;
  /// With the items of -cl-ext= applied.
  Profile adjustedBy(llvm::ArrayRef<std::string> Extensions) const;
  bool operator==(const Profile &) const = default;
};

} // namespace clcheck

#endif
