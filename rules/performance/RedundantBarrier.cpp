#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A barrier that makes the group wait and orders nothing.
class RedundantBarrier final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const CallBase *Barrier : Kernel.redundantBarriers()) {
      // A macro's other uses may need it.
      Phrase Call = Words.call(Words.locate(*Barrier));
      if (!Call.IsInMacro)
        Report.warn(Call.At, "this barrier orders nothing: without it, no two "
                             "work-items would race");
    }
  }
};

const RegisterRule<RedundantBarrier>
    Entry("redundant-barrier", RuleGroup::Performance,
          "a barrier that is proved to order nothing");

} // namespace
} // namespace clcheck
