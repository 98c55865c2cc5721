#include "Device/InventoryCache.h"
#include "Support/Paths.h"
#include "Support/Wire.h"
#include "Support/WriteFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

static std::string cacheFile() { return cachePath("devices-1"); }

std::optional<Inventory> loadCachedInventory() {
  auto Stored = MemoryBuffer::getFile(cacheFile());
  if (!Stored)
    return std::nullopt;
  return wire::decode<Inventory>((*Stored)->getBuffer());
}

void storeCachedInventory(const Inventory &Found) {
  std::string Path = cacheFile();
  std::string Bytes = wire::encode(Found);
  auto Stored = MemoryBuffer::getFile(Path);
  if (Path.empty() || (Stored && (*Stored)->getBuffer() == Bytes) ||
      sys::fs::create_directories(sys::path::parent_path(Path)))
    return;
  consumeError(writeFile(Path, Bytes));
}

} // namespace clcheck
