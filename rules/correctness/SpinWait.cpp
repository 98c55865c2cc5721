#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/SpinLoops.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {
namespace {

/// The work-items of a group need not make progress on their own. Where they
/// run in step or in turn, those that spin keep the releasing one from running.
class SpinWait final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const SpinLoop &Spin : findSpinLoops(Kernel.model())) {
      Location At = Words.condition(*Spin.Exit).At;
      Finding &Found =
          Report.warn(At,
                      "this loop waits for another work-item of the same group "
                      "to change {0}, and may never end",
                      Words.object(*Spin.Poll->Objects[0]));
      Found
          .note(Words.access(*Spin.Release->At).At,
                "that happens here, which a device need not run while any "
                "work-item of the group is in the loop")
          .note(At, "use one atomic operation in place of a lock, or a barrier "
                    "in place of a flag");
      Words.noteCallers(Found, *Spin.Exit);
    }
  }
};

const RegisterRule<SpinWait>
    Entry("spin-wait", RuleGroup::Correctness,
          "work-items that spin on what another of their group must release");

} // namespace
} // namespace clcheck
