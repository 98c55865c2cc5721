#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/Strides.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A GPU serves neighbouring work-items with one transaction only if their
/// addresses are neighbours too.
class UncoalescedAccess final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelModel &Model = Kernel.model();
    const Narrator &Words = Kernel.narrator();
    if (hasGroupsOneWide(Model))
      return;
    for (const MemoryObject &Object : Model.Memory.objects()) {
      if (Object.Space != AddressSpace::Global)
        continue;
      // One layout or mapping is behind all the accesses to a buffer.
      for (const Access *Made : Model.Memory.to(Object)) {
        if (!Made->IsResolved || Made->Coordinate || Made->Count)
          continue;
        Stride Apart = strideAcrossItems(Model, *Made, 0);
        StringRef Advice = isWide(Apart, *Made) ? adviceFor(Model, *Made) : "";
        if (Advice.empty() || neighboursAt(Model, *Made) < 2)
          continue;
        Finding &Found =
            Report.warn(Words.access(*Made->At).At,
                        "neighbouring work-items access {0} {1} apart",
                        Words.object(Object),
                        Apart.Is == Stride::Kind::Pitched
                            ? "a whole row"
                            : counted(std::abs(Apart.Amount), "byte"));
        Found.note(Found.At, "{0}", Advice);
        Words.noteCallers(Found, *Made->At);
        break;
      }
    }
  }

private:
  /// Below a cache line, the neighbours' bytes mostly arrive anyway.
  static constexpr int64_t LineBytes = 64;

  /// A kernel that cooperates only along other dimensions has its neighbours
  /// there.
  static bool hasGroupsOneWide(const KernelModel &Model) {
    std::array<bool, 2> Reads = {};
    for (const Instruction &Step : instructions(Model.Kernel.Body))
      if (is_contained({Query::LocalId, Query::LocalSize}, queryOf(Step)) &&
          isUsed(Step))
        Reads[dimensionOf(cast<CallBase>(Step)).value_or(0) > 0] = true;
    return !Model.Kernel.Facts.LocalSize && Reads[1] && !Reads[0];
  }

  static bool isWide(const Stride &Apart, const Access &Made) {
    return Apart.Is == Stride::Kind::Pitched ||
           std::abs(Apart.Amount) >=
               std::max<int64_t>(LineBytes, 4 * Made.Size);
  }

  static bool isNarrow(const Stride &Apart, const Access &Made) {
    return Apart.Amount != 0 && !isWide(Apart, Made);
  }

  /// Empty unless something else walks the buffer in small steps. Otherwise the
  /// stride is the point, as in x[i * incx], or one field of large records.
  static StringRef adviceFor(const KernelModel &Model, const Access &Made) {
    for (unsigned Dimension : {1, 2})
      if (isNarrow(strideAcrossItems(Model, Made, Dimension), Made))
        return "let dimension 0 run along the row, or turn a tile in local "
               "memory";
    for (const Loop *Around = Model.Flow.Loops.getLoopFor(Made.block()); Around;
         Around = Around->getParentLoop())
      for (const PHINode &Counter : Around->getHeader()->phis())
        if (Counter.getType()->isIntegerTy() &&
            isNarrow(strideAcrossCounter(Model, Made, Counter), Made))
          return "each work-item walks its own row; interleave the elements, "
                 "or "
                 "let a group share each row";
    return "";
  }
};

const RegisterRule<UncoalescedAccess>
    Entry("uncoalesced-access", RuleGroup::Performance,
          "neighbouring work-items that access global memory far apart");

} // namespace
} // namespace clcheck
