#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/KernelFacts.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;

namespace clcheck {

static bool canBeSwitchedOff(const Access &Made, const KernelModel &Model) {
  for (const Argument &Passed : Model.Kernel.Body.args()) {
    std::optional<APInt> Stated = Model.Kernel.statedValue(Passed);
    for (const Comparison &Known : Model.Flow.knownAt(Passed, {Made.block()})) {
      const auto *Limit = dyn_cast<ConstantInt>(Known.Other);
      if (isa<Constant>(Known.Other) &&
          !(Stated && Limit &&
            ICmpInst::compare(*Stated, Limit->getValue(), Known.Predicate)))
        return true;
    }
  }
  return Model.Data.isSwitchedByData(Made.block());
}

/// Such an atomic operation has no use for the old value.
static bool onlyStores(const Access &Made) {
  const auto *Update = dyn_cast<AtomicRMWInst>(Made.At);
  return Made.Does == Access::Kind::Write || isa<StoreInst>(Made.At) ||
         (Update && Update->getOperation() == AtomicRMWInst::Xchg &&
          Update->use_empty());
}

/// Whether no write of the kernel's comes first, other than an update, which
/// takes the old value itself.
static bool precedesWrites(const Access &Read, ArrayRef<const Access *> All,
                           const ControlFlow &Flow) {
  return all_of(All, [&](const Access *Other) {
    return !Other->writes() || Other == &Read ||
           (Other->isAtomic() && !onlyStores(*Other)) ||
           isUpdate(*Other, Read) ||
           !isPotentiallyReachable(Other->At, Read.At, nullptr,
                                   &Flow.Dominators, &Flow.Loops);
  });
}

BufferUse useOf(const Argument &Buffer, const KernelFacts &Kernel) {
  BufferUse Use;
  const MemoryObject *Object = Kernel.model().Memory.objectAt(Buffer);
  if (!Object)
    return Use;
  bool IsAllSeen = Kernel.model().Memory.opaqueCalls().empty();
  // A kernel that touches no memory at all is yet to be written.
  Use.MayWrite =
      Object->IsWritten || !IsAllSeen || Kernel.model().Memory.all().empty();
  for (const Access *Made : Kernel.model().Memory.to(*Object)) {
    if (!Made->IsResolved || Made->Objects.size() > 1 ||
        canBeSwitchedOff(*Made, Kernel.model()))
      continue;
    // To set one lane of a vector, Clang loads all of it.
    bool IsPartOfStore =
        isa<LoadInst>(Made->At) &&
        all_of(Made->At->users(),
               [](const User *Next) {
                 return isa<InsertElementInst, ShuffleVectorInst>(Next) &&
                        Next->getType()->isVectorTy();
               }) &&
        Object->IsWritten;
    Location At = Kernel.narrator().locate(*Made->At);
    if (Made->writes() && !Use.Written)
      Use.Written = At;
    if (onlyStores(*Made) || IsPartOfStore)
      continue;
    if (!Use.Read)
      Use.Read = At;
    if (!Use.Input && IsAllSeen &&
        precedesWrites(*Made, Kernel.model().Memory.to(*Object),
                       Kernel.model().Flow))
      Use.Input = At;
  }
  return Use;
}

} // namespace clcheck
