#include "Device/InventoryCache.h"
#include "Support/Paths.h"
#include "Support/Wire.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

static std::string cacheFile() {
  SmallString<128> Path;
  if (!sys::path::cache_directory(Path))
    return "";
  // The number is the format's version.
  sys::path::append(Path, "clcheck", "devices-1");
  return Path.str().str();
}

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
