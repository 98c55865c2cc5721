#include "Core/Dependency.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

Dependency Dependency::ofFile(StringRef Path, StringRef Contents) {
  return {Path.str(), Kind::File, hashOf(Contents) ^ hashOf(realPath(Path))};
}

} // namespace clcheck
