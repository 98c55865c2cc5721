#ifndef CLCHECK_DEVICE_INVENTORYCACHE_H
#define CLCHECK_DEVICE_INVENTORYCACHE_H

// The devices that the last run saw, so that lint can start before the driver
// has. It is only a guess: the caller compares it with the driver's answer, so
// a stale, damaged or unwritable cache costs nothing but time.

#include "Device/Protocol.h"
#include <optional>

namespace clcheck {

std::optional<Inventory> loadCachedInventory();
void storeCachedInventory(const Inventory &Found);

} // namespace clcheck

#endif
