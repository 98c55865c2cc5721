#ifndef CLCHECK_DRIVER_BUILD_H
#define CLCHECK_DRIVER_BUILD_H

#include "Inventory.h"

namespace clcheck {

/// Builds the program and creates its kernels. It launches nothing.
BuildReply build(const Api &OpenCL, DeviceHandle &Target,
                 const BuildRequest &Request);

} // namespace clcheck

#endif
