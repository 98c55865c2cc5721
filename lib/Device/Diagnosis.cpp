#include "Device/Diagnosis.h"
#include "Device/Devices.h"
#include "Device/Status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

ArrayRef<const char *> deviceVariables() {
  static constexpr const char *Names[] = {
      "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",    "OPENCL_VENDOR_PATH",
      "POCL_DEVICES",    "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
      "RUSTICL_ENABLE",  "GPU_DEVICE_ORDINAL"};
  return Names;
}

std::vector<std::string> installationProblems(const Inventory &Found) {
  if (!Found.LoaderProblem.empty())
    return {"the OpenCL loader cannot be opened: " + Found.LoaderProblem};
  std::vector<std::string> Problems;
  if (Found.Registrations.empty() && Found.Platforms.empty())
    Problems.push_back("there is no .icd file in " + Found.VendorFolder);
  for (const Registration &Driver : Found.Registrations) {
    if (Driver.Library.empty())
      Problems.push_back(Driver.Origin + " " + Driver.Problem);
    else if (!Driver.Problem.empty())
      Problems.push_back(formatv("{0} names {1}, which does not load: {2}",
                                 Driver.Origin, Driver.Library,
                                 Driver.Problem));
    else if (Found.Platforms.empty())
      Problems.push_back(formatv("{0} loads but offers no platform; its "
                                 "hardware or kernel module may be missing",
                                 Driver.Library));
  }
  for (const PlatformInfo &Platform : Found.Platforms) {
    if (Platform.Devices.empty())
      Problems.push_back(
          formatv("platform '{0}' has no device: {1}{2}", Platform.Name,
                  statusName(Platform.Status ? Platform.Status : -1),
                  Platform.Name == "rusticl"
                      ? "; it offers only those that RUSTICL_ENABLE names"
                      : ""));
    for (const DeviceInfo &Device : Platform.Devices)
      if (!Device.CanBuild)
        Problems.push_back(
            formatv("'{0}' is unavailable or has no compiler", Device.Name));
  }
  if (allDevices(Found).empty())
    for (const char *Name : deviceVariables())
      if (const char *Value = std::getenv(Name))
        Problems.push_back(
            formatv("the environment overrides the defaults with {0}={1}", Name,
                    Value));
  return Problems;
}

std::string whyNoDevice(const Inventory &Found) {
  constexpr int32_t PlatformNotFound = -1001;
  std::string Causes = join(installationProblems(Found), "; ");
  if (!Found.Platforms.empty())
    return Causes;
  return statusName(Found.Status ? Found.Status : PlatformNotFound) + ": " +
         Causes;
}

StringRef installationAdvice(const Inventory &Found) {
  if (!Found.LoaderProblem.empty())
    return "Install the loader and a driver. On Debian and Ubuntu:\n"
           "  apt install ocl-icd-libopencl1 pocl-opencl-icd\n";
  return "Install a driver. On Debian and Ubuntu:\n"
         "  any CPU     apt install pocl-opencl-icd\n"
         "  NVIDIA GPU  apt install nvidia-opencl-icd\n"
         "  Intel GPU   apt install intel-opencl-icd\n"
         "  AMD GPU     apt install mesa-opencl-icd, or AMD's ROCm\n"
         "A container also needs the driver's file in /etc/OpenCL/vendors.\n";
}

} // namespace clcheck
