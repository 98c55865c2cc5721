#ifndef CLCHECK_DEVICE_PROTOCOL_H
#define CLCHECK_DEVICE_PROTOCOL_H

// What clcheck and clcheck-driver say to each other. The driver process first
// sends an Inventory, then answers each BuildRequest with a BuildReply.

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

/// The descriptor on which clcheck-driver finds its socket.
inline constexpr int DriverSocket = 3;

enum class DeviceType : uint8_t { Gpu, Accelerator, Cpu, Other };

/// From the bits of CL_DEVICE_TYPE.
inline DeviceType deviceTypeOf(uint64_t Bits) {
  constexpr uint64_t Cpu = 2;
  constexpr uint64_t Gpu = 4;
  constexpr uint64_t Accelerator = 8;
  // A simulator claims to be everything.
  if (Bits & Gpu)
    return Bits & Cpu ? DeviceType::Other : DeviceType::Gpu;
  if (Bits & Cpu)
    return DeviceType::Cpu;
  return Bits & Accelerator ? DeviceType::Accelerator : DeviceType::Other;
}

struct DeviceInfo {
  /// Counts the devices of all platforms.
  uint32_t Index = 0;
  DeviceType Type = DeviceType::Other;
  std::string Name, Vendor, Version, DriverVersion, LanguageVersion;
  std::string PlatformName, PlatformVersion;
  std::vector<std::string> Extensions, Features;
  bool CanBuild = false;
  bool HasImages = false;
  bool HasDoubles = false;
  uint64_t AddressBits = 0, ComputeUnits = 0, GlobalMemory = 0, LocalMemory = 0;
  uint64_t ConstantMemory = 0, ParameterBytes = 0, MaxGroupSize = 0;
  uint64_t ConstantArguments = 0;
  std::vector<uint64_t> MaxItemSizes;

  auto fields() {
    return std::tie(Index, Type, Name, Vendor, Version, DriverVersion,
                    LanguageVersion, PlatformName, PlatformVersion, Extensions,
                    Features, CanBuild, HasImages, HasDoubles, AddressBits,
                    ComputeUnits, GlobalMemory, LocalMemory, ConstantMemory,
                    ParameterBytes, MaxGroupSize, MaxItemSizes,
                    ConstantArguments);
  }
};

struct PlatformInfo {
  std::string Name, Vendor, Version;
  /// Of clGetDeviceIDs.
  int32_t Status = 0;
  std::vector<DeviceInfo> Devices;

  auto fields() { return std::tie(Name, Vendor, Version, Status, Devices); }
};

/// A driver that the loader is told about.
struct Registration {
  /// The .icd file, or the environment variable.
  std::string Origin;
  std::string Library;
  /// Empty if the library loads.
  std::string Problem;

  auto fields() { return std::tie(Origin, Library, Problem); }
};

struct Inventory {
  /// Why the ICD loader could not be opened; empty if it was.
  std::string LoaderProblem;
  /// Of clGetPlatformIDs.
  int32_t Status = 0;
  std::vector<PlatformInfo> Platforms;
  /// Where the loader looks for .icd files.
  std::string VendorFolder;
  std::vector<Registration> Registrations;

  auto fields() {
    return std::tie(LoaderProblem, Status, Platforms, VendorFolder,
                    Registrations);
  }
};

struct BuildRequest {
  uint32_t Device = 0;
  std::string Source, Options;
  bool WantsBinary = false;
  bool WantsKernels = false;

  auto fields() {
    return std::tie(Device, Source, Options, WantsBinary, WantsKernels);
  }
};

struct KernelInfo {
  std::string Name;
  /// In bytes; negative if the driver does not say.
  int64_t PrivateMemory = -1;

  auto fields() { return std::tie(Name, PrivateMemory); }
};

struct BuildReply {
  /// The call that failed; empty if none did.
  std::string FailedCall;
  int32_t Status = 0;
  std::string Log;
  std::string Binary;
  std::vector<KernelInfo> Kernels;

  auto fields() { return std::tie(FailedCall, Status, Log, Binary, Kernels); }
};

} // namespace clcheck

#endif
