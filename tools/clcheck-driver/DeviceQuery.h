#ifndef CLCHECK_CLCHECK_DRIVER_DEVICEQUERY_H
#define CLCHECK_CLCHECK_DRIVER_DEVICEQUERY_H

#include "Api.h"
#include "Device/Protocol.h"
#include <cstring>

namespace clcheck {

/// Without the blanks and NULs that drivers put around their answers.
std::string trimmed(const std::string &Text);

template <typename T> std::vector<T> elementsOf(const std::string &Bytes) {
  std::vector<T> Elements(Bytes.size() / sizeof(T));
  if (!Elements.empty())
    std::memcpy(static_cast<void *>(Elements.data()), Bytes.data(),
                Elements.size() * sizeof(T));
  return Elements;
}

/// All but the index. It needs only clGetDeviceInfo and clGetPlatformInfo.
DeviceInfo describeDevice(const Api &OpenCL, cl_device_id Device);

} // namespace clcheck

#endif
