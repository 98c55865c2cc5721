#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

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
      Finding &Found = Report.warn(At, "{0}", describe(Seen, Words));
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

private:
  static std::string describe(const Fault &Seen, const Narrator &Words) {
    const MemoryObject &Object = *Seen.Object;
    if (Object.Is == MemoryObject::Kind::Null)
      return "a null pointer is dereferenced";
    const Variable *Declared = Object.Declared;
    bool IsLine = Declared && Declared->Lengths.size() <= 1;
    if (Seen.Length &&
        !(IsLine && Object.Size == Seen.Length * Object.elementSize() &&
          !Declared->Lengths.empty()))
      return formatv("index {0} is outside an array of {1} in {2}", Seen.Offset,
                     counted(Seen.Length, "element"), Words.object(Object));

    auto Element = static_cast<int64_t>(Object.elementSize());
    int64_t Offset = Seen.Length ? Seen.Offset * Element : Seen.Offset;
    if (Offset < 0)
      return formatv("{0} is before the start of {1}",
                     Words.element(Object, Offset), Words.object(Object));
    if (!Seen.ObjectSize)
      return formatv(
          "{0} is outside {1}: the index has wrapped around below zero",
          Words.element(Object, Offset), Words.object(Object));
    if (!Declared || (!Declared->IsPointer && Declared->Lengths.empty()))
      return formatv("an access of {0} at offset {1} runs past the end of {2}, "
                     "which has {3}",
                     counted(Seen.Size, "byte"), Offset, Words.object(Object),
                     counted(*Seen.ObjectSize, "byte"));
    // Of a wide access, name the first element that is too far.
    return formatv(
        "{0} is past the end of {1}, which has {2}",
        Words.element(Object, std::max<int64_t>(Offset, *Seen.ObjectSize)),
        Words.object(Object),
        IsLine ? counted(*Seen.ObjectSize / Element, "element")
               : counted(Declared->Lengths.front(), "row"));
  }
};

const RegisterRule<OutOfBounds> Entry("out-of-bounds", RuleGroup::Correctness,
                                      "an index outside its array or buffer");

} // namespace
} // namespace clcheck
