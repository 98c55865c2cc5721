#include "Device/Devices.h"
#include <gtest/gtest.h>

using namespace clcheck;

namespace {

/// The CPU comes first, as on most machines that have both.
Inventory workstation() {
  auto Device = [](uint32_t Index, DeviceType Type, const char *Name,
                   const char *Platform) {
    return DeviceInfo{.Index = Index,
                      .Type = Type,
                      .Name = Name,
                      .Version = "OpenCL 3.0 CUDA",
                      .PlatformName = Platform,
                      .CanBuild = true};
  };
  return {.Platforms = {
              {.Devices = {Device(0, DeviceType::Cpu, "cpu-haswell",
                                  "Portable Computing Language")}},
              {.Devices = {
                   Device(1, DeviceType::Gpu, "NVIDIA H100", "NVIDIA CUDA"),
                   Device(2, DeviceType::Gpu, "NVIDIA H200", "NVIDIA CUDA")}}}};
}

std::string chosen(llvm::StringRef Choice) {
  auto Devices = selectDevices(workstation(), Choice);
  if (!Devices)
    return toString(Devices.takeError());
  std::string Indices;
  for (const DeviceInfo &Device : *Devices)
    Indices += std::to_string(Device.Index);
  return Indices;
}

TEST(Devices, AutoPrefersAGpu) { EXPECT_EQ(chosen("auto"), "1"); }

TEST(Devices, AreChosenByTypeIndexOrName) {
  EXPECT_EQ(chosen("all"), "120");
  EXPECT_EQ(chosen("cpu"), "0");
  EXPECT_EQ(chosen("gpu"), "1");
  EXPECT_EQ(chosen("2"), "2");
  EXPECT_EQ(chosen("h200"), "2");
  EXPECT_EQ(chosen("200"), "2");
  EXPECT_EQ(chosen("PoCL"), "0");
  EXPECT_TRUE(
      chosen("3").starts_with("no device matches --device=3: found 0: "));
}

TEST(Devices, AProfileHasTheDriversMacros) {
  Profile Nvidia = profileOf(allDevices(workstation())[1]);
  EXPECT_EQ(Nvidia.DeviceVersion, 300U);
  EXPECT_EQ(Nvidia.Macros,
            (std::vector<std::string>{"__NV_CL_C_VERSION=300", "__NVPTX__=1",
                                      "asm=__asm__"}));
}

} // namespace
