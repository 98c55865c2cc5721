#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A barrier or collective call that only some work-items reach hangs the group
/// or corrupts its data, depending on the device.
class BarrierDivergence final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    // All the barriers under one condition are one fault.
    SmallPtrSet<const Instruction *, 4> Blamed;
    SmallPtrSet<const Instruction *, 4> Reported;
    for (const Witness *Found : Kernel.faults({FaultKind::Divergence})) {
      const FaultKey &Key = Found->Seen.Key;
      bool IsNewCause = Blamed.insert(Key.Other).second;
      if (Reported.insert(Key.At).second && IsNewCause)
        reportAbsence(*Found, Kernel, Report);
    }
    for (const Witness *Found : Kernel.faults({FaultKind::UnequalArguments}))
      reportArguments(*Found, Kernel, Report);
  }

private:
  static void noteSource(Finding &Found, const Value &Differing,
                         const CallBase &Call, StringRef Subject,
                         const KernelFacts &Kernel) {
    const Instruction *Source =
        Kernel.model().Uniform.sourceOf(Differing, toleratedBy(Call));
    if (!Source)
      return;
    Phrase Origin = Kernel.narrator().access(*Source);
    Found.note(Origin.At,
               "{0} depends on {1}, which differs between work-items", Subject,
               Origin.quoted("value"));
  }

  static void reportAbsence(const Witness &Shown, const KernelFacts &Kernel,
                            Reporter &Report) {
    const Narrator &Words = Kernel.narrator();
    const auto &Call = cast<CallBase>(*Shown.Seen.Key.At);
    const Instruction &Branch = *Shown.Seen.Key.Other;
    Builtin Called = builtinOf(Call);
    // A helper is not at fault for the condition under which it is called.
    SmallVector<Frame, 2> Frames = Words.framesOf(Call);
    size_t Level = Frames.size() - Words.sharedFrames(Call, Branch);
    std::string What = ("'" + Called.Name + "'").str();
    if (Level > 0)
      What += (" in '" + Frames[Level - 1].Function + "'").str();
    Finding &Found =
        Report.warn(Words.call(Frames[Level].At).At,
                    "{0} is not reached by all work-items of a {1}", What,
                    Called.IsSubGroup ? "sub-group" : "work-group");
    if (Level > 0)
      Found.note(Words.call(Frames[0].At).At, "the call to '{0}' is here",
                 Called.Name);

    Phrase Condition = Words.condition(Branch);
    const Loop *Around =
        Kernel.model().Flow.Loops.getLoopFor(Branch.getParent());
    bool EndsLoop = Around && Around->isLoopExiting(Branch.getParent());
    Found.note(Condition.At, "{0} {1} for {2} and {3}, {4}",
               Condition.quoted("condition"),
               EndsLoop ? "ends the loop in different passes" : "differs",
               Words.item(Shown, Shown.Seen.Item),
               Words.item(Shown, Shown.Seen.OtherItem),
               Words.circumstances(Shown));
    noteSource(Found, *conditionOf(Branch.getParent()), Call, "the condition",
               Kernel);
    Found.Shown = Kernel.reproducerOf(Shown);
  }

  static void reportArguments(const Witness &Shown, const KernelFacts &Kernel,
                              Reporter &Report) {
    const Narrator &Words = Kernel.narrator();
    const Fault &Seen = Shown.Seen;
    const auto &Call = cast<CallBase>(*Seen.Key.At);
    const Value &Passed = *Call.getArgOperand(Seen.Argument);
    Location At = Words.call(Words.locate(Call)).At;
    Finding &Found = Report.warn(
        At,
        "argument {0} of '{1}' must be the same for all work-items, and is not",
        Seen.Argument + 1, builtinOf(Call).Name);
    auto ValueOf = [&](uint64_t Bits) {
      return Passed.getType()->isPointerTy() ? ""
                                             : formatv(" ({0})", Bits).str();
    };
    Found.note(At, "it differs for {0}{1} and {2}{3}, {4}",
               Words.item(Shown, Seen.Item), ValueOf(Seen.Values[0]),
               Words.item(Shown, Seen.OtherItem), ValueOf(Seen.Values[1]),
               Words.circumstances(Shown));
    noteSource(Found, Passed, Call, "the argument", Kernel);
    Words.noteCallers(Found, Call);
    Found.Shown = Kernel.reproducerOf(Shown);
  }
};

const RegisterRule<BarrierDivergence>
    Entry("barrier-divergence", RuleGroup::Correctness,
          "a barrier or collective call that not all work-items make alike");

} // namespace
} // namespace clcheck
