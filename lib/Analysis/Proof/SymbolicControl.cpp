#include "Analysis/Proof/SymbolicItem.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

using Duty = Obligation::Kind;

std::vector<Polynomial> SymbolicItem::passesAround(const Loop *Innermost) {
  if (!Innermost)
    return {};
  const Atom &Pass = passOf(*Innermost);
  std::vector<Polynomial> Passes = Pass.Operands;
  Passes.emplace_back(Pass);
  return Passes;
}

/// A function of the outer loops' passes, since each of those runs it anew. No
/// device lives to see more passes than its range holds.
const Atom &SymbolicItem::passOf(const Loop &Counted) {
  std::string Name =
      formatv("^pass{0}", Model.Flow.orderOf(Counted.getHeader()));
  Counters[Name] = &Counted;
  return *Terms
              .unknown({.Name = Name,
                        .Range = IntegerRange::ofType(62, /*IsSigned=*/false),
                        .Operands = passesAround(Counted.getParentLoop()),
                        .Tag = static_cast<uint8_t>(Spread::Item)})
              .top();
}

/// Given that From has run.
Formula SymbolicItem::takes(Block From, Block To) {
  const Instruction &Last = *From->getTerminator();
  const Value *Condition = conditionOf(From);
  if (!Condition || From->getUniqueSuccessor())
    return Terms.truth(true);
  const auto *Switch = dyn_cast<SwitchInst>(&Last);
  if (!Switch)
    return Last.getSuccessor(0) == To ? truth(*Condition)
                                      : Terms.negate(truth(*Condition));
  bool IsSigned = isTakenAsSigned(*Condition);
  Polynomial Tested = number(*Condition, IsSigned, Last);
  SmallVector<Formula> Leading;
  SmallVector<Formula> Elsewhere;
  for (const auto &Case : Switch->cases())
    (Case.getCaseSuccessor() == To ? Leading : Elsewhere)
        .push_back(Terms.equal(
            Tested, rangeOf(Case.getCaseValue()->getValue(), IsSigned).Low));
  return Switch->getDefaultDest() == To ? Terms.negate(Terms.any(Elsewhere))
                                        : Terms.any(Leading);
}

/// Exactly the condition under which Member runs after its dominator has.
Formula SymbolicItem::leadsFrom(Block Dominator, Block Member) {
  SmallVector<Block> Between;
  for (const DomTreeNode *Node = Model.Flow.Dominators.getNode(Member);
       Node->getBlock() != Dominator; Node = Node->getIDom())
    Between.push_back(Node->getBlock());
  SmallVector<Formula> Holds;
  for (Block Next : reverse(Between))
    Holds.push_back(enters(Next));
  return Terms.all(Holds);
}

Formula SymbolicItem::enters(Block Member) {
  if (Formula Known = Entered.lookup(Member))
    return Known;
  const ControlFlow &Flow = Model.Flow;
  const DomTreeNode *Above = Flow.Dominators.getNode(Member)->getIDom();
  // Past a plain if, its condition no longer matters. That is not so where the
  // way to the block may go round the loop first.
  if (!Above || (!Member->getSinglePredecessor() &&
                 Flow.rejoinOf(Above->getBlock()) == Member &&
                 none_of(Flow.regionOf(Above->getBlock()), [&](Block Inside) {
                   return Flow.orderOf(Inside) <=
                          Flow.orderOf(Above->getBlock());
                 })))
    return Entered[Member] = Terms.truth(true);
  SmallVector<Formula> Ways;
  for (Block From : predecessors(Member))
    if (!Flow.Dominators.dominates(Member, From))
      Ways.push_back(
          Terms.all({leadsFrom(Above->getBlock(), From), takes(From, Member)}));
  return Entered[Member] = Terms.any(Ways);
}

Formula SymbolicItem::assumedIn(Block Member, const Instruction *Before) {
  SmallVector<Formula> Holds;
  for (const Instruction &Step : *Member) {
    if (&Step == Before)
      break;
    if (isa<AssumeInst>(Step))
      Holds.push_back(truth(*Step.getOperand(0)));
  }
  return Terms.all(Holds);
}

Formula SymbolicItem::reaches(Block Member) {
  if (Formula Known = Reached.lookup(Member))
    return Known;
  const DomTreeNode *Above = Model.Flow.Dominators.getNode(Member)->getIDom();
  Formula Holds =
      Terms.all({Above ? reaches(Above->getBlock()) : Terms.truth(true),
                 enters(Member), assumedIn(Member)});
  Guards.insert_range(conjunctsOf(enters(Member)));
  return Reached[Member] = Holds;
}

bool SymbolicItem::isInvariant(const Value &Computed,
                               const Loop &Carrier) const {
  ValueSet Parts;
  Parts.insert(&Computed);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Parts[Next]);
    if (!Step || !Carrier.contains(Step))
      continue;
    if (isa<PHINode>(Step))
      return false;
    Parts.insert_range(Step->operand_values());
  }
  return true;
}

/// Its polynomial, if that is the same in every pass. Asking isInvariant first
/// keeps the encoding from running in a circle.
SymbolicItem::Encoded SymbolicItem::invariant(const Value &Computed,
                                              const Loop &Carrier,
                                              unsigned Lane) {
  if (!isInvariant(Computed, Carrier))
    return std::nullopt;
  Polynomial Sum = residue(Computed, Lane);
  return AtomCollector().add(Sum).contains(&passOf(Carrier)) ? Encoded() : Sum;
}

/// Next less Phi, if that is the same in every pass. Widening and narrowing
/// again, as in "i += get_local_size(0)", change no low bit.
SymbolicItem::Encoded SymbolicItem::stepOf(const Value &Next,
                                           const PHINode &Phi,
                                           const Loop &Carrier, unsigned Lane) {
  if (&Next == &Phi)
    return 0;
  const auto *Step = dyn_cast<Instruction>(&Next);
  if (!Step || !Carrier.contains(Step) ||
      Step->getType()->getScalarSizeInBits() <
          Phi.getType()->getScalarSizeInBits())
    return std::nullopt;
  if (isa<TruncInst, ZExtInst, SExtInst>(Step))
    return stepOf(*Step->getOperand(0), Phi, Carrier, Lane);
  if (const auto *Element = dyn_cast<GEPOperator>(Step)) {
    Encoded Sum = stepOf(*Element->getPointerOperand(), Phi, Carrier, Lane);
    if (!Sum || Lane == ObjectLane)
      return Sum;
    Encoded Distance = all_of(Element->indices(),
                              [&](const Value *Index) {
                                return invariant(*Index, Carrier, 0);
                              })
                           ? distanceOf(*Element)
                           : std::nullopt;
    return Distance ? *Sum + *Distance : Encoded();
  }
  bool Adds = Step->getOpcode() == Instruction::Add;
  if (!Adds && Step->getOpcode() != Instruction::Sub)
    return std::nullopt;
  for (unsigned Moving = 0; Moving <= Adds; ++Moving)
    if (const Value &Other = *Step->getOperand(1 - Moving);
        isInvariant(Other, Carrier))
      if (Encoded Sum = stepOf(*Step->getOperand(Moving), Phi, Carrier, Lane))
        if (Encoded Amount = invariant(Other, Carrier, Lane))
          return Adds ? *Sum + *Amount : *Sum - *Amount;
  return std::nullopt;
}

/// For a variable that each pass multiplies or divides by a power of two.
SymbolicItem::Encoded SymbolicItem::scaledForm(const PHINode &Phi,
                                               const Loop &Carrier) {
  const Value &Next = *Phi.getIncomingValueForBlock(Carrier.getLoopLatch());
  const APInt *Factor = nullptr;
  if (!Phi.getType()->isIntegerTy() ||
      (!match(&Next, m_BinOp(m_Specific(&Phi), m_APInt(Factor))) &&
       !match(&Next, m_Mul(m_APInt(Factor), m_Specific(&Phi)))))
    return std::nullopt;
  const auto &Scaling = cast<BinaryOperator>(Next);
  uint64_t Width = Factor->getBitWidth();
  uint64_t Bits = Scaling.isShift() ? Factor->getLimitedValue(Width)
                                    : Factor->exactLogBase2();
  if (Bits == 0 || Bits >= Width - 1 || Width > Atom::MostExponent)
    return std::nullopt;
  Block Before = Carrier.getLoopPredecessor();
  const Value &Initial = *Phi.getIncomingValueForBlock(Before);
  const Instruction &Entry = *Before->getTerminator();
  Polynomial Power = Terms.power(passOf(Carrier) * Polynomial(int64_t(Bits)));
  switch (Scaling.getOpcode()) {
  case Instruction::Shl:
  case Instruction::Mul:
    return residue(Initial) * Power;
  case Instruction::LShr:
  case Instruction::UDiv:
    return Terms.quotient(number(Initial, /*IsSigned=*/false, Entry), Power);
  case Instruction::SDiv:
    return Terms.quotient(number(Initial, /*IsSigned=*/true, Entry), Power);
  case Instruction::AShr:
    // From below zero it would end at -1.
    if (Polynomial First = residue(Initial);
        oblige({{Duty::FitsUnsigned, &Phi, &Initial},
                &Entry,
                First,
                IntegerRange::ofType(Width - 1, /*IsSigned=*/false)}))
      return Terms.quotient(First, Power);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

/// The value in any pass, for sums, powers of two and values that alternate.
SymbolicItem::Encoded SymbolicItem::closedForm(const PHINode &Phi,
                                               const Loop &Carrier,
                                               unsigned Lane) {
  Block Before = Carrier.getLoopPredecessor();
  Block Latch = Carrier.getLoopLatch();
  const Value &Next = *Phi.getIncomingValueForBlock(Latch);
  Polynomial First = residue(*Phi.getIncomingValueForBlock(Before), Lane);
  Polynomial Pass = passOf(Carrier);
  if (Encoded Step = stepOf(Next, Phi, Carrier, Lane))
    return First + Pass * *Step;
  if (Encoded Later = invariant(Next, Carrier, Lane))
    return Terms.choose(Terms.equal(Pass, 0), First, *Later);

  auto Alternating = [&](const Polynomial &Second) {
    Polynomial IsOdd = Terms.wrap(Pass, IntegerRange::ofType(1, false));
    return Terms.choose(Terms.atLeast(IsOdd, 1), Second, First);
  };
  if (const auto *Partner = dyn_cast<PHINode>(&Next);
      Partner && Partner->getParent() == Phi.getParent() &&
      Partner->getIncomingValueForBlock(Latch) == &Phi)
    return Alternating(
        residue(*Partner->getIncomingValueForBlock(Before), Lane));
  const Value *Other = nullptr;
  if (match(&Next, m_Sub(m_Value(Other), m_Specific(&Phi))))
    if (Encoded Whole = invariant(*Other, Carrier, Lane))
      return Alternating(*Whole - First);
  if (const APInt *Flipped = nullptr;
      match(&Next, m_c_Xor(m_Specific(&Phi), m_APInt(Flipped))) &&
      Flipped->isIntN(63))
    return Alternating(Terms.bitwise(Atom::Kind::Xor, First,
                                     int64_t(Flipped->getZExtValue())));
  return scaledForm(Phi, Carrier);
}

/// Open, but on one side of its first value, as a count or the ends of a binary
/// search are.
Polynomial SymbolicItem::monotoneForm(const PHINode &Phi, const Loop &Carrier) {
  Block Before = Carrier.getLoopPredecessor();
  Block Latch = Carrier.getLoopLatch();
  bool IsSigned = isTakenAsSigned(Phi);
  Polynomial First = number(*Phi.getIncomingValueForBlock(Before), IsSigned,
                            *Before->getTerminator());
  Atom Open = describeOpen(Phi, 0);
  for (Duty Kind : {Duty::NeverFalls, Duty::NeverRises}) {
    if (Refused.contains({Kind, &Phi, &Phi}))
      continue;
    (Kind == Duty::NeverFalls ? Open.Least : Open.Most) = First;
    Deferred.emplace_back([=, this, &Phi] {
      const Instruction &End = *Latch->getTerminator();
      Polynomial Gain =
          number(*Phi.getIncomingValueForBlock(Latch), IsSigned, End) - First;
      Obligations.push_back({{Kind, &Phi, &Phi},
                             &End,
                             Kind == Duty::NeverFalls ? Gain : -Gain,
                             IntegerRange::ofType(500, /*IsSigned=*/false)});
    });
  }
  return Terms.unknown(std::move(Open));
}

const std::deque<Obligation> &SymbolicItem::obligations() {
  while (!Deferred.empty())
    for (const std::function<void()> &Next : std::exchange(Deferred, {}))
      Next();
  return Obligations;
}

SymbolicItem::Encoded SymbolicItem::encodePhi(const PHINode &Phi,
                                              unsigned Lane) {
  if (const Loop *Carrier = Model.Flow.loopCarrying(Phi)) {
    if (!Carrier->getLoopPredecessor() || !Carrier->getLoopLatch())
      return std::nullopt;
    Encoded Closed = closedForm(Phi, *Carrier, Lane);
    return Closed || !Phi.getType()->isIntegerTy() ||
                   Phi.getType()->isIntegerTy(1)
               ? Closed
               : monotoneForm(Phi, *Carrier);
  }
  Block Above =
      Model.Flow.Dominators.getNode(Phi.getParent())->getIDom()->getBlock();
  Polynomial Result = residue(*Phi.getIncomingValue(0), Lane);
  for (auto [Incoming, From] :
       drop_begin(zip(Phi.incoming_values(), Phi.blocks()))) {
    Polynomial Other = residue(*Incoming, Lane);
    if (Other != Result)
      Result = Terms.choose(
          Terms.all({leadsFrom(Above, From), takes(From, Phi.getParent())}),
          Other, Result);
  }
  return Result;
}

Formula SymbolicItem::goesOn(const Loop &Counted) {
  Block Latch = Counted.getLoopLatch();
  return Latch ? Terms.all({leadsFrom(Counted.getHeader(), Latch),
                            takes(Latch, Counted.getHeader())})
               : Terms.truth(true);
}

Formula SymbolicItem::cameAround(const Loop &Counted) {
  const Atom &Pass = passOf(Counted);
  Formula Now = goesOn(Counted);
  Substitution Earlier(Terms, Pass, Pass - Polynomial(1));
  SmallVector<Formula> Holds = {Terms.atLeast(Pass, 1), Earlier(Now),
                                Substitution(Terms, Pass, 0)(Now)};
  AtomCollector Tested;
  for (const Atom *Power : Tested.add(Now).atoms()) {
    if (Power->Is != Atom::Kind::Power)
      continue;
    Polynomial Gain = Power->Operands[0] - Earlier(Power->Operands[0]);
    if (Gain.isConstant() && Gain.constantTerm() > 0)
      Holds.push_back(
          Terms.atLeast(Earlier(*Power) * Terms.power(Gain), *Power));
  }
  return Terms.all(Holds);
}

Formula SymbolicItem::historyOf(AtomCollector Involved) {
  SmallVector<Formula> Holds;
  for (size_t Next = 0; Next < Involved.atoms().size(); ++Next) {
    const Atom &Pass = *Involved.atoms()[Next];
    const Loop *Counted = loopOf(Pass);
    if (!Counted || &passOf(*Counted) != &Pass)
      continue;
    // A loop that is not reached counts as being in its first pass.
    Holds.push_back(Terms.any({Terms.equal(Pass, 0), cameAround(*Counted)}));
    Involved.add(Holds.back());
  }
  return Terms.all(Holds);
}

} // namespace clcheck
