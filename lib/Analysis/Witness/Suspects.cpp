#include "Analysis/Witness/Suspects.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

bool isConvergent(const KernelModel &Model, const CallBase &Collective) {
  Spread Tolerated = toleratedBy(Collective);
  return Model.Uniform.ofRunning(Collective.getParent()) <= Tolerated &&
         all_of(sharedArguments(Collective), [&](unsigned Index) {
           return Model.Uniform.of(*Collective.getArgOperand(Index)) <=
                  Tolerated;
         });
}

static bool subtracts(const Value &Pointer) {
  ValueSet Parts;
  collectOperands(Pointer, Parts);
  return any_of(Parts, [](const Value *Part) {
    const auto *Step = dyn_cast<Instruction>(Part);
    return Step && !isa<CmpInst>(Step) &&
           (Step->getOpcode() == Instruction::Sub ||
            any_of(Step->operand_values(), [](const Value *Operand) {
              return match(Operand, m_Negative());
            }));
  });
}

static void watchBounds(const KernelModel &Model, const Access &Made,
                        Watch &Into) {
  if (Made.Coordinate || !Made.IsResolved)
    return;
  bool HasEnd = !Made.Subscripts.empty() ||
                any_of(Made.Objects, [](const MemoryObject *Object) {
                  return Object->Size || Object->StatedLength;
                });
  // A mask in memory may be what keeps a stencil off the edge of a buffer.
  if (HasEnd ? Model.Bounds.isInBounds(Made) || Model.Data.isLimitedByData(Made)
             : !subtracts(*Made.Pointer) || Model.Data.onRunning(Made.block()))
    return;
  uint64_t Length = 0;
  if (!Made.Subscripts.empty())
    Length = Made.Subscripts.front().Length;
  else if (Made.Objects.size() == 1 && Made.Size)
    Length = Made.Objects[0]->Size.value_or(0) / Made.Size;
  auto IsKernels = [&](Side Towards) {
    return none_of(std::array{Made.Pointer, Made.Count, Made.Stride},
                   [&](const Value *Part) {
                     return Part && Model.Data.isUnlimited(
                                        *Part, Towards, {Made.block()}, Length);
                   });
  };
  Into.Below[Made.Id] = IsKernels(Side::Low);
  Into.Beyond[Made.Id] = HasEnd && IsKernels(Side::High);
}

static bool mayBeReadUnset(const KernelModel &Model,
                           const MemoryObject &Object) {
  ArrayRef<const Access *> All = Model.Memory.to(Object);
  if (Object.HoldsInput || !Object.Declared ||
      Object.Is == MemoryObject::Kind::Table || All.empty())
    return false;
  // An initialiser fills the whole array at once.
  const Access &First = *All.front();
  if (!Object.isShared() && First.writes() && First.Size == Object.Size &&
      all_of(All, [&](const Access *Made) {
        return Model.Flow.Dominators.dominates(First.block(), Made->block());
      }))
    return false;
  return any_of(All, [](const Access *Made) {
    return Made->Does != Access::Kind::Write && !isa<CallBase>(Made->At);
  });
}

Watch findSuspects(const KernelModel &Model) {
  const Accesses &Memory = Model.Memory;
  Watch Suspects(Memory);
  for (const Access &Made : Memory.all()) {
    watchBounds(Model, Made, Suspects);
    Suspects.Copies |= Made.IsCopy;
  }
  for (const CallBase *Call : Memory.collectives())
    if (!isConvergent(Model, *Call))
      Suspects.Collectives.push_back(Call);
  for (const MemoryObject &Object : Memory.objects()) {
    Suspects.Races[Object.Id] =
        Object.isShared() && Object.IsWritten &&
        !all_of(Memory.to(Object),
                [](const Access *Made) { return Made->isAtomic(); });
    Suspects.UnsetReads[Object.Id] = mayBeReadUnset(Model, Object);
  }
  Suspects.TracksValues = any_of(instructions(Model.Kernel.Body), isUnsetValue);
  return Suspects;
}

} // namespace clcheck
