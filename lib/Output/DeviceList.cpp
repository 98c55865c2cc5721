#include "Output/DeviceList.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/Status.h"
#include "Support/Json.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

/// The status that an application would get for finding no device.
static int32_t overallStatus(const Inventory &Found) {
  if (Found.Platforms.empty())
    return Found.Status ? Found.Status
                        : findStatus("CL_PLATFORM_NOT_FOUND_KHR")->Code;
  return allDevices(Found).empty() ? findStatus("CL_DEVICE_NOT_FOUND")->Code
                                   : 0;
}

static std::string bytes(uint64_t Count) {
  constexpr uint64_t Kibi = 1024;
  if (Count >= Kibi * Kibi)
    return formatv("{0} MiB", Count / (Kibi * Kibi));
  return Count % Kibi ? counted(Count, "byte")
                      : formatv("{0} KiB", Count / Kibi).str();
}

static void printField(raw_ostream &OS, StringRef Label,
                       ArrayRef<std::string> Words) {
  constexpr size_t Width = 80;
  std::string Line = formatv("    {0,-16}", Label);
  size_t Indent = Line.size();
  for (const std::string &Word : Words) {
    if (Line.size() > Indent && Line.size() + Word.size() >= Width)
      OS << std::exchange(Line, std::string(Indent, ' ')) << '\n';
    Line += " " + printable(Word);
  }
  if (!Words.empty())
    OS << Line << '\n';
}

static void printDevice(raw_ostream &OS, const DeviceInfo &Device,
                        bool IsDefault) {
  OS << formatv("  Device {0}: {1} ({2}{3})\n", Device.Index,
                printable(Device.Name), nameOf(Device.Type),
                IsDefault ? ", the default" : "");
  printField(OS, "version", Device.Version);
  printField(OS, "language", Device.LanguageVersion);
  printField(OS, "driver", Device.DriverVersion);
  printField(OS, "compute units", std::to_string(Device.ComputeUnits));
  printField(OS, "work-group size",
             formatv("{0} ({1:$[ x ]})", Device.MaxGroupSize,
                     iterator_range(Device.MaxItemSizes))
                 .str());
  printField(OS, "global memory", bytes(Device.GlobalMemory));
  printField(OS, "local memory", bytes(Device.LocalMemory));
  printField(OS, "constant memory", bytes(Device.ConstantMemory));
  printField(OS, "parameters", bytes(Device.ParameterBytes));
  printField(OS, "extensions", Device.Extensions);
  printField(OS, "features", Device.Features);
}

void printDevicesText(const Inventory &Found, raw_ostream &OS) {
  std::vector<DeviceInfo> Default = cantFail(selectDevices(Found, "auto"));
  for (const PlatformInfo &Platform : Found.Platforms) {
    OS << formatv("Platform {0}: {1}\n", printable(Platform.Name),
                  printable(Platform.Version));
    for (const DeviceInfo &Device : Platform.Devices)
      printDevice(OS, Device,
                  !Default.empty() && Default[0].Index == Device.Index);
  }
  int32_t Status = overallStatus(Found);
  std::vector<std::string> Problems = installationProblems(Found);
  if (Status)
    OS << "No OpenCL device: " << statusName(Status) << '\n';
  else if (!Problems.empty())
    OS << "Not usable:\n";
  for (const std::string &Problem : Problems)
    OS << "  " << printable(Problem) << '\n';
  if (Status)
    OS << installationAdvice(Found);
}

static json::Value toJson(const DeviceInfo &Device) {
  return json::Object{
      {"index", Device.Index},
      {"name", jsonText(Device.Name)},
      {"type", nameOf(Device.Type)},
      {"vendor", jsonText(Device.Vendor)},
      {"version", jsonText(Device.Version)},
      {"language_version", jsonText(Device.LanguageVersion)},
      {"driver_version", jsonText(Device.DriverVersion)},
      {"extensions", jsonTexts(Device.Extensions)},
      {"features", jsonTexts(Device.Features)},
      {"limits", json::Object{{"compute_units", Device.ComputeUnits},
                              {"work_group_size", Device.MaxGroupSize},
                              {"work_item_sizes", Device.MaxItemSizes},
                              {"global_memory", Device.GlobalMemory},
                              {"local_memory", Device.LocalMemory},
                              {"constant_memory", Device.ConstantMemory},
                              {"parameter_bytes", Device.ParameterBytes}}}};
}

void printDevicesJson(const Inventory &Found, raw_ostream &OS) {
  json::Array Platforms;
  for (const PlatformInfo &Platform : Found.Platforms)
    Platforms.push_back(json::Object{
        {"name", jsonText(Platform.Name)},
        {"vendor", jsonText(Platform.Vendor)},
        {"version", jsonText(Platform.Version)},
        {"devices", json::Array(map_range(Platform.Devices, toJson))}});
  int32_t Code = overallStatus(Found);
  const Status *Known = findStatus(std::to_string(Code));
  json::Value Document =
      json::Object{{"version", 1},
                   {"status", Known ? Known->Name.str() : statusName(Code)},
                   {"platforms", std::move(Platforms)},
                   {"problems", jsonTexts(installationProblems(Found))}};
  OS << formatv("{0:2}\n", Document);
}

} // namespace clcheck
