#include "Inventory.h"
#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

namespace clcheck {

static std::string trimmed(const std::string &Text) {
  static const std::string Blank(" \t\r\n\0", 5);
  size_t First = Text.find_first_not_of(Blank);
  return First == std::string::npos
             ? ""
             : Text.substr(First, Text.find_last_not_of(Blank) + 1 - First);
}

template <typename T>
static std::vector<T> elementsOf(const std::string &Bytes) {
  std::vector<T> Elements(Bytes.size() / sizeof(T));
  if (!Elements.empty())
    std::memcpy(Elements.data(), Bytes.data(), Elements.size() * sizeof(T));
  return Elements;
}

static DeviceInfo describe(const Api &OpenCL, cl_device_id Device) {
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
  Info.ParameterBytes = Number(CL_DEVICE_MAX_PARAMETER_SIZE);
  Info.MaxGroupSize = Number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  for (size_t Size : elementsOf<size_t>(Bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES)))
    Info.MaxItemSizes.push_back(Size);
  return Info;
}

static PlatformInfo describe(const Api &OpenCL, cl_platform_id Platform,
                             std::vector<DeviceHandle> &Handles) {
  auto Text = [&](cl_platform_info Name) {
    return trimmed(queryBytes(OpenCL.clGetPlatformInfo, Platform, Name));
  };
  PlatformInfo Info{Text(CL_PLATFORM_NAME), Text(CL_PLATFORM_VENDOR),
                    Text(CL_PLATFORM_VERSION)};
  cl_uint Count = 0;
  Info.Status =
      OpenCL.clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count);
  if (Info.Status != CL_SUCCESS || !Count)
    return Info;
  std::vector<cl_device_id> Devices(Count);
  Info.Status = OpenCL.clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Count,
                                      Devices.data(), nullptr);
  if (Info.Status != CL_SUCCESS)
    return Info;
  for (cl_device_id Device : Devices) {
    DeviceInfo &Added = Info.Devices.emplace_back(describe(OpenCL, Device));
    Added.Index = Handles.size();
    Added.PlatformName = Info.Name;
    Added.PlatformVersion = Info.Version;
    Handles.push_back({Platform, Device});
  }
  return Info;
}

/// The loader skips a library that does not load, and does not say why.
static Registration probeLibrary(std::string Origin, std::string Library) {
  Registration Driver{std::move(Origin), std::move(Library)};
  void *Handle = dlopen(Driver.Library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!Handle)
    Driver.Problem = dlerror();
  else if (!dlsym(Handle, "clGetExtensionFunctionAddress"))
    Driver.Problem = "it is not an OpenCL driver";
  return Driver;
}

static Registration probeFile(const fs::path &File) {
  std::ifstream Stream(File);
  if (!Stream)
    return {File, "", std::string("cannot be read: ") + std::strerror(errno)};
  std::string Library;
  std::getline(Stream, Library);
  if (trimmed(Library).empty())
    return {File, "", "is empty"};
  return probeLibrary(File, Library);
}

/// Follows the search that ocl-icd and the Khronos loader document.
static void probeRegistrations(Inventory &Found) {
  auto Variable = [](const char *Name) {
    const char *Value = std::getenv(Name);
    return std::string(Value ? Value : "");
  };
  std::istringstream Listed(Variable("OCL_ICD_FILENAMES"));
  for (std::string Library; std::getline(Listed, Library, ':');)
    Found.Registrations.push_back(probeLibrary("OCL_ICD_FILENAMES", Library));

  std::string Default = Variable("OPENCL_VENDOR_PATH");
  if (Default.empty())
    Default = "/etc/OpenCL/vendors";
  std::string Override = Variable("OCL_ICD_VENDORS");
  Found.VendorFolder = Override.empty() ? Default : Override;
  std::error_code Ignored;
  if (Override.ends_with(".icd") && !fs::is_directory(Override, Ignored)) {
    Found.Registrations.push_back(probeFile(
        fs::exists(Override, Ignored) ? fs::path(Override)
                                      : fs::path(Default) / Override));
  } else if (Override.find(".so") != std::string::npos &&
             !fs::is_directory(Override, Ignored)) {
    Found.Registrations.push_back(probeLibrary("OCL_ICD_VENDORS", Override));
  } else {
    std::vector<fs::path> Files;
    for (fs::directory_iterator Entry(Found.VendorFolder, Ignored), End;
         Entry != End; Entry.increment(Ignored))
      if (Entry->path().extension() == ".icd")
        Files.push_back(Entry->path());
    std::ranges::sort(Files);
    for (const fs::path &File : Files)
      Found.Registrations.push_back(probeFile(File));
  }
}

Inventory takeInventory(Api &OpenCL, std::vector<DeviceHandle> &Handles) {
  Inventory Found;
  Found.LoaderProblem = OpenCL.open();
  if (!Found.LoaderProblem.empty())
    return Found;
  cl_uint Count = 0;
  Found.Status = OpenCL.clGetPlatformIDs(0, nullptr, &Count);
  std::vector<cl_platform_id> Platforms(Found.Status == CL_SUCCESS ? Count : 0);
  if (!Platforms.empty())
    Found.Status = OpenCL.clGetPlatformIDs(Count, Platforms.data(), nullptr);
  if (Found.Status == CL_SUCCESS)
    for (cl_platform_id Platform : Platforms)
      Found.Platforms.push_back(describe(OpenCL, Platform, Handles));
  probeRegistrations(Found);
  return Found;
}

} // namespace clcheck
