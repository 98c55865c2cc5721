#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/NeverSet.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A value that nothing has set decides a branch or an address, or reaches the
/// host.
class UninitializedRead final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    // However often it is read, one variable lacks one initialisation.
    SmallPtrSet<const Variable *, 4> Reported;
    std::vector<NeverSet> Certain = findNeverSet(Kernel.model());
    for (const Witness *Shown : Kernel.faults({FaultKind::UnsetRead})) {
      const Fault &Seen = Shown->Seen;
      const Variable *Declared =
          Seen.Object ? Seen.Object->Declared
                      : Kernel.model().Kernel.Lowered.variableOf(*Seen.Key.At);
      if (!Declared || !Seen.FirstUse || !Reported.insert(Declared).second)
        continue;
      bool IsLocal = Seen.Object && Seen.Object->Space == AddressSpace::Local;
      // The witness passes over a use that happens to be multiplied by zero.
      auto Earlier = find_if(Certain, [&](const NeverSet &Next) {
        return Next.Unset == Seen.Key.At;
      });
      const Instruction &Use =
          *(Earlier == Certain.end() ? Seen.FirstUse : Earlier->FirstUse);
      Location At = Words.access(Use).At;
      Finding &Found =
          Report.warn(At, "'{0}' is {1}",
                      Seen.Object ? Words.element(*Seen.Object, Seen.Offset)
                                  : Declared->Name,
                      IsLocal ? "read, but no work-item has written it"
                              : "used before it is set");
      Found.note(At, "this happens to {0}, {1}", Words.item(*Shown, Seen.Item),
                 Words.circumstances(*Shown));
      noteDeclaration(Found, *Declared, IsLocal);
      Words.noteCallers(Found, Use);
      Found.Shown = Kernel.reproducerOf(*Shown);
    }
    for (auto [Unset, FirstUse] : Certain) {
      const Variable *Declared =
          Kernel.model().Kernel.Lowered.variableOf(*Unset);
      if (!Declared || !Reported.insert(Declared).second)
        continue;
      Finding &Found =
          Report.warn(Words.access(*FirstUse).At,
                      "'{0}' is used before it is set", Declared->Name);
      Found.note(Found.At, "no path that leads here sets it");
      noteDeclaration(Found, *Declared, /*IsLocal=*/false);
      Words.noteCallers(Found, *FirstUse);
    }
  }

private:
  static void noteDeclaration(Finding &Found, const Variable &Declared,
                              bool IsLocal) {
    Found
        .note(Declared.At, "'{0}' is declared here{1}", Declared.Name,
              IsLocal ? "; local memory starts with arbitrary contents" : "")
        .supersedes(Found.At, "uninitialized");
    Found.Claims.push_back({Declared.At, "variable '" + Declared.Name + "' is",
                            /*CoversNotes=*/true});
  }
};

const RegisterRule<UninitializedRead> Entry(
    "uninitialized-read", RuleGroup::Correctness,
    "a private variable or local memory that is read before it is written");

} // namespace
} // namespace clcheck
