#include "Analysis/Kernel/CopyWindows.h"
#include "Analysis/Kernel/Phases.h"

using namespace llvm;

namespace clcheck {

/// Whether the wait's list certainly holds the copy's event.
static bool waitsFor(const KernelModel &Model, const Instruction &Wait,
                     const Instruction &Copy) {
  ArrayRef<Access> Made = Model.Memory.madeBy(Wait);
  const auto *Call = dyn_cast<CallBase>(&Wait);
  if (!Call || builtinOf(*Call).Kind != CallKind::WaitForCopies)
    return false;
  const Access &List = Made.front();
  const auto *Count = dyn_cast<ConstantInt>(List.Count);
  if (!Count || !List.IsResolved || List.Objects.size() != 1)
    return false;
  auto OffsetOf = [&](const Access &Placed) -> std::optional<uint64_t> {
    APInt Offset(64, 0);
    const Value *Base = Placed.Pointer->stripAndAccumulateConstantOffsets(
        Wait.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
    return Base == List.Objects[0]->Base ? std::optional(Offset.getZExtValue())
                                         : std::nullopt;
  };
  std::optional<uint64_t> First = OffsetOf(List);
  ArrayRef<const Access *> Uses = Model.Memory.to(*List.Objects[0]);
  // A copy that is given an event joins it, and returns it.
  auto Joins = [&](const Value *Joining, const Access &Load) {
    const auto *Started = dyn_cast_or_null<CallBase>(Joining);
    return Started && builtinOf(*Started).Kind == CallKind::AsyncCopy &&
           Started->getArgOperand(Started->arg_size() - 1) == Load.At &&
           Load.block() == Started->getParent();
  };
  bool HoldsOnlyEvents = all_of(Uses, [](const Access *Made) {
    const auto *Stored = dyn_cast_or_null<CallBase>(Made->storedValue());
    return !Made->writes() ||
           (Stored && builtinOf(*Stored).Kind == CallKind::AsyncCopy);
  });
  return First && any_of(Uses, [&](const Access *Held) {
           std::optional<uint64_t> Slot = OffsetOf(*Held);
           if (!(Held->storedValue() == &Copy ||
                 (HoldsOnlyEvents && Joins(&Copy, *Held))) ||
               !Slot || Held->block() != Copy.getParent() ||
               *Slot - *First >= Count->getZExtValue() * List.Size)
             return false;
           if (Wait.getParent() == Held->block() && Copy.comesBefore(&Wait) &&
               Wait.comesBefore(Held->At))
             return false;
           auto PutsItBack = [&](const Access *Store) {
             return any_of(Uses, [&](const Access *Load) {
               return OffsetOf(*Load) == Slot &&
                      Load->block() == Store->block() &&
                      Joins(Store->storedValue(), *Load) &&
                      (Load == Held || Held->block() != Load->block() ||
                       Held->At->comesBefore(Load->At));
             });
           };
           // Nothing else may replace the event on the way to the wait.
           return none_of(Uses, [&](const Access *Other) {
             return Other->writes() &&
                    OffsetOf(*Other).value_or(*Slot) == *Slot &&
                    !PutsItBack(Other) &&
                    canReach(*Held->At, *Other->At,
                             [&](const Instruction &Step) {
                               return &Step == &Wait;
                             });
           });
         });
}

static bool mayMeet(const KernelModel &Model, const Access &Copy,
                    const Access &Other, const MemoryObject &Object) {
  auto EndsCopy = [&](const Instruction &Step) {
    return waitsFor(Model, Step, *Copy.At);
  };
  auto Fences = [&](const Instruction &Step) {
    return isBarrierFor(Step, Object.OrderedBy);
  };
  if (canReach(*Copy.At, *Other.At, EndsCopy))
    return true;
  if (Other.IsCopy)
    return false;
  // A wait is no barrier: it is not promised that the others have done their
  // share of the reading.
  return canReach(*Other.At, *Copy.At, Fences) ||
         (!Copy.writes() && canReach(*Copy.At, *Other.At, Fences));
}

bool mayMeetCopy(const KernelModel &Model, const Access &First,
                 const Access &Second, const MemoryObject &Object) {
  return (First.IsCopy && mayMeet(Model, First, Second, Object)) ||
         (Second.IsCopy && mayMeet(Model, Second, First, Object));
}

} // namespace clcheck
