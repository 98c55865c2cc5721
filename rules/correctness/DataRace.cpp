#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/Phases.h"
#include "Core/Rule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {
namespace {

/// One of the two accesses of a race.
struct Racer {
  const Access *Made;
  WorkItem Item;

  StringRef verb() const {
    if (Made->IsCopy)
      return Made->writes() ? "copies to" : "copies from";
    if (Made->isAtomic())
      return Made->writes() ? "atomically updates" : "atomically reads";
    return Made->writes() ? "writes" : "reads";
  }
};

/// Words one race.
class RaceReport {
public:
  RaceReport(const Witness &Shown, const KernelFacts &Kernel)
      : Shown(Shown), Seen(Shown.Seen), Model(Kernel.model()),
        Words(Kernel.narrator()), First{Seen.OtherMade, Seen.OtherItem},
        Second{Seen.Made, Seen.Item} {
    if (Seen.LacksFence)
      return;
    // The simulation runs work-items one by one; the user thinks in the order
    // of the program.
    Between =
        orderWithoutBarrier(Model.Flow, *First.Made->At, *Second.Made->At);
    Order Reversed =
        orderWithoutBarrier(Model.Flow, *Second.Made->At, *First.Made->At);
    bool Swaps =
        Between == Order::None
            ? Reversed != Order::None || Second.Made->Id < First.Made->Id
            : Between == Order::LaterPass && Reversed == Order::SamePass;
    // Different passes matter only if a work-item can go round with no barrier.
    const Instruction &Any = *First.Made->At;
    if (Seen.PassOrder &&
        orderWithoutBarrier(Model.Flow, Any, Any) == Order::LaterPass) {
      Swaps = Seen.PassOrder < 0;
      Between = Reversed = Order::LaterPass;
    }
    if (Swaps) {
      std::swap(First, Second);
      Between = Reversed;
    }
  }

  Finding &report(Reporter &Report) const {
    bool SpansGroups = Seen.Key.Kind == FaultKind::RaceBetweenGroups;
    Location At = Words.access(*Second.Made->At).At;
    Finding &Found = Report.warn(
        At, "{0} is {1} while {2} {3} it", Words.object(*Seen.Object),
        Second.Made->writes() ? "written" : "read",
        SpansGroups ? "a work-item of another group" : "another work-item",
        First.verb());
    StringRef Gap = " with no barrier between";
    if (SpansGroups || First.Made == Second.Made)
      Gap = "";
    else if (Seen.LacksFence)
      Gap = " after a barrier that does not fence it";
    else if (Between == Order::LaterPass)
      Gap = " in the loop's next pass, with no barrier between";
    Found
        .note(Words.access(*First.Made->At).At,
              "{0} {1} {2} here, and {3} {4} it{5}", name(First), First.verb(),
              Words.element(*Seen.Object, Seen.Offset), name(Second),
              Second.verb(), Gap)
        .anchor();
    if (Seen.SharesVector)
      Found.note(At,
                 "they set different lanes, but a compiler may store the whole "
                 "vector; store through a pointer to its elements' type");
    else if (const Access *Update = updateAmong(*First.Made, *Second.Made))
      adviseAtomic(Found, At, *Update);
    else if (SpansGroups)
      Found.note(At, "no barrier orders work-groups; {0}",
                 First.Made->writes() && Second.Made->writes()
                     ? "give each group its own elements, use atomics, or move "
                       "one access to a second kernel"
                     : "move the later access to a second kernel, or write to "
                       "another buffer");
    else if (Seen.LacksFence)
      adviseFence(Found);
    else
      adviseBarrier(Found, At);
    Found.note(At, "this happens {0}", Words.circumstances(Shown));
    Words.noteCallers(Found, *Second.Made->At);
    return Found;
  }

private:
  std::string name(const Racer &Named) const {
    return Named.Made->IsCopy ? Words.group(Shown, Named.Item)
                              : Words.item(Shown, Named.Item);
  }

  static std::string spell(uint64_t Fences) {
    std::vector<StringRef> Names;
    for (auto [Bit, Name] : {std::pair(LocalFence, "CLK_LOCAL_MEM_FENCE"),
                             std::pair(GlobalFence, "CLK_GLOBAL_MEM_FENCE"),
                             std::pair(ImageFence, "CLK_IMAGE_MEM_FENCE")})
      if (Fences & Bit)
        Names.emplace_back(Name);
    return join(Names, " | ");
  }

  /// The store of "a[i] += x", if the race is of that update with itself.
  const Access *updateAmong(const Access &One, const Access &Other) const {
    const Access &Store = One.writes() ? One : Other;
    bool IsAlone =
        Words.locate(*One.At).sharesLineWith(Words.locate(*Other.At)) &&
        isSameAddress(*One.Pointer, *Other.Pointer);
    return IsAlone && !Seen.LacksFence &&
                   any_of(Model.Memory.to(*Seen.Object),
                          [&](const Access *Read) {
                            return isUpdate(Store, *Read);
                          })
               ? &Store
               : nullptr;
  }

  static void adviseAtomic(Finding &Found, const Location &At,
                           const Access &Store) {
    const Value &Stored = *Store.storedValue();
    const auto *Operation = dyn_cast<BinaryOperator>(&Stored);
    StringRef Name = Operation ? Operation->getOpcodeName() : "";
    if (Stored.getType()->isIntegerTy(32) &&
        is_contained({"add", "sub", "and", "or", "xor"}, Name))
      Found.note(
          At,
          "no barrier helps here; use 'atomic_{0}', so that no update is lost",
          Name);
    else
      Found.note(At, "no barrier helps here; give each work-item its own "
                     "partial result and "
                     "combine them in a reduction, or update it in a loop "
                     "around 'atomic_cmpxchg'");
  }

  void adviseFence(Finding &Found) const {
    const auto &Barrier = cast<CallBase>(*Seen.LastBarrier);
    const auto *Flags = dyn_cast<ConstantInt>(Barrier.getArgOperand(0));
    Fence Needed = Seen.Object->OrderedBy;
    if (Barrier.hasFnAttr(BarrierAttribute)) {
      Found.note(Words.call(Words.locate(Barrier)).At,
                 "a split barrier orders only what comes before its arrival "
                 "with what comes after its wait, and only if both have {0}",
                 spell(Needed));
      return;
    }
    Found.note(Words.call(Words.locate(Barrier)).At,
               "this barrier lacks {0}; write '{1}({2})'", spell(Needed),
               builtinOf(Barrier).Name,
               spell(Needed | (Flags ? Flags->getZExtValue() : 0)));
    // A fence that another caller of a helper does not need does it no harm.
    Found.fixHarmlessly(
        {Model.Kernel.Phrases.addFlag(Words.locate(Barrier), spell(Needed))});
  }

  void adviseBarrier(Finding &Found, const Location &At) const {
    const Instruction &Earlier = *First.Made->At;
    const Instruction *Later = Second.Made->At;
    std::string Barrier = "'barrier(" + spell(Seen.Object->OrderedBy) + ");'";
    bool IsOneStatement =
        Between == Order::SamePass &&
        Words.locate(Earlier).sharesLineWith(Words.locate(*Later)) &&
        Earlier.getDebugLoc().getInlinedAt() ==
            Later->getDebugLoc().getInlinedAt();
    if ((&Earlier == Later &&
         (!Seen.PassOrder || Seen.Object->Space != AddressSpace::Local)) ||
        (IsOneStatement && First.Made->Pointer == Second.Made->Pointer)) {
      Found.note(At, "no barrier helps here; give each work-item its own "
                     "element, let only one write, or use an atomic");
      return;
    }
    if (IsOneStatement) {
      Found.note(At, "read into a variable, add {0}, and only then write",
                 Barrier);
      return;
    }
    // A barrier must stand outside the conditions that only some work-items
    // pass, and is needed once before a loop, not in it.
    std::vector<Block> Shared =
        Model.Flow.allControllersOf(Earlier.getParent());
    bool IsInsideGuard = false;
    for (Block Controller : Model.Flow.allControllersOf(Later->getParent())) {
      const Instruction &Branch = *Controller->getTerminator();
      bool Differs = Model.Uniform.of(Branch) > Spread::Group;
      const Loop *Around = Model.Flow.Loops.getLoopFor(Controller);
      bool IsOwnLoop = Around && !Around->contains(&Earlier);
      if (is_contained(Shared, Controller)) {
        IsInsideGuard |= Differs;
      } else if (Differs || IsOwnLoop) {
        Later = &Branch;
        break;
      }
    }
    SmallVector<Frame, 2> Frames = Words.framesOf(*Later);
    Location Place =
        Frames[Frames.size() - Words.sharedFrames(Earlier, *Later)].At;
    Place.Column = 1;
    Found.note(Place, "add {0} before this line{1}", Barrier,
               IsInsideGuard
                   ? ", splitting the condition around it so that all "
                     "work-items reach the barrier"
                   : "");
    if (Model.Uniform.ofRunning(Later->getParent()) <= Spread::Group ||
        (!IsInsideGuard && Later->isTerminator()))
      Found.fix(Safety::OnTrial, {Model.Kernel.Phrases.insertStatement(
                                     Place, StringRef(Barrier).trim('\''))});
  }

  const Witness &Shown;
  const Fault &Seen;
  const KernelModel &Model;
  const Narrator &Words;
  Racer First, Second;
  Order Between = Order::None;
};

/// Two work-items touch one element, at least one writes, and nothing orders
/// them.
class DataRace final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    // Two places that race between groups as well need more than a barrier.
    std::vector<const Witness *> Races =
        Kernel.faults({FaultKind::RaceInGroup, FaultKind::RaceBetweenGroups});
    std::stable_partition(Races.begin(), Races.end(), [](const Witness *Shown) {
      const FaultKey &Key = Shown->Seen.Key;
      return Key.Kind == FaultKind::RaceBetweenGroups && Key.At != Key.Other;
    });
    // One missing barrier makes many pairs race.
    std::vector<const Fault *> Reported;
    for (const Witness *Shown : Races) {
      const Fault &Seen = Shown->Seen;
      auto Covers = [&](const Fault *Known) {
        auto IsAmong = [&](const Instruction *Place) {
          return Place == Known->Key.At || Place == Known->Key.Other;
        };
        return Known->sharesGapWith(Seen) ||
               (IsAmong(Seen.Key.At) && IsAmong(Seen.Key.Other));
      };
      if (any_of(Reported, Covers))
        continue;
      Reported.push_back(&Seen);
      Finding &Found = RaceReport(*Shown, Kernel).report(Report);
      Found.Shown = Kernel.reproducerOf(*Shown);
      Kernel.noteBrokenCondition(Found, Property::RaceFree, *Seen.Object);
    }
  }
};

const RegisterRule<DataRace>
    Entry("data-race", RuleGroup::Correctness,
          "work-items that touch one element in no fixed order");

} // namespace
} // namespace clcheck
