#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/KernelFacts.h"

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

BufferUse useOf(const Argument &Buffer, const KernelFacts &Kernel) {
  BufferUse Use;
  const MemoryObject *Object = Kernel.model().Memory.objectAt(Buffer);
  if (!Object || Object->Is != MemoryObject::Kind::Buffer)
    return Use;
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
    if (Made->Does != Access::Kind::Write && !IsPartOfStore && !Use.Read)
      Use.Read = At;
  }
  return Use;
}

} // namespace clcheck
