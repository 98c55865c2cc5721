#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

/// Only wait_group_events ends an async copy; a barrier does not.
class AsyncCopyWait final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    SmallPtrSet<const Instruction *, 4> Reported;
    for (const Witness *Shown : Kernel.faults({FaultKind::UnfinishedCopy}))
      if (Reported.insert(Shown->Seen.Key.At).second)
        reportUnfinished(*Shown, Kernel.narrator(), Report);
    for (const Witness *Shown : Kernel.faults({FaultKind::OutOfBounds})) {
      const auto *Call = dyn_cast<CallBase>(Shown->Seen.Key.At);
      if (Call && builtinOf(*Call).Kind == CallKind::WaitForCopies)
        reportShortList(*Shown, Kernel.narrator(), Report);
    }
  }

private:
  static void reportUnfinished(const Witness &Shown, const Narrator &Words,
                               Reporter &Report) {
    const Fault &Seen = Shown.Seen;
    Location Copy = Words.call(Words.locate(*Seen.Key.At)).At;
    if (!Seen.Made) {
      Finding &Found =
          Report.warn(Copy, "the kernel ends without waiting for this copy");
      Found.note(Copy,
                 "pass its event to 'wait_group_events' on every path; "
                 "one that does not is taken {0}",
                 Words.circumstances(Shown));
      Words.noteCallers(Found, *Seen.Key.At);
      return;
    }
    Finding &Found =
        Report.warn(Words.access(*Seen.Made->At).At,
                    "{0} is {1} while an async copy may still be running",
                    Words.element(*Seen.Object, Seen.Offset),
                    Seen.Made->writes() ? "written" : "read");
    Found.note(
        Copy,
        "the copy starts here; pass its event to 'wait_group_events' first");
    Words.noteCallers(Found, *Seen.Made->At);
  }

  static void reportShortList(const Witness &Shown, const Narrator &Words,
                              Reporter &Report) {
    const Fault &Seen = Shown.Seen;
    int64_t Room =
        static_cast<int64_t>(Seen.ObjectSize.value_or(0)) - Seen.Offset;
    uint64_t Held = Seen.Offset < 0 || Room < 0 ? 0 : Room / Seen.Made->Size;
    Words.noteCallers(Report.warn(Words.call(Words.locate(*Seen.Key.At)).At,
                                  "this waits for {0}, but the list holds {1}",
                                  counted(Seen.Size / Seen.Made->Size, "event"),
                                  Held),
                      *Seen.Key.At);
  }
};

const RegisterRule<AsyncCopyWait> Entry(
    "async-copy-wait", RuleGroup::Correctness,
    "an async copy that is not waited for, or a wait for too many events");

} // namespace
} // namespace clcheck
