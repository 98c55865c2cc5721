#include "Analysis/Kernel/Phases.h"
#include <set>

using namespace llvm;

namespace clcheck {

static bool isGroupBarrier(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  return Call && builtinOf(*Call).Kind == CallKind::Barrier &&
         !builtinOf(*Call).IsSubGroup;
}

/// For local memory a barrier's scope is ignored. The numbers are those of
/// memory_scope in opencl-c-base.h.
static bool hasScopeFor(const CallBase &Barrier, Fence Needed) {
  constexpr uint64_t WorkItem = 0;
  constexpr uint64_t SubGroup = 4;
  if (Barrier.arg_size() < 2 || Needed == LocalFence)
    return true;
  const auto *Scope = dyn_cast<ConstantInt>(Barrier.getArgOperand(1));
  return Scope && !Scope->equalsInt(WorkItem) &&
         (!Scope->equalsInt(SubGroup) || builtinOf(Barrier).IsSubGroup);
}

static bool hasFence(const Instruction &Barrier, Fence Needed) {
  const auto *Flags = dyn_cast<ConstantInt>(Barrier.getOperand(0));
  return Flags && (Flags->getZExtValue() & Needed) &&
         hasScopeFor(cast<CallBase>(Barrier), Needed);
}

bool isBarrierFor(const Instruction &Step, Fence Needed) {
  return isGroupBarrier(Step) && hasFence(Step, Needed);
}

Phases::Phases(const ControlFlow &Flow, const Accesses &Memory, Fence Needed,
               bool CountsSubGroups)
    : Paths(Memory.all().size()) {
  SmallVector<const Instruction *> Starts = {nullptr};
  for (const CallBase *Call : Memory.collectives()) {
    Builtin Called = builtinOf(*Call);
    if (Called.Kind != CallKind::Barrier || !hasFence(*Call, Needed) ||
        (Called.IsSubGroup && !CountsSubGroups))
      continue;
    Starts.push_back(Call);
    Barriers.insert(Call);
    for (const Loop *Around = Flow.Loops.getLoopFor(Call->getParent()); Around;
         Around = Around->getParentLoop())
      BarrierLoops.insert(Around);
  }
  for (const Instruction *Start : Starts)
    walk(Start, Flow, Memory);
}

static void enterHeader(const Loop &Entered, bool IsBack,
                        std::vector<Rounds> &Loops) {
  // The loops inside it will start anew.
  erase_if(Loops, [&](const Rounds &Inner) {
    return Entered.contains(Inner.Of) && (Inner.Of != &Entered || !IsBack);
  });
  if (!IsBack)
    Loops.push_back({&Entered, /*IsFresh=*/true, 0});
  for (Rounds &Known : Loops)
    if (IsBack && Known.Of == &Entered && Known.Count < Rounds::Many)
      ++Known.Count;
}

void Phases::walk(const Instruction *Start, const ControlFlow &Flow,
                  const Accesses &Memory) {
  constexpr size_t MostStates = 20000;
  using State = std::pair<const Instruction *, std::vector<Rounds>>;
  State First = {Start ? Start->getNextNode() : &Flow.blocks().front()->front(),
                 {}};
  for (const Loop *Around = Flow.Loops.getLoopFor(First.first->getParent());
       Around; Around = Around->getParentLoop())
    First.second.push_back({Around, /*IsFresh=*/false, 0});
  std::set<State> Seen = {First};
  for (std::vector<State> Pending = {First}; !Pending.empty();) {
    auto [Step, Loops] = Pending.back();
    Pending.pop_back();
    Block Member = Step->getParent();
    for (; Step && !Barriers.contains(Step); Step = Step->getNextNode())
      for (const Access &Made : Memory.madeBy(*Step))
        Paths[Made.Id].push_back({Start, Loops});
    if (Step)
      continue;
    for (Block Successor : successors(Member)) {
      State Next = {&Successor->front(), Loops};
      const Loop *Entered = Flow.Loops.getLoopFor(Successor);
      if (BarrierLoops.contains(Entered) && Entered->getHeader() == Successor)
        enterHeader(*Entered, Entered->contains(Member), Next.second);
      IsComplete &= Seen.size() < MostStates;
      if (IsComplete && Seen.insert(Next).second)
        Pending.push_back(std::move(Next));
    }
  }
}

bool canReach(const Instruction &From, const Instruction &To,
              function_ref<bool(const Instruction &)> Stops,
              function_ref<bool(Block, Block)> TakesEdge) {
  SmallSetVector<const Instruction *, 16> Starts;
  Starts.insert(From.getNextNode());
  for (size_t Next = 0; Next < Starts.size(); ++Next) {
    const Instruction *Step = Starts[Next];
    Block Member = Step->getParent();
    while (Step && Step != &To && !Stops(*Step))
      Step = Step->getNextNode();
    if (Step == &To)
      return true;
    for (Block Successor : successors(Member))
      if (!Step && (!TakesEdge || TakesEdge(Member, Successor)))
        Starts.insert(&Successor->front());
  }
  return false;
}

Order orderWithoutBarrier(const ControlFlow &Flow, const Instruction &From,
                          const Instruction &To) {
  auto GoesForward = [&](Block Member, Block Successor) {
    return Flow.orderOf(Successor) > Flow.orderOf(Member);
  };
  if (canReach(From, To, isGroupBarrier, GoesForward))
    return Order::SamePass;
  if (!canReach(From, To, isGroupBarrier))
    return Order::None;
  // Leaving a loop takes its back edge too.
  const Loop *Around = Flow.Loops.getLoopFor(From.getParent());
  return Around && Around->getOutermostLoop()->contains(&To) ? Order::LaterPass
                                                             : Order::SamePass;
}

} // namespace clcheck
