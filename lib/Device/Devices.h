#ifndef CLCHECK_DEVICE_DEVICES_H
#define CLCHECK_DEVICE_DEVICES_H

#include "Core/Profile.h"
#include "Device/Protocol.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// Drivers that need special treatment.
enum class DriverFamily : uint8_t {
  Pocl,
  Oclgrind,
  Rusticl,
  Nvidia,
  Intel,
  Other
};

DriverFamily familyOf(const DeviceInfo &Device);

llvm::StringRef nameOf(DeviceType Type);

std::vector<DeviceInfo> allDevices(const Inventory &Found);

/// The devices that a --device value stands for, the preferred one first. Only
/// "auto" may yield none.
llvm::Expected<std::vector<DeviceInfo>> selectDevices(const Inventory &Found,
                                                      llvm::StringRef Choice);

Profile profileOf(const DeviceInfo &Device);

/// Where the figures of that profile come from.
std::string provenanceOf(const DeviceInfo &Device);

} // namespace clcheck

#endif
