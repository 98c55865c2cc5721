#include "Frontend/IR/SplitBarriers.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

static bool isHalf(const Instruction &Step, StringRef Which) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  StringRef Name = Call ? builtinOf(*Call).Name : "";
  return Name.consume_front("intel_work_group_barrier_") && Name == Which;
}

/// The fences that would order an instruction's accesses.
static uint64_t fencesOf(const Instruction &Step) {
  constexpr uint64_t All = LocalFence | GlobalFence | ImageFence;
  const Value *Address = getLoadStorePointerOperand(&Step);
  if (const auto *Call = dyn_cast<CallBase>(&Step);
      Call && !isa<MemIntrinsic>(Call))
    return is_contained({CallKind::Opaque, CallKind::AsyncCopy,
                         CallKind::ImageRead, CallKind::ImageWrite},
                        builtinOf(*Call).Kind)
               ? All
               : 0;
  if (!Address)
    return Step.mayReadOrWriteMemory() ? All : 0;
  // By SPIR's address spaces: private, global, constant and local.
  static constexpr uint64_t BySpace[] = {0, GlobalFence, 0, LocalFence};
  unsigned Space = Address->getType()->getPointerAddressSpace();
  return Space < std::size(BySpace) ? BySpace[Space] : All;
}

namespace {

/// What lies on the ways back from a wait to its arrivals.
struct Window {
  SetVector<CallInst *> Arrivals;
  /// Backwards.
  SetVector<Instruction *> Between;
  /// False if some way has no arrival.
  bool IsPaired = true;
};

} // namespace

static Window windowBefore(CallInst &Wait) {
  Window Found;
  SmallVector<Instruction *> Pending;
  auto GoBack = [&](Instruction &From) {
    if (Instruction *Before = From.getPrevNode())
      return Pending.push_back(Before);
    Found.IsPaired &= !From.getParent()->isEntryBlock();
    for (BasicBlock *Earlier : predecessors(From.getParent()))
      Pending.push_back(Earlier->getTerminator());
  };
  for (GoBack(Wait); !Pending.empty();) {
    Instruction *Next = Pending.pop_back_val();
    if (isHalf(*Next, "arrive"))
      Found.Arrivals.insert(cast<CallInst>(Next));
    else if (isHalf(*Next, "wait"))
      Found.IsPaired = false;
    else if (Found.Between.insert(Next))
      GoBack(*Next);
  }
  return Found;
}

static void join(CallInst &Wait) {
  Window Open = windowBefore(Wait);
  // Only the fences that both halves have count.
  uint64_t Fences = ~uint64_t(0);
  for (const CallInst *Half : concat<CallInst *const>(
           Open.Arrivals, SmallVector<CallInst *, 1>{&Wait})) {
    const auto *Flags = dyn_cast<ConstantInt>(Half->getArgOperand(0));
    if (!Flags || !Open.IsPaired)
      return;
    Fences &= Flags->getZExtValue();
  }
  Open.Between.remove_if(
      [&](const Instruction *Step) { return !(fencesOf(*Step) & Fences); });
  if (any_of(Open.Between, [&](const Instruction *Step) {
        return Step->getParent() != Wait.getParent() ||
               !isa<LoadInst, StoreInst>(Step) || !Step->comesBefore(&Wait);
      }))
    return;
  for (Instruction *Step : Open.Between)
    Step->clone()->insertAfter(&Wait);
  Wait.setArgOperand(
      0, ConstantInt::get(Wait.getArgOperand(0)->getType(), Fences));
  Wait.addFnAttr(Attribute::get(Wait.getContext(), BarrierAttribute));
}

void joinSplitBarriers(Function &Kernel) {
  SmallVector<CallInst *> Arrivals;
  SmallVector<CallInst *> Waits;
  for (Instruction &Step : instructions(Kernel))
    if (isHalf(Step, "arrive") || isHalf(Step, "wait"))
      (isHalf(Step, "wait") ? Waits : Arrivals)
          .push_back(cast<CallInst>(&Step));
  for (CallInst *Wait : Waits)
    join(*Wait);
  // All must reach an arrival, but alone it orders nothing.
  for (CallInst *Arrival : Arrivals) {
    Arrival->setArgOperand(
        0, Constant::getNullValue(Arrival->getArgOperand(0)->getType()));
    Arrival->addFnAttr(Attribute::get(Kernel.getContext(), BarrierAttribute));
  }
}

} // namespace clcheck
