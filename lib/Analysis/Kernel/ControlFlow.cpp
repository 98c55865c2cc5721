#include "Analysis/Kernel/ControlFlow.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

const Value *conditionOf(Block Branching) {
  const Instruction *Last = Branching->getTerminator();
  if (const auto *Branch = dyn_cast<BranchInst>(Last))
    return Branch->isConditional() ? Branch->getCondition() : nullptr;
  const auto *Switch = dyn_cast<SwitchInst>(Last);
  return Switch ? Switch->getCondition() : nullptr;
}

static void imply(const Value &Condition, bool Holds, unsigned Depth,
                  SmallVectorImpl<Comparison> &Implied);

/// Clang computes a && b as a phi of false and b. If that is true, control came
/// through b's block, and so passed the test of a.
static void implyThroughPhi(const PHINode &Phi, bool Holds, unsigned Depth,
                            SmallVectorImpl<Comparison> &Implied) {
  const Use *Only = nullptr;
  for (const Use &Incoming : Phi.incoming_values()) {
    const auto *Fixed = dyn_cast<ConstantInt>(Incoming);
    if (Fixed && Fixed->isZero() == Holds)
      continue;
    if (Only)
      return;
    Only = &Incoming;
  }
  if (!Only)
    return;
  // Walk back along blocks with one predecessor. Unless the walk ends in the
  // block of the first test, this may be a loop and the values older ones.
  SmallVector<std::pair<const BranchInst *, bool>> Passed;
  Block Through = Phi.getIncomingBlock(*Only);
  while (Block From = Through->getSinglePredecessor()) {
    const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    if (!Branch || !is_contained(Phi.blocks(), From) ||
        !Branch->isConditional())
      break;
    Passed.emplace_back(Branch, Branch->getSuccessor(0) == Through);
    Through = From;
  }
  if (Passed.size() + 1 != Phi.getNumIncomingValues())
    return;
  imply(*Only->get(), Holds, Depth, Implied);
  for (auto [Branch, Taken] : Passed)
    imply(*Branch->getCondition(), Taken, Depth, Implied);
}

static void imply(const Value &Condition, bool Holds, unsigned Depth,
                  SmallVectorImpl<Comparison> &Implied) {
  constexpr unsigned MaxDepth = 8;
  const Value *Left = nullptr;
  const Value *Right = nullptr;
  if (++Depth > MaxDepth || !Condition.getType()->isIntegerTy())
    return;
  if (const auto *Compare = dyn_cast<ICmpInst>(&Condition)) {
    CmpInst::Predicate Predicate =
        Holds ? Compare->getPredicate() : Compare->getInversePredicate();
    Left = Compare->getOperand(0);
    Right = Compare->getOperand(1);
    Implied.push_back({Left, Predicate, Right});
    Implied.push_back({Right, CmpInst::getSwappedPredicate(Predicate), Left});
    if (Compare->isEquality() && match(Right, m_Zero()))
      imply(*Left, Predicate == CmpInst::ICMP_NE, Depth, Implied);
  } else if (match(&Condition, m_ZExtOrSExt(m_Value(Left)))) {
    imply(*Left, Holds, Depth, Implied);
  } else if (Condition.getType()->isIntegerTy(1) &&
             match(&Condition, m_Not(m_Value(Left)))) {
    imply(*Left, !Holds, Depth, Implied);
  } else if (Holds ? match(&Condition, m_And(m_Value(Left), m_Value(Right)))
                   : match(&Condition, m_Or(m_Value(Left), m_Value(Right)))) {
    imply(*Left, Holds, Depth, Implied);
    imply(*Right, Holds, Depth, Implied);
  } else if (const auto *Phi = dyn_cast<PHINode>(&Condition)) {
    implyThroughPhi(*Phi, Holds, Depth, Implied);
  }
}

void implications(const Value &Condition, bool Holds,
                  SmallVectorImpl<Comparison> &Implied) {
  imply(Condition, Holds, 0, Implied);
}

void collectOperands(const Value &Root, ValueSet &Into) {
  size_t Next = Into.size();
  for (Into.insert(&Root); Next < Into.size(); ++Next) {
    const auto *Computed = dyn_cast<Instruction>(Into[Next]);
    if (!Computed || isa<LoadInst>(Computed) || Computed->isAtomic())
      continue;
    for (const Value *Operand : Computed->operand_values())
      if (isa<Instruction, Argument>(Operand))
        Into.insert(Operand);
  }
}

ControlFlow::ControlFlow(Function &Body)
    : Dominators(Body), PostDominators(Body), Loops(Dominators) {
  for (Block Next : ReversePostOrderTraversal<const Function *>(&Body)) {
    Order[Next] = Ordered.size();
    Ordered.push_back(Next);
  }
  for (const Loop *Around : Loops.getLoopsInPreorder())
    Around->getExitingBlocks(Exits[Around]);
  auto AddGuards = [&](const Value &Condition, bool Holds, Position After) {
    SmallVector<Comparison> Implied;
    implications(Condition, Holds, Implied);
    for (const Comparison &Known : Implied) {
      if (isa<Constant>(Known.Subject))
        continue;
      Guards[Known.Subject].push_back({Known, After});
      if (isa<ZExtInst, SExtInst>(Known.Subject))
        Guards[cast<CastInst>(Known.Subject)->getOperand(0)].push_back(
            {Known, After});
    }
  };
  for (Block Branching : Ordered) {
    // An assumption is a fact about the launch, so it holds in all its block.
    for (const Instruction &Next : *Branching)
      if (isa<AssumeInst>(Next)) {
        Assumptions.push_back(&Next);
        AddGuards(*Next.getOperand(0), true, {Branching});
      }
    const Value *Condition = conditionOf(Branching);
    if (!Condition)
      continue;
    Block Rejoin = rejoinOf(Branching);
    for (auto [Index, Successor] : enumerate(successors(Branching))) {
      for (Block On = Successor; On && On != Rejoin; On = rejoinOf(On))
        if (!is_contained(Controllers[On], Branching))
          Controllers[On].push_back(Branching);
      if (isa<BranchInst>(Branching->getTerminator()) &&
          !Branching->getUniqueSuccessor())
        AddGuards(*Condition, Index == 0, {Branching, Successor});
    }
  }
}

Block ControlFlow::rejoinOf(Block Branching) const {
  const DomTreeNode *Node = PostDominators.getNode(Branching);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

std::vector<Block> ControlFlow::regionOf(Block Branching) const {
  Block Rejoin = rejoinOf(Branching);
  SetVector<Block, std::vector<Block>> Region;
  auto AddSuccessors = [&](Block From) {
    for (Block Successor : successors(From))
      if (Successor != Rejoin)
        Region.insert(Successor);
  };
  AddSuccessors(Branching);
  for (size_t Next = 0; Next < Region.size(); ++Next)
    AddSuccessors(Region[Next]);
  return Region.takeVector();
}

ArrayRef<Block> ControlFlow::controllersOf(Block Member) const {
  auto Found = Controllers.find(Member);
  return Found == Controllers.end() ? ArrayRef<Block>() : Found->second;
}

std::vector<Block> ControlFlow::allControllersOf(Block Member) const {
  SetVector<Block, std::vector<Block>> All;
  All.insert_range(controllersOf(Member));
  for (size_t Next = 0; Next < All.size(); ++Next)
    All.insert_range(controllersOf(All[Next]));
  std::vector<Block> Sorted = All.takeVector();
  sort(Sorted,
       [&](Block Left, Block Right) { return orderOf(Left) < orderOf(Right); });
  return Sorted;
}

SmallVector<Comparison, 4> ControlFlow::knownAt(const Value &Subject,
                                                Position Where) const {
  SmallVector<Comparison, 4> Known;
  auto Found = Guards.find(&Subject);
  if (Found == Guards.end())
    return Known;
  for (const auto &[Holds, After] : Found->second)
    if (After.Towards
            ? (After.In == Where.In && After.Towards == Where.Towards) ||
                  Dominators.dominates({After.In, After.Towards}, Where.In)
            : Dominators.dominates(After.In, Where.In))
      Known.push_back(Holds);
  return Known;
}

Block ControlFlow::afterPreconditions() const {
  Block Last = Ordered.front();
  Block Certain = Last;
  for (Block Member : Ordered) {
    if (Loops.isLoopHeader(Member))
      break;
    if (Member != Certain)
      continue;
    if (any_of(*Member, IsaPred<AssumeInst>))
      Last = Member;
    Certain = rejoinOf(Member);
  }
  return Last;
}

const Loop *ControlFlow::loopCarrying(const PHINode &Phi) const {
  return Loops.isLoopHeader(Phi.getParent()) ? Loops.getLoopFor(Phi.getParent())
                                             : nullptr;
}

} // namespace clcheck
