#ifndef CLCHECK_CORE_DEPENDENCY_H
#define CLCHECK_CORE_DEPENDENCY_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <tuple>

namespace clcheck {

/// What was found at a path that a result depends on.
struct Dependency {
  enum class Kind : uint8_t { Missing, Folder, File };

  std::string Path;
  Kind Is = Kind::Missing;
  /// Of a file's contents, and of where links lead, which #pragma once can
  /// tell.
  uint64_t Hash = 0;

  static Dependency ofFile(llvm::StringRef Path, llvm::StringRef Contents);

  auto fields() { return std::tie(Path, Is, Hash); }
  bool operator==(const Dependency &) const = default;
};

} // namespace clcheck

#endif
