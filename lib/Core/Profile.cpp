#include "Core/Profile.h"
#include "Core/Extensions.h"

namespace clcheck {

Profile Profile::generic() {
  Profile Generic;
  Generic.Name = "generic";
  for (llvm::StringRef Name : knownCapabilities())
    if (isKhronos(Name))
      Generic.Capabilities.insert(Name.str());
  // The largest among the drivers measured (Intel's CPU runtime).
  Generic.MaxGroupSize = 8192;
  Generic.LocalMemory = Generic.ConstantMemory = 64 << 10;
  // Of the drivers measured, only NVIDIA's newest takes more.
  Generic.ParameterBytes = 4 << 10;
  return Generic;
}

} // namespace clcheck
