#include "Analysis/Proof/SymbolicItem.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

using Op = Solver::Op;

SmallVector<Term, 4> SymbolicItem::passesAround(const Loop *Innermost) {
  SmallVector<Term, 4> Passes;
  for (const Loop *Around = Innermost; Around; Around = Around->getParentLoop())
    Passes.push_back(passOf(*Around));
  return Passes;
}

/// A function of the outer loops' passes, since each of those runs it anew.
Term SymbolicItem::passOf(const Loop &Counted) {
  return Logic.unknown(
      formatv("{0}pass{1}", Name, Numbers.lookup(Counted.getHeader())), 64,
      passesAround(Counted.getParentLoop()));
}

Term SymbolicItem::takes(Block From, Block To) {
  const Instruction &Last = *From->getTerminator();
  const Value *Condition = conditionOf(From);
  if (!Condition || From->getUniqueSuccessor())
    return reaches(From);
  Term Tested = value(*Condition);
  const auto *Switch = dyn_cast<SwitchInst>(&Last);
  if (!Switch)
    return Logic.all({reaches(From), Last.getSuccessor(0) == To
                                         ? Tested
                                         : Logic.negate(Tested)});
  SmallVector<Term> Leading;
  SmallVector<Term> Elsewhere;
  for (const auto &Case : Switch->cases())
    (Case.getCaseSuccessor() == To ? Leading : Elsewhere)
        .push_back(Logic.equal(Tested, value(*Case.getCaseValue())));
  return Logic.all({reaches(From), Switch->getDefaultDest() == To
                                       ? Logic.negate(Logic.any(Elsewhere))
                                       : Logic.any(Leading)});
}

/// In the current pass of each loop around it.
Term SymbolicItem::reaches(Block Member) {
  if (Term Known = Reached.lookup(Member))
    return Known;
  const ControlFlow &Flow = Model.Flow;
  SmallVector<Term> Holds;
  if (const DomTreeNode *Above = Flow.Dominators.getNode(Member)->getIDom()) {
    // Past a plain if, its condition no longer matters.
    bool Rejoins = Flow.rejoinOf(Above->getBlock()) == Member &&
                   none_of(Flow.regionOf(Above->getBlock()), [&](Block Inside) {
                     return Flow.Loops.isLoopHeader(Inside);
                   });
    SmallVector<Term> Ways;
    for (Block From : predecessors(Member))
      if (!Rejoins && !Flow.Dominators.dominates(Member, From))
        Ways.push_back(takes(From, Member));
    Holds.push_back(Rejoins ? reaches(Above->getBlock()) : Logic.any(Ways));
  }
  Reached[Member] = Logic.all(Holds);
  for (const Instruction &Step : *Member)
    if (isa<AssumeInst>(Step))
      Holds.push_back(value(*Step.getOperand(0)));
  return Reached[Member] = Logic.all(Holds);
}

bool SymbolicItem::isInvariant(const Value &Computed,
                               const Loop &Carrier) const {
  ValueSet Parts;
  collectOperands(Computed, Parts);
  return all_of(Parts, [&](const Value *Part) {
    const auto *Step = dyn_cast<Instruction>(Part);
    const auto *Call = dyn_cast<CallBase>(Part);
    return !Step || !Carrier.contains(Step) ||
           (isa<BinaryOperator, CastInst, CmpInst, SelectInst,
                ExtractElementInst>(Step) &&
            (!Step->isIntDivRem() ||
             match(Step->getOperand(1), m_StrictlyPositive()))) ||
           (Call &&
            (isa<MinMaxIntrinsic>(Call) || queryOf(*Call) != Query::None));
  });
}

/// Next less Phi, if that is the same in every pass; else null. Widening and
/// narrowing again, as in "i += get_local_size(0)", change no low bit.
Term SymbolicItem::stepOf(const Value &Next, const PHINode &Phi,
                          const Loop &Carrier) {
  unsigned Width =
      Phi.getType()->isPointerTy() ? 64 : Phi.getType()->getIntegerBitWidth();
  if (&Next == &Phi)
    return Logic.number(0, Width);
  const auto *Step = dyn_cast<Instruction>(&Next);
  if (!Step || !Carrier.contains(Step) ||
      (Step->getType()->isIntegerTy() &&
       Step->getType()->getIntegerBitWidth() < Width))
    return {};
  if (isa<TruncInst, ZExtInst, SExtInst>(Step))
    return stepOf(*Step->getOperand(0), Phi, Carrier);
  if (const auto *Element = dyn_cast<GetElementPtrInst>(Step)) {
    Term Sum = stepOf(*Element->getPointerOperand(), Phi, Carrier);
    SmallMapVector<Value *, APInt, 4> Scaled;
    APInt Fixed(64, 0);
    if (!Sum || !Element->collectOffset(Phi.getDataLayout(), 64, Scaled, Fixed))
      return {};
    Sum = Logic.apply(Op::Add, Sum, Logic.number(Fixed));
    for (const auto &[Index, Scale] : Scaled) {
      if (!isInvariant(*Index, Carrier))
        return {};
      Sum = Logic.apply(
          Op::Add, Sum,
          Logic.apply(Op::Mul,
                      Logic.resize(value(*Index), 64, /*IsSigned=*/true),
                      Logic.number(Scale)));
    }
    return Sum;
  }
  bool Adds = Step->getOpcode() == Instruction::Add;
  if (!Adds && Step->getOpcode() != Instruction::Sub)
    return {};
  for (unsigned Moving = 0; Moving <= Adds; ++Moving)
    if (const Value &Amount = *Step->getOperand(1 - Moving);
        isInvariant(Amount, Carrier))
      if (Term Sum = stepOf(*Step->getOperand(Moving), Phi, Carrier))
        return Logic.apply(Adds ? Op::Add : Op::Sub, Sum,
                           Logic.resize(value(Amount), Width));
  return {};
}

/// The value in any pass, for sums, powers of two and values that alternate.
Term SymbolicItem::closedForm(const PHINode &Phi, const Loop &Carrier) {
  Block Before = Carrier.getLoopPredecessor();
  Block Latch = Carrier.getLoopLatch();
  if (!Before || !Latch || !Phi.getType()->isIntOrPtrTy())
    return {};
  const Value &Initial = *Phi.getIncomingValueForBlock(Before);
  const Value &Next = *Phi.getIncomingValueForBlock(Latch);
  Term First = value(Initial);
  Term Pass = passOf(Carrier);
  if (Term Step = stepOf(Next, Phi, Carrier)) {
    Term Moved = Logic.apply(Op::Mul, Logic.resize(Pass, Step.Width), Step);
    return Phi.getType()->isPointerTy()
               ? Logic.join(objectOf(Initial),
                            Logic.apply(Op::Add, offsetOf(Initial), Moved))
               : Logic.apply(Op::Add, First, Moved);
  }
  if (isInvariant(Next, Carrier))
    return Logic.choose(Logic.equal(Pass, Logic.number(0)), First, value(Next));

  Term IsOdd = Logic.resize(Pass, 1);
  const Value *Other = nullptr;
  if (const auto *Partner = dyn_cast<PHINode>(&Next);
      Partner && Partner->getParent() == Phi.getParent() &&
      Partner->getIncomingValueForBlock(Latch) == &Phi)
    return Logic.choose(
        IsOdd, value(*Partner->getIncomingValueForBlock(Before)), First);
  if (match(&Next, m_Sub(m_Value(Other), m_Specific(&Phi))) &&
      isInvariant(*Other, Carrier))
    return Logic.choose(IsOdd, Logic.apply(Op::Sub, value(*Other), First),
                        First);
  if (match(&Next, m_c_Xor(m_Specific(&Phi), m_Value(Other))) &&
      isInvariant(*Other, Carrier))
    return Logic.choose(IsOdd, Logic.apply(Op::Xor, value(*Other), First),
                        First);

  const APInt *Factor = nullptr;
  if (!match(&Next, m_BinOp(m_Specific(&Phi), m_APInt(Factor))) &&
      !match(&Next, m_Mul(m_APInt(Factor), m_Specific(&Phi))))
    return {};
  const auto &Scaling = cast<BinaryOperator>(Next);
  unsigned Width = First.Width;
  uint64_t Bits = Scaling.isShift() ? Factor->getLimitedValue(Width)
                                    : Factor->exactLogBase2();
  if (Bits == 0 || Bits >= Width - 1 || Width < 16)
    return {};
  // After Width passes, every bit is gone.
  Term Shift = Logic.choose(Logic.apply(Op::ULess, Pass, Logic.number(Width)),
                            Logic.apply(Op::Mul, Logic.resize(Pass, Width),
                                        Logic.number(Bits, Width)),
                            Logic.number(Width, Width));
  Term Zero = Logic.number(0, Width);
  switch (Scaling.getOpcode()) {
  case Instruction::Shl:
  case Instruction::Mul:
    return Logic.apply(Op::Shl, First, Shift);
  case Instruction::LShr:
  case Instruction::UDiv:
    return Logic.apply(Op::LShr, First, Shift);
  case Instruction::AShr:
    return Logic.apply(Op::AShr, First, Shift);
  case Instruction::SDiv:
    return Logic.choose(
        Logic.apply(Op::SLess, First, Zero),
        Logic.apply(
            Op::Sub, Zero,
            Logic.apply(Op::LShr, Logic.apply(Op::Sub, Zero, First), Shift)),
        Logic.apply(Op::LShr, First, Shift));
  default:
    return {};
  }
}

Term SymbolicItem::encodePhi(const PHINode &Phi, unsigned Lane) {
  if (const Loop *Carrier = Model.Flow.loopCarrying(Phi))
    return closedForm(Phi, *Carrier);
  Term Result = value(*Phi.getIncomingValue(0), Lane);
  for (auto [Incoming, From] :
       drop_begin(zip(Phi.incoming_values(), Phi.blocks())))
    Result = Logic.choose(takes(From, Phi.getParent()), value(*Incoming, Lane),
                          Result);
  return Result;
}

/// What holds in every pass: the passes before it went on to the next, and the
/// values that it carries are within their ranges.
Term SymbolicItem::loopFacts(const Loop &Counted) {
  if (Term Known = LoopFacts.lookup(&Counted))
    return Known;
  Block Header = Counted.getHeader();
  Block Latch = Counted.getLoopLatch();
  Term Pass = passOf(Counted);
  Term Zero = Logic.number(0);
  SmallVector<Term> Holds;
  if (Latch) {
    Term GoesOn = takes(Latch, Header);
    Holds.push_back(Logic.any(
        {Logic.equal(Pass, Zero),
         Logic.all({Logic.substitute(GoesOn, Pass, Zero),
                    Logic.substitute(
                        GoesOn, Pass,
                        Logic.apply(Op::Sub, Pass, Logic.number(1)))})}));
  }
  for (const PHINode &Phi : Header->phis()) {
    if (!Phi.getType()->isIntegerTy() || !Latch)
      continue;
    ConstantRange Range = Model.Bounds.of(Phi, {Header});
    if (Range.isFullSet() || Range.isEmptySet())
      continue;
    Holds.push_back(within(value(Phi), Range));
    // A sum that stays within less than half of its type cannot have wrapped
    // around, so it bounds the number of passes.
    const APInt *Amount = nullptr;
    const Value *Stride = nullptr;
    const Value *Next = Phi.getIncomingValueForBlock(Latch);
    APInt Least;
    if (match(Next, m_Add(m_Specific(&Phi), m_APInt(Amount))))
      Least = Amount->abs();
    else if (match(Next,
                   m_TruncOrSelf(m_Add(m_ZExtOrSExtOrSelf(m_Specific(&Phi)),
                                       m_Value(Stride)))) &&
             Model.Bounds.of(*Stride, {Latch}).getActiveBits() <
                 Range.getBitWidth() - 1)
      Least = Model.Bounds.of(*Stride, {Latch})
                  .getUnsignedMin()
                  .zextOrTrunc(Range.getBitWidth());
    APInt Extent = Range.getUpper() - Range.getLower() - 1;
    if (!Least.isZero() && !Least.isNegative() && !Extent.isNegative())
      Holds.push_back(
          Logic.apply(Op::ULessEqual, Pass,
                      Logic.number(Extent.udiv(Least).zextOrTrunc(64))));
  }
  return LoopFacts[&Counted] = Logic.implies(reaches(Header), Logic.all(Holds));
}

Term SymbolicItem::isAt(Block Member) {
  // Encoding the blocks in order keeps the recursion shallow.
  SmallVector<Block> Above;
  for (const DomTreeNode *Node = Model.Flow.Dominators.getNode(Member); Node;
       Node = Node->getIDom())
    Above.push_back(Node->getBlock());
  for (Block Next : reverse(Above))
    reaches(Next);
  SmallVector<Term> Holds = {launchFacts(), reaches(Member)};
  for (const Loop *Counted : Model.Flow.Loops.getLoopsInPreorder())
    if (Model.Flow.orderOf(Counted->getHeader()) <= Model.Flow.orderOf(Member))
      Holds.push_back(loopFacts(*Counted));
  return Logic.all(Holds);
}

} // namespace clcheck
