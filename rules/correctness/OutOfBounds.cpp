#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {
namespace {

/// An access outside its array or buffer, or through a null pointer.
class OutOfBounds final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const Witness *Shown : Kernel.faults({FaultKind::OutOfBounds})) {
      const Fault &Seen = Shown->Seen;
      // A list of events that is too short is async-copy-wait's to report.
      const auto *Call = dyn_cast<CallBase>(Seen.Key.At);
      if (Call && builtinOf(*Call).Kind == CallKind::WaitForCopies)
        continue;
      Location At = Words.access(*Seen.Key.At).At;
      Finding &Found = Report.warn(At, "{0}", Words.overrun(Seen));
      Words.noteWitness(Found, *Shown)
          .supersedes(At, "array index")
          .supersedes(At, "null pointer");
      Found.Shown = Kernel.reproducerOf(*Shown);
      if (const Variable *Declared = Seen.Object->Declared;
          Declared && Seen.Object->Size)
        Found.note(Declared->At, "'{0}' is declared here", Declared->Name);
      Kernel.noteBrokenCondition(Found, Property::InBounds, *Seen.Object);
    }
  }
};

const RegisterRule<OutOfBounds> Entry("out-of-bounds", RuleGroup::Correctness,
                                      "an index outside its array or buffer");

} // namespace
} // namespace clcheck
