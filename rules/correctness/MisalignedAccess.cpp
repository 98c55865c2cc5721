#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A load or store through a pointer that was cast to a wider type.
class MisalignedAccess final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    SmallPtrSet<const Instruction *, 8> Witnessed;
    for (const Witness *Shown : Kernel.faults({FaultKind::Misaligned})) {
      const Fault &Seen = Shown->Seen;
      Witnessed.insert(Seen.Key.At);
      Finding &Found = Report.warn(
          Words.access(*Seen.Key.At).At,
          "an access that needs {0}-byte alignment is at byte {1} of {2}",
          Seen.Made->alignment().value(), Seen.Offset,
          Words.object(*Seen.Object));
      Words.noteWitness(Found, *Shown);
      if (!Seen.Made->isAtomic())
        Found.note(Found.At, "{0} needs only the alignment of one element",
                   Seen.Made->writes() ? "vstoreN" : "vloadN");
    }
    for (const MemoryObject &Object : Kernel.model().Memory.objects())
      if (Object.Declared && Object.Alignment)
        checkDeclaration(Object, Witnessed, Kernel, Report);
  }

private:
  /// One attribute mends all of an array's accesses, so they are one fault.
  static void checkDeclaration(const MemoryObject &Object,
                               const SmallPtrSetImpl<const Instruction *> &Skip,
                               const KernelFacts &Kernel, Reporter &Report) {
    const Access *Widest = nullptr;
    for (const Access *Made : Kernel.model().Memory.to(Object))
      if (Made->IsResolved && Made->Objects.size() == 1 &&
          !Skip.contains(Made->At) &&
          Made->alignment() >
              (Widest ? Widest->alignment() : *Object.Alignment))
        Widest = Made;
    if (!Widest)
      return;
    const Narrator &Words = Kernel.narrator();
    Finding &Found =
        Report.warn(Words.access(*Widest->At).At,
                    "this access needs {0}-byte alignment, but {1} is only "
                    "{2}-byte aligned",
                    Widest->alignment().value(), Words.object(Object),
                    Object.Alignment->value());
    Words.noteCallers(Found, *Widest->At);
    Found.note(Object.Declared->At,
               "declare it with '__attribute__((aligned({0})))', or use vloadN "
               "and vstoreN",
               Widest->alignment().value());
  }
};

const RegisterRule<MisalignedAccess>
    Entry("misaligned-access", RuleGroup::Correctness,
          "a cast to a wider type at an address that is not aligned for it");

} // namespace
} // namespace clcheck
