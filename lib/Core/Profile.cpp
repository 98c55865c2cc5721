#include "Core/Profile.h"
#include "Core/Extensions.h"
#include "Support/Text.h"

namespace clcheck {

llvm::Expected<Profile> Profile::named(llvm::StringRef Name) {
  if (Name == "generic")
    return generic();
  return failure("the profile '{0}' is not known; the choices are: generic",
                 Name);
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
