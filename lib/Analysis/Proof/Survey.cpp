#include "Analysis/Proof/Survey.h"
#include "Frontend/IR/LoweredProgram.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

using Reason = Obstacle::Reason;

/// Before OpenCL C 2.0, no variable outside a kernel can be written. So a
/// function reaches only the memory whose address it is given.
static bool reachesNoMemory(const CallBase &Call, const KernelModel &Model) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->hasFnAttribute(ExternalAttribute) &&
         Model.Kernel.LanguageVersion < 200 &&
         all_of(
             Call.args(),
             [](const Value *Passed) {
               const Type *Lane = Passed->getType()->getScalarType();
               // A whole address could hide in a wider one.
               return (Lane->isFloatingPointTy() || Lane->isIntegerTy()) &&
                      Lane->getScalarSizeInBits() <= 32;
             }) &&
         none_of(instructions(Model.Kernel.Body), IsaPred<PtrToIntInst>);
}

/// Of those that a copy joins, or that a call waits for.
static Spread spreadOfEvents(const CallBase &Call, const KernelModel &Model) {
  CallKind Kind = builtinOf(Call).Kind;
  if (Kind == CallKind::WaitForCopies)
    return Model.Uniform.ofContents(Model.Memory.madeBy(Call).front());
  return Kind == CallKind::AsyncCopy
             ? Model.Uniform.of(*Call.getArgOperand(Call.arg_size() - 1))
             : Spread::Launch;
}

/// Whether work-items that go different ways at the branch may not all make the
/// call, or may make it in different passes, as after a "continue".
static bool mayPartBefore(Block Branching, const CallBase &Call,
                          const KernelModel &Model) {
  Block Member = Call.getParent();
  const Loop *Around = Model.Flow.Loops.getLoopFor(Member);
  if (Model.Uniform.ofRunning(Member) <= toleratedBy(Call) &&
      !(Around && Around->getOutermostLoop()->contains(Branching)))
    return false;
  return any_of(Model.Flow.regionOf(Branching), [&](Block Inside) {
    return Inside == Member ||
           (Model.Flow.Loops.isLoopHeader(Inside) &&
            Model.Flow.Loops.getLoopFor(Inside)->contains(Member));
  });
}

/// What may race, though Accesses does not show it.
static std::vector<Obstacle> hiddenAccesses(const KernelModel &Model) {
  std::vector<Obstacle> Hidden;
  for (const Access &Made : Model.Memory.all()) {
    if (Made.isAtomic() && !hasKnownScope(*Made.At))
      Hidden.push_back({Reason::UnknownScope, Made.At});
    // It may go to memory that no argument leads to.
    if (!Made.IsResolved && Made.writes() &&
        none_of(Made.Objects, std::mem_fn(&MemoryObject::isShared)) &&
        (!Made.Pointer->getType()->isPointerTy() ||
         Made.Pointer->getType()->getPointerAddressSpace() !=
             static_cast<unsigned>(AddressSpace::Private)))
      Hidden.push_back({Reason::UnknownPointer, Made.At});
  }
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Is == MemoryObject::Kind::Image && Object.IsWritten)
      for (const User *By : Object.Base->users())
        if (const auto *Call = dyn_cast<CallBase>(By);
            Call && builtinOf(*Call).Kind != CallKind::ImageQuery &&
            Model.Memory.madeBy(*Call).empty())
          Hidden.push_back({Reason::OpaqueCall, Call});
  return Hidden;
}

Survey::Survey(const KernelModel &Model)
    : Model(Model), Shape(Model), HasGroups(Shape.dependsOnGroups()) {
  const Accesses &Memory = Model.Memory;
  for (const CallBase *Call : Memory.opaqueCalls())
    Unmodelled.push_back({Reason::OpaqueCall, Call});
  ReversePostOrderTraversal<const Function *> Blocks(&Model.Kernel.Body);
  if (containsIrreducibleCFG<Block>(Blocks, Model.Flow.Loops))
    Unmodelled.push_back({Reason::IrreducibleLoop,
                          Model.Flow.blocks().front()->getTerminator()});

  for (AddressSpace Space : {AddressSpace::Global, AddressSpace::Local})
    for (const MemoryObject &Object : Memory.objects())
      if (Object.Space == Space && Object.IsWritten &&
          any_of(Memory.to(Object), [&](const Access *Made) {
            return Made->Scope < Object.sharedWithin();
          }))
        Contended.push_back(&Object);
  HasGroups |= any_of(Memory.objects(), [](const MemoryObject &Object) {
    return Object.Space == AddressSpace::Local;
  });

  // Work-items first part at some branch that both reach in the same passes. If
  // no branch above a call can be that one, they never part.
  for (const CallBase *Call : Memory.collectives()) {
    Spread Tolerated = toleratedBy(*Call);
    for (Block Branching : Model.Flow.blocks())
      if (Model.Uniform.of(*Branching->getTerminator()) > Tolerated &&
          none_of(Agreements,
                  [&](const Agreement &Known) {
                    return Known.Branch == Branching->getTerminator() &&
                           toleratedBy(*Known.Call) == Tolerated;
                  }) &&
          mayPartBefore(Branching, *Call, Model))
        Agreements.push_back({conditionOf(Branching), Branching, Call,
                              Branching->getTerminator()});
    for (unsigned Index : sharedArguments(*Call))
      if (const Value *Passed = Call->getArgOperand(Index);
          Model.Uniform.of(*Passed) > Tolerated)
        Agreements.push_back({Passed, Call->getParent(), Call, nullptr});
    if (spreadOfEvents(*Call, Model) > Tolerated)
      Agreements.push_back({nullptr, Call->getParent(), Call, nullptr});
  }
}

std::vector<Obstacle> Survey::unmodelledFor(Property Wanted) const {
  std::vector<Obstacle> Left = Unmodelled;
  // With no barrier of the kernel's own, one in the callee changes no proof.
  if (Wanted == Property::RaceFree && Model.Memory.collectives().empty())
    erase_if(Left, [&](const Obstacle &Next) {
      return Next.Because == Reason::OpaqueCall &&
             reachesNoMemory(cast<CallBase>(*Next.At), Model);
    });
  if (Wanted == Property::RaceFree)
    append_range(Left, hiddenAccesses(Model));
  return Left;
}

} // namespace clcheck
