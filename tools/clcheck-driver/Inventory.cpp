#include "Inventory.h"
#include "DeviceQuery.h"
#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

namespace clcheck {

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
    DeviceInfo &Added =
        Info.Devices.emplace_back(describeDevice(OpenCL, Device));
    Added.Index = Handles.size();
    // A device need not say which platform it has.
    Added.PlatformName = Info.Name;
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
