#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/Strides.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include <numeric>

using namespace llvm;

namespace clcheck {
namespace {

/// Local memory on NVIDIA and AMD GPUs has 32 banks of four bytes, and accesses
/// to different words of one bank take turns.
class BankConflict final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelModel &Model = Kernel.model();
    const Narrator &Words = Kernel.narrator();
    for (const MemoryObject &Object : Model.Memory.objects()) {
      if (Object.Space != AddressSpace::Local)
        continue;
      // One change of layout mends all the accesses to an array.
      for (const Access *Made : Model.Memory.to(Object)) {
        if (!Made->IsResolved || Made->Count || isa<CallBase>(Made->At))
          continue;
        uint64_t Apart = std::abs(strideAcrossItems(Model, *Made, 0).Amount);
        uint64_t Turns = Apart ? turnsOf(*Made, Object, Apart, Model) : 0;
        if (Turns < LeastTurns)
          continue;
        Finding &Found =
            Report.warn(Words.access(*Made->At).At,
                        "neighbouring work-items access {0} {1} bytes apart, "
                        "so {2} of them take turns at one bank",
                        Words.object(Object), Apart, Turns);
        Found.note(Found.At, "pad each row by one element, or let dimension 0 "
                             "run along the row");
        Words.noteCallers(Found, *Made->At);
        break;
      }
    }
  }

private:
  static constexpr uint64_t Banks = 32;
  static constexpr uint64_t WordBytes = 4;
  /// A lesser conflict, as on one lane of float4s, is rarely worth a new
  /// layout.
  static constexpr uint64_t LeastTurns = 8;

  /// Relative to the same accesses side by side.
  static uint64_t turnsOf(const Access &Made, const MemoryObject &Object,
                          uint64_t Apart, const KernelModel &Model) {
    // Padding does not mend one field of a struct.
    if (Apart % WordBytes ||
        (Made.Size < Object.elementSize() && Apart == Object.elementSize()))
      return 0;
    uint64_t Words = PowerOf2Ceil(divideCeil(Made.Size, WordBytes));
    uint64_t Items =
        std::min({Banks / std::min(Words, Banks), neighboursAt(Model, Made),
                  divideCeil(Object.Size.value_or(Apart * Banks), Apart)});
    uint64_t BanksHit = Banks / std::gcd(Apart / WordBytes, Banks);
    return divideCeil(Items, BanksHit);
  }
};

const RegisterRule<BankConflict>
    Entry("bank-conflict", RuleGroup::Performance,
          "neighbouring work-items that hit one bank of local memory");

} // namespace
} // namespace clcheck
