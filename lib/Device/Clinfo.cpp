#include "Device/Clinfo.h"
#include "Device/Devices.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

/// Bit fields are objects that hold their value as "raw".
static uint64_t numberOf(const json::Value *Given) {
  if (!Given)
    return 0;
  if (const json::Object *Fields = Given->getAsObject())
    return numberOf(Fields->get("raw"));
  return Given->getAsUINT64().value_or(Given->getAsBoolean().value_or(false));
}

static DeviceInfo describe(const json::Object &Fields) {
  auto Text = [&](StringRef Key) {
    return Fields.getString(Key).value_or("").trim().str();
  };
  auto Number = [&](StringRef Key) { return numberOf(Fields.get(Key)); };
  DeviceInfo Device;
  Device.Type = deviceTypeOf(Number("CL_DEVICE_TYPE"));
  Device.Name = Text("CL_DEVICE_NAME");
  Device.Version = Text("CL_DEVICE_VERSION");
  std::string Extensions = Text("CL_DEVICE_EXTENSIONS");
  for (StringRef Name : split(Extensions, ' '))
    Device.Extensions.push_back(Name.str());
  if (const json::Object *Named =
          Fields.getObject("CL_DEVICE_OPENCL_C_FEATURES"))
    for (const auto &[Name, Version] : *Named)
      Device.Features.push_back(Name.str());
  Device.CanBuild = !Device.Name.empty() && Fields.get("CL_DEVICE_EXTENSIONS");
  Device.HasImages = Number("CL_DEVICE_IMAGE_SUPPORT");
  Device.HasDoubles = Number("CL_DEVICE_DOUBLE_FP_CONFIG");
  Device.AddressBits = Number("CL_DEVICE_ADDRESS_BITS");
  Device.LocalMemory = Number("CL_DEVICE_LOCAL_MEM_SIZE");
  Device.ConstantMemory = Number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
  Device.ConstantArguments = Number("CL_DEVICE_MAX_CONSTANT_ARGS");
  Device.ParameterBytes = Number("CL_DEVICE_MAX_PARAMETER_SIZE");
  Device.MaxGroupSize = Number("CL_DEVICE_MAX_WORK_GROUP_SIZE");
  if (const json::Array *Sizes =
          Fields.getArray("CL_DEVICE_MAX_WORK_ITEM_SIZES"))
    for (const json::Value &Size : *Sizes)
      Device.MaxItemSizes.push_back(numberOf(&Size));
  return Device;
}

static std::vector<const json::Object *> objectsIn(const json::Object &Holder,
                                                   StringRef Key) {
  std::vector<const json::Object *> Objects;
  if (const json::Array *Items = Holder.getArray(Key))
    for (const json::Value &Item : *Items)
      if (const json::Object *Fields = Item.getAsObject())
        Objects.push_back(Fields);
  return Objects;
}

Expected<Profile> profileFromClinfo(const json::Object &Top) {
  Inventory Found{.Platforms = {{}}};
  std::vector<const json::Object *> Platforms = objectsIn(Top, "platforms");
  std::vector<const json::Object *> Lists = objectsIn(Top, "devices");
  for (auto [Platform, Devices] : zip(Platforms, Lists))
    for (const json::Object *Fields : objectsIn(*Devices, "online"))
      Found.Platforms[0].Devices.emplace_back(describe(*Fields)).PlatformName =
          Platform->getString("CL_PLATFORM_NAME").value_or("");
  std::vector<DeviceInfo> Chosen = cantFail(selectDevices(Found, "auto"));
  if (Chosen.empty())
    return failure("clinfo describes no device in it");
  return profileOf(Chosen.front());
}

} // namespace clcheck
