#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/Footprint.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

/// Most drivers build such a kernel in silence, and fail or corrupt memory when
/// it is launched.
class ResourceLimit final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelModel &Model = Kernel.model();
    const Profile &Device = Model.Kernel.Device;
    check(footprintIn(Model, AddressSpace::Local), Device.LocalMemory,
          "local memory", Model.Kernel, Report);
    checkConstantArguments(Model.Kernel, Report);
    for (const Footprint &Buffer : constantBuffersOf(Model))
      check(Buffer, Device.ConstantMemory, "constant memory", Model.Kernel,
            Report);
    check(footprintOfParameters(Model), Device.ParameterBytes, "parameters",
          Model.Kernel, Report);
    if (Model.Kernel.Facts.LocalSize)
      checkGroup(*Model.Kernel.Facts.LocalSize, Model.Kernel, Report);
  }

private:
  static std::string nameOf(const Profile &Device) {
    return Device.Name == "generic" ? "the generic profile" : Device.Name;
  }

  static void check(const Footprint &Needed, uint64_t Limit, StringRef What,
                    const KernelDescription &Kernel, Reporter &Report) {
    if (!Limit || Needed.Bytes <= Limit)
      return;
    Finding &Found =
        Report.warn(Needed.Largest ? Needed.Largest->At : Kernel.At,
                    "kernel '{0}' needs {1} bytes of {2}, but {3} allows {4}",
                    Kernel.Body.getName(), Needed.Bytes, What,
                    nameOf(Kernel.Device), Limit);
    if (Needed.Largest && Needed.LargestBytes < Needed.Bytes)
      Found.note(Found.At, "'{0}' takes the most: {1} bytes",
                 Needed.Largest->Name, Needed.LargestBytes);
  }

  static void checkConstantArguments(const KernelDescription &Kernel,
                                     Reporter &Report) {
    uint64_t Count = count_if(Kernel.Body.args(), [](const Argument &Passed) {
      return Passed.getType()->isPointerTy() &&
             Passed.getType()->getPointerAddressSpace() ==
                 static_cast<unsigned>(AddressSpace::Constant);
    });
    if (uint64_t Limit = Kernel.Device.ConstantArguments;
        Limit && Count > Limit)
      Report.warn(
          Kernel.At,
          "kernel '{0}' has {1} __constant arguments, but {2} allows {3}",
          Kernel.Body.getName(), Count, nameOf(Kernel.Device), Limit);
  }

  static void checkGroup(const Extent &Size, const KernelDescription &Kernel,
                         Reporter &Report) {
    const Profile &Device = Kernel.Device;
    uint64_t Items = SaturatingMultiply(Size[0] * Size[1], Size[2]);
    if (Device.MaxGroupSize && Items > Device.MaxGroupSize) {
      Report.warn(Kernel.At,
                  "kernel '{0}' needs groups of {1} work-items, but {2} allows "
                  "{3}",
                  Kernel.Body.getName(), Items, nameOf(Device),
                  Device.MaxGroupSize);
      return;
    }
    for (auto [Dimension, Length, Limit] :
         zip(seq(3), Size, Device.MaxItemSizes))
      if (Length > Limit)
        Report.warn(Kernel.At,
                    "kernel '{0}' needs a local size of {1} in dimension {2}, "
                    "but {3} allows {4}",
                    Kernel.Body.getName(), Length, Dimension, nameOf(Device),
                    Limit);
  }
};

const RegisterRule<ResourceLimit>
    Entry("resource-limit", RuleGroup::Portability,
          "more memory, parameters or work-items than the device allows");

} // namespace
} // namespace clcheck
