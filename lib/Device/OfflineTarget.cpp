#include "Device/OfflineTarget.h"
#include "Device/ProfileFile.h"
#include "Support/Text.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral SpirV = "spirv64-unknown-unknown";
static constexpr StringLiteral Nvidia = "nvptx64-nvidia-nvcl";
static constexpr StringLiteral Amd = "amdgcn-amd-amdhsa";

namespace {

struct IntelFamily {
  /// As ocloc has them, separated by spaces.
  StringLiteral Names;
  /// How it differs from the profile intel-gpu, as in -cl-ext.
  StringLiteral Changes;
  unsigned RegisterBytes = 32;
};

} // namespace

static constexpr IntelFamily IntelFamilies[] = {
    {"bdw skl kbl cfl apl bxt glk whl aml cml",
     "+cl_khr_fp64 +__opencl_c_pipes"},
    {"icllp lkf ehl jsl", "+__opencl_c_pipes"},
    {"tgllp rkl adl-s adl-p adl-n rpl-s rpl-p dg1 dg2 acm-g10 acm-g11 acm-g12",
     ""},
    {"mtl arl", "+cl_khr_fp64"},
    {"pvc",
     "+cl_khr_fp64 -__opencl_c_images -cl_khr_3d_image_writes "
     "-__opencl_c_read_write_images",
     64},
    {"lnl bmg ptl", "+cl_khr_fp64", 64}};

static const IntelFamily *intelFamilyOf(StringRef Name) {
  const IntelFamily *Found =
      find_if(IntelFamilies, [&](const IntelFamily &Next) {
        return is_contained(split(Next.Names, ' '), Name);
      });
  return Found == std::end(IntelFamilies) ? nullptr : Found;
}

unsigned intelRegisterBytes(StringRef Name) {
  return intelFamilyOf(Name)->RegisterBytes;
}

Expected<OfflineTarget> OfflineTarget::named(StringRef Name) {
  if (intelFamilyOf(Name))
    return OfflineTarget{Name.str(), ""};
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
                 "NVIDIA GPU such as sm_90, an AMD GPU such as gfx1100, an "
                 "Intel GPU such as tgllp, dg2 or pvc, and "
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
  } else if (const IntelFamily *Family = intelFamilyOf(Name)) {
    SmallVector<StringRef> Changes;
    SplitString(Family->Changes, Changes);
    Vendor = cantFail(loadProfile("intel-gpu"))
                 .adjustedBy(
                     std::vector<std::string>(Changes.begin(), Changes.end()));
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
