#ifndef CLCHECK_DRIVER_INVENTORY_H
#define CLCHECK_DRIVER_INVENTORY_H

#include "Api.h"
#include "Device/Protocol.h"

namespace clcheck {

struct DeviceHandle {
  cl_platform_id Platform;
  cl_device_id Device;
  /// Created for the first build.
  cl_context Context = nullptr;
};

/// Opens the loader and lists what it finds. Handles follows DeviceInfo::Index.
Inventory takeInventory(Api &OpenCL, std::vector<DeviceHandle> &Handles);

} // namespace clcheck

#endif
