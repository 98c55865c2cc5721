#include "Analysis/Proof/RedundantBarriers.h"
#include "Analysis/Kernel/Phases.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

/// A barrier also orders the output of printf and async copies.
static bool hasOnlyPlainAccesses(const KernelModel &Model) {
  return none_of(instructions(Model.Kernel.Body), [](const Instruction &Step) {
    const auto *Call = dyn_cast<CallBase>(&Step);
    if (!Call)
      return false;
    Builtin Called = builtinOf(*Call);
    return Called.Name == "printf" || Called.Kind == CallKind::Opaque ||
           Called.Kind == CallKind::AsyncCopy;
  });
}

static bool mayConflict(const Access &Before, const Access &After,
                        const Instruction &Barrier, Prover &Proofs) {
  // One work-item may signal to other groups, or wait for them, for all.
  for (const Access *Made : {&Before, &After})
    if ((Made->isAtomic() || Made->At->isVolatile()) &&
        any_of(Made->Objects, [](const MemoryObject *Object) {
          return Object->Space == AddressSpace::Global;
        }))
      return true;
  if (!Before.writes() && !After.writes())
    return false;
  for (const MemoryObject *Mine : Before.Objects) {
    for (const MemoryObject *Theirs : After.Objects) {
      if (!Mine->isShared() || Mine->Space != Theirs->Space)
        continue;
      // A global fence between two buffers may be there for a call in place.
      if (Mine == Theirs ? !Proofs.areApartInGroup(Before, After, *Mine)
                         : Mine->Space == AddressSpace::Global &&
                               isBarrierFor(Barrier, GlobalFence))
        return true;
    }
  }
  return false;
}

/// The kernel's own body is inlined once, into a stub that Clang puts around
/// it.
static bool isInHelper(const Instruction &Step) {
  const DILocation *Caller =
      Step.getDebugLoc() ? Step.getDebugLoc().getInlinedAt() : nullptr;
  return Caller && Caller->getInlinedAt();
}

std::vector<const CallBase *> findRedundantBarriers(const KernelModel &Model,
                                                    Prover &Proofs) {
  std::vector<const CallBase *> Redundant;
  if (Model.Kernel.HasOtherForms || !hasOnlyPlainAccesses(Model))
    return Redundant;
  for (const CallBase *Barrier : reverse(Model.Memory.collectives())) {
    const auto *Flags = builtinOf(*Barrier).Kind == CallKind::Barrier
                            ? dyn_cast<ConstantInt>(Barrier->getArgOperand(0))
                            : nullptr;
    if (!Flags || builtinOf(*Barrier).IsSubGroup || isInHelper(*Barrier))
      continue;
    // Another barrier stands in for this one only if it fences as much.
    auto Replaces = [&](const Instruction &Other) {
      const auto *Call = dyn_cast<CallBase>(&Other);
      return Call && Call != Barrier && !is_contained(Redundant, Call) &&
             Call->getCalledOperand() == Barrier->getCalledOperand() &&
             Call->arg_size() == 1 &&
             all_of(std::array{LocalFence, GlobalFence, ImageFence},
                    [&](Fence Kind) {
                      return !isBarrierFor(*Barrier, Kind) ||
                             isBarrierFor(Other, Kind);
                    });
    };
    SmallVector<const Access *> Before;
    SmallVector<const Access *> After;
    for (const Access &Made : Model.Memory.all()) {
      if (none_of(Made.Objects, std::mem_fn(&MemoryObject::isShared)))
        continue;
      if (canReach(*Made.At, *Barrier, Replaces))
        Before.push_back(&Made);
      if (canReach(*Barrier, *Made.At, Replaces))
        After.push_back(&Made);
    }
    if (none_of(Before, [&](const Access *Earlier) {
          return any_of(After, [&](const Access *Later) {
            return mayConflict(*Earlier, *Later, *Barrier, Proofs);
          });
        }))
      Redundant.push_back(Barrier);
  }
  return Redundant;
}

} // namespace clcheck
