#include "DeviceQuery.h"
#include <algorithm>
#include <sstream>

namespace clcheck {

std::string trimmed(const std::string &Text) {
  constexpr std::string_view Blank(" \t\r\n\0", 5);
  size_t First = Text.find_first_not_of(Blank);
  return First == std::string::npos
             ? ""
             : Text.substr(First, Text.find_last_not_of(Blank) + 1 - First);
}

DeviceInfo describeDevice(const Api &OpenCL, cl_device_id Device) {
  auto Bytes = [&](cl_device_info Name) {
    return queryBytes(OpenCL.clGetDeviceInfo, Device, Name);
  };
  auto Number = [&](cl_device_info Name) -> uint64_t {
    std::string Raw = Bytes(Name);
    if (Raw.size() == sizeof(uint32_t))
      return elementsOf<uint32_t>(Raw)[0];
    return Raw.size() == sizeof(uint64_t) ? elementsOf<uint64_t>(Raw)[0] : 0;
  };
  DeviceInfo Info;
  Info.Type = deviceTypeOf(Number(CL_DEVICE_TYPE));
  Info.Name = trimmed(Bytes(CL_DEVICE_NAME));
  Info.Vendor = trimmed(Bytes(CL_DEVICE_VENDOR));
  Info.Version = trimmed(Bytes(CL_DEVICE_VERSION));
  Info.DriverVersion = trimmed(Bytes(CL_DRIVER_VERSION));
  Info.LanguageVersion = trimmed(Bytes(CL_DEVICE_OPENCL_C_VERSION));
  std::istringstream Extensions(trimmed(Bytes(CL_DEVICE_EXTENSIONS)));
  for (std::string Name; Extensions >> Name;)
    Info.Extensions.push_back(Name);
  for (const auto &Feature :
       elementsOf<cl_name_version>(Bytes(CL_DEVICE_OPENCL_C_FEATURES))) {
    std::string Name(Feature.name, strnlen(Feature.name, sizeof Feature.name));
    if (!Name.empty() && !std::ranges::count(Info.Features, Name))
      Info.Features.push_back(Name);
  }
  Info.CanBuild =
      Number(CL_DEVICE_AVAILABLE) && Number(CL_DEVICE_COMPILER_AVAILABLE);
  Info.HasImages = Number(CL_DEVICE_IMAGE_SUPPORT);
  Info.HasDoubles = Number(CL_DEVICE_DOUBLE_FP_CONFIG);
  Info.AddressBits = Number(CL_DEVICE_ADDRESS_BITS);
  Info.ComputeUnits = Number(CL_DEVICE_MAX_COMPUTE_UNITS);
  Info.GlobalMemory = Number(CL_DEVICE_GLOBAL_MEM_SIZE);
  Info.LocalMemory = Number(CL_DEVICE_LOCAL_MEM_SIZE);
  Info.ConstantMemory = Number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  Info.ConstantArguments = Number(CL_DEVICE_MAX_CONSTANT_ARGS);
  Info.ParameterBytes = Number(CL_DEVICE_MAX_PARAMETER_SIZE);
  Info.MaxGroupSize = Number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  for (size_t Size : elementsOf<size_t>(Bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES)))
    Info.MaxItemSizes.push_back(Size);
  for (cl_platform_id Platform :
       elementsOf<cl_platform_id>(Bytes(CL_DEVICE_PLATFORM))) {
    Info.PlatformName = trimmed(
        queryBytes(OpenCL.clGetPlatformInfo, Platform, CL_PLATFORM_NAME));
    Info.PlatformVersion = trimmed(
        queryBytes(OpenCL.clGetPlatformInfo, Platform, CL_PLATFORM_VERSION));
  }
  return Info;
}

} // namespace clcheck
