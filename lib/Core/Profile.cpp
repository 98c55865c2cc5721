#include "Core/Profile.h"
#include "Core/Extensions.h"
#include "llvm/ADT/STLExtras.h"

namespace clcheck {

bool Profile::defines(llvm::StringRef Macro) const {
  return llvm::any_of(Macros, [&](llvm::StringRef Definition) {
    return Definition.split('=').first == Macro;
  });
}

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
