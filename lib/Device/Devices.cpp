#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

DriverFamily familyOf(const DeviceInfo &Device) {
  StringRef Platform = Device.PlatformName;
  if (Platform.contains("Portable Computing Language"))
    return DriverFamily::Pocl;
  if (Platform.contains("Oclgrind"))
    return DriverFamily::Oclgrind;
  if (Platform.contains("rusticl"))
    return DriverFamily::Rusticl;
  if (Platform.contains("NVIDIA"))
    return DriverFamily::Nvidia;
  return Platform.contains("Intel") ? DriverFamily::Intel : DriverFamily::Other;
}

StringRef nameOf(DeviceType Type) {
  switch (Type) {
  case DeviceType::Gpu:
    return "gpu";
  case DeviceType::Accelerator:
    return "accelerator";
  case DeviceType::Cpu:
    return "cpu";
  case DeviceType::Other:
    return "other";
  }
  llvm_unreachable("unknown device type");
}

std::vector<DeviceInfo> allDevices(const Inventory &Found) {
  std::vector<DeviceInfo> Devices;
  for (const PlatformInfo &Platform : Found.Platforms)
    append_range(Devices, Platform.Devices);
  return Devices;
}

static bool matches(const DeviceInfo &Device, StringRef Choice) {
  if (Choice == "auto" || Choice == "all")
    return true;
  if (Choice == "gpu" || Choice == "cpu")
    return nameOf(Device.Type) == Choice;
  if (uint32_t Index = 0; !Choice.getAsInteger(10, Index) && Choice.size() < 3)
    return Device.Index == Index;
  // PoCL calls itself so only in its version.
  return StringRef(Device.Name).contains_insensitive(Choice) ||
         StringRef(Device.PlatformName).contains_insensitive(Choice) ||
         (Choice.equals_insensitive("pocl") &&
          familyOf(Device) == DriverFamily::Pocl);
}

Expected<std::vector<DeviceInfo>> selectDevices(const Inventory &Found,
                                                StringRef Choice) {
  std::vector<DeviceInfo> Chosen;
  std::vector<std::string> Present;
  for (const DeviceInfo &Device : allDevices(Found)) {
    Present.push_back(
        formatv("{0}: {1} ({2})", Device.Index, Device.Name,
                Device.CanBuild ? nameOf(Device.Type) : "has no compiler"));
    if (Device.CanBuild && matches(Device, Choice))
      Chosen.push_back(Device);
  }
  if (Chosen.empty() && Choice != "auto")
    return failure("no device matches --device={0}: {1}", Choice,
                   Present.empty() ? whyNoDevice(Found)
                                   : "found " + listed(Present));
  stable_sort(Chosen, [&](const DeviceInfo &Left, const DeviceInfo &Right) {
    return std::pair(Left.Name != Choice, Left.Type) <
           std::pair(Right.Name != Choice, Right.Type);
  });
  if (Choice != "all" && !Chosen.empty())
    Chosen.resize(1);
  return Chosen;
}

std::string provenanceOf(const DeviceInfo &Device) {
  return formatv("Reported by {0}, driver {1}", Device.PlatformName,
                 Device.DriverVersion);
}

Profile profileOf(const DeviceInfo &Device) {
  Profile Result;
  Result.Name = Device.Name;
  // With groups of none, the analyses would find faults that no launch has.
  Result.MaxGroupSize = Device.MaxGroupSize ? Device.MaxGroupSize
                                            : Profile::generic().MaxGroupSize;
  Result.MaxItemSizes = Device.MaxItemSizes;
  Result.LocalMemory = Device.LocalMemory;
  Result.ConstantMemory = Device.ConstantMemory;
  Result.ConstantArguments = Device.ConstantArguments;
  Result.ParameterBytes = Device.ParameterBytes;
  // The specification fixes the form "OpenCL MAJOR.MINOR ...".
  StringRef Version = Device.Version;
  unsigned Major = 0;
  unsigned Minor = 0;
  if (Version.consume_front("OpenCL ") && !Version.consumeInteger(10, Major) &&
      Version.consume_front(".") && !Version.consumeInteger(10, Minor))
    Result.DeviceVersion = Major * 100 + Minor * 10;

  for (const std::string &Name :
       concat<const std::string>(Device.Extensions, Device.Features))
    if (isIdentifier(Name))
      Result.Capabilities.insert(Name);
  if (Device.HasDoubles)
    Result.Capabilities.insert("cl_khr_fp64");
  if (Device.HasImages) {
    Result.Capabilities.insert("__opencl_c_images");
  } else {
    Result.Capabilities.erase("cl_khr_3d_image_writes");
    Result.Capabilities.erase("__opencl_c_3d_image_writes");
  }

  switch (familyOf(Device)) {
  case DriverFamily::Pocl:
    Result.Macros = {
        formatv("POCL_DEVICE_ADDRESS_BITS={0}", Device.AddressBits)};
    break;
  case DriverFamily::Nvidia:
    // Its compiler knows the bare keyword, which inline PTX is written with.
    Result.Macros = {formatv("__NV_CL_C_VERSION={0}", Result.DeviceVersion),
                     "__NVPTX__=1", "asm=__asm__"};
    break;
  case DriverFamily::Intel:
  case DriverFamily::Oclgrind:
    Result.Macros = {"__SPIR__=1", "__SPIR64__=1"};
    break;
  case DriverFamily::Rusticl:
    Result.Macros = {"__SPIR64__=1"};
    break;
  case DriverFamily::Other:
    break;
  }
  return Result;
}

} // namespace clcheck
