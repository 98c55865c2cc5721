#include "Device/OfflineTarget.h"
#include "Device/ProfileFile.h"
#include "Support/Text.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral SpirV = "spirv64-unknown-unknown";
static constexpr StringLiteral Nvidia = "nvptx64-nvidia-nvcl";
static constexpr StringLiteral Amd = "amdgcn-amd-amdhsa";

Expected<OfflineTarget> OfflineTarget::named(StringRef Name) {
  if (Name == "spirv64")
    return OfflineTarget{Name.str(), SpirV};
  if (Name.starts_with("sm_") &&
      clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Name)))
    return OfflineTarget{Name.str(), Nvidia};
  // The first generation has no HSA, and a generic name is no one processor.
  if (Name.starts_with("gfx") && !Name.contains('-') &&
      AMDGPU::getIsaVersion(Name).Major >= 7)
    return OfflineTarget{Name.str(), Amd};
  return failure("the target '{0}' is not known; the choices are spirv64, an "
                 "NVIDIA GPU such as sm_90, an AMD GPU such as gfx1100, and "
                 "device",
                 Name);
}

OfflineTarget OfflineTarget::standingInFor(const Profile &Device) {
  if (Device.defines("__NVPTX__"))
    return {"sm_90", Nvidia};
  if (Device.defines("__AMDGCN__"))
    return {"gfx900", Amd};
  return {"spirv64", SpirV};
}

Profile OfflineTarget::profile(const std::optional<Profile> &Stated) const {
  Profile Vendor = Profile::generic();
  if (Triple == SpirV) {
    Vendor.Macros = {"__SPIRV__=1", "__SPIRV64__=1"};
  } else {
    Vendor = cantFail(loadProfile(Triple == Amd ? "amd" : "nvidia"));
    Vendor.Processor = Name;
  }
  Vendor.Name = Name;
  Vendor.LocalMemory = StringSwitch<uint64_t>(Name)
                           .Case("gfx950", 160 << 10)
                           .StartsWith("gfx125", 320 << 10)
                           .Default(Vendor.LocalMemory);
  if (!Stated)
    return Vendor;
  Profile Result = *Stated;
  Result.Processor = Vendor.Processor;
  // One vendor's limits can hold for another's machine, but its macros cannot.
  if (!is_contained({Triple, StringRef(SpirV)}, standingInFor(Result).Triple))
    Result.Macros.clear();
  append_range(Result.Macros, Vendor.Macros);
  return Result;
}

} // namespace clcheck
