#include "Core/Profile.h"
#include "Core/Extensions.h"
#include "llvm/ADT/STLExtras.h"

namespace clcheck {

bool Profile::defines(llvm::StringRef Macro) const {
  return llvm::any_of(Macros, [&](llvm::StringRef Definition) {
    return Definition.split('=').first == Macro;
  });
}

bool Profile::tolerates(llvm::StringRef Capability) const {
  return Capability == "cl_khr_fp16" && defines("__NVPTX__");
}

Profile Profile::adjustedBy(llvm::ArrayRef<std::string> Extensions) const {
  Profile Result = *this;
  for (llvm::StringRef Item : Extensions) {
    llvm::StringRef Name = Item.drop_front();
    std::vector<llvm::StringRef> Names = {Name};
    if (Name == "all")
      Names = knownCapabilities();
    else if (const Facility *Known = facilityNamed(Name))
      Names = {Known->Extension, Known->Feature};
    if (Item == "-all")
      Result.Capabilities.clear();
    for (llvm::StringRef Next : Names)
      if (Item.front() == '-')
        Result.Capabilities.erase(Next.str());
      else if (!Next.empty())
        Result.Capabilities.insert(Next.str());
  }
  return Result;
}

Profile Profile::generic() {
  Profile Generic;
  Generic.Name = "generic";
  Generic.IsDevice = false;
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
