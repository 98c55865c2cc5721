#include "Analysis/Kernel/Ranges.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck {

static constexpr unsigned MaxDepth = 24;
static constexpr unsigned StepsPerQuestion = 2000;

static ConstantRange whole(const Value &Integer) {
  return ConstantRange::getFull(Integer.getType()->getIntegerBitWidth());
}

static ConstantRange between(uint64_t Low, uint64_t High) {
  return ConstantRange::getNonEmpty(APInt(64, Low), APInt(64, High) + 1);
}

ConstantRange Ranges::ofQuery(Query Asks, uint64_t Dimension) const {
  const LaunchFacts &Facts = Kernel.Facts;
  bool Exists = Dimension < (Facts.Dimensions ? Facts.Dimensions : 3);
  auto SizeRange = [&](const std::optional<Extent> &Stated, uint64_t Most) {
    if (!Exists)
      return between(1, 1);
    return Stated ? between((*Stated)[Dimension], (*Stated)[Dimension])
                  : between(1, Most);
  };
  ConstantRange Global = SizeRange(Facts.GlobalSize, LargestRange);
  uint64_t MostGlobal = Global.getUnsignedMax().getZExtValue();
  ConstantRange Local = SizeRange(
      Facts.LocalSize, std::min(Kernel.Device.MaxGroupSize, MostGlobal));
  uint64_t MostLocal = Local.getUnsignedMax().getZExtValue();
  uint64_t MostGroups =
      (MostGlobal - 1) / Local.getUnsignedMin().getZExtValue() + 1;
  uint64_t Offset = Dimension < 3 && Facts.GlobalOffset
                        ? (*Facts.GlobalOffset)[Dimension]
                        : 0;
  uint64_t MostItems =
      Facts.LocalSize ? volume(*Facts.LocalSize) : Kernel.Device.MaxGroupSize;
  uint64_t MostLanes =
      Facts.SubGroupSize ? std::min(Facts.SubGroupSize, MostItems) : MostItems;
  uint64_t MostSubGroups =
      divideCeil(MostItems, std::max<uint64_t>(Facts.SubGroupSize, 1));
  switch (Asks) {
  case Query::GlobalId:
    return between(Offset, SaturatingAdd(Offset, MostGlobal) - 1);
  case Query::LocalId:
    return between(0, MostLocal - 1);
  case Query::GroupId:
    return between(0, MostGroups - 1);
  case Query::GlobalSize:
    return Global;
  case Query::LocalSize:
    return Facts.hasUniformGroups() ? Local : between(1, MostLocal);
  case Query::EnqueuedLocalSize:
    return Local;
  case Query::NumGroups:
    return between(
        Global.isSingleElement() && Local.isSingleElement() ? MostGroups : 1,
        MostGroups);
  case Query::GlobalOffset:
    return between(Offset, Offset);
  case Query::WorkDim:
    return between(1, 3);
  case Query::LocalLinearId:
    return between(0, MostItems - 1);
  case Query::SubGroupId:
    return between(0, MostSubGroups - 1);
  case Query::SubGroupLocalId:
    return between(0, MostLanes - 1);
  case Query::SubGroupSize:
    return between(1, MostLanes);
  case Query::NumSubGroups:
    return between(1, MostSubGroups);
  case Query::MaxSubGroupSize:
    return Facts.SubGroupSize ? between(Facts.SubGroupSize, Facts.SubGroupSize)
                              : ConstantRange::getFull(64);
  default:
    return ConstantRange::getFull(64);
  }
}

ConstantRange Ranges::of(const Value &Integer, Position Where) {
  if (const auto *Fixed = dyn_cast<ConstantInt>(&Integer))
    return Fixed->getValue();
  std::tuple Key(&Integer, Where.In, Where.Towards);
  if (auto Found = Known.find(Key); Found != Known.end())
    return Found->second;
  if (Depth == 0)
    Budget = StepsPerQuestion;
  if (Depth >= MaxDepth || Budget == 0)
    return whole(Integer);
  --Budget;
  SaveAndRestore Deeper(Depth, Depth + 1);
  // Guards refer to each other; a value met again is taken without them.
  Known.insert_or_assign(Key, whole(Integer));
  Known.insert_or_assign(Key, compute(Integer, Where));
  ConstantRange Result = guarded(Integer, Where);
  Known.insert_or_assign(Key, Result);
  return Result;
}

ConstantRange Ranges::guarded(const Value &Integer, Position Where) {
  ConstantRange Result = of(Integer, Where);
  for (const Comparison &Holds : Flow.knownAt(Integer, Where)) {
    if (!Holds.Other->getType()->isIntegerTy())
      continue;
    ConstantRange Allowed = ConstantRange::makeAllowedICmpRegion(
        Holds.Predicate, of(*Holds.Other, Where));
    if (const auto *Widened = dyn_cast<CastInst>(Holds.Subject);
        Holds.Subject != &Integer)
      Allowed = Allowed
                    .intersectWith(Result.castOp(Widened->getOpcode(),
                                                 Allowed.getBitWidth()))
                    .truncate(Result.getBitWidth());
    Result = Result.intersectWith(Allowed);
  }
  return Result;
}

ConstantRange Ranges::ofIncoming(const PHINode &Phi, bool FromLoop) {
  const Loop *Carrier = Flow.loopCarrying(Phi);
  ConstantRange Result = ConstantRange::getEmpty(whole(Phi).getBitWidth());
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
    if (FromLoop == (Carrier && Carrier->contains(From)))
      Result = Result.unionWith(of(*Incoming, {From, Phi.getParent()}));
  return Result;
}

/// A loop-carried value gets the first of a few ranges that the loop keeps it
/// in. That finds the bounds of i++, s >>= 1 and s *= 2 alike.
ConstantRange Ranges::ofPhi(const PHINode &Phi) {
  if (auto Trying = Supposed.find(&Phi); Trying != Supposed.end())
    return Trying->second;
  std::tuple<const Value *, Block, Block> Key(&Phi, nullptr, nullptr);
  if (auto Found = Known.find(Key); Found != Known.end())
    return Found->second;
  ConstantRange Initial = ofIncoming(Phi, /*FromLoop=*/false);
  if (!Flow.loopCarrying(Phi) || Initial.isEmptySet())
    return Initial;

  auto NextUnder = [&](const ConstantRange &Guess) {
    SaveAndRestore Isolated(Known, Cache());
    Supposed.insert_or_assign(&Phi, Guess);
    ConstantRange Next = ofIncoming(Phi, /*FromLoop=*/true);
    Supposed.erase(&Phi);
    return Next;
  };
  unsigned Bits = Initial.getBitWidth();
  APInt Zero(Bits, 0);
  APInt SignedLimit = APInt::getSignedMinValue(Bits);
  ConstantRange Result = whole(Phi);
  for (const ConstantRange &Guess :
       {ConstantRange::getNonEmpty(Zero, Initial.getUnsignedMax() + 1),
        ConstantRange::getNonEmpty(Initial.getSignedMin(), SignedLimit),
        ConstantRange::getNonEmpty(SignedLimit, Initial.getSignedMax() + 1),
        whole(Phi)}) {
    ConstantRange Next = NextUnder(Guess);
    if (Guess.contains(Next)) {
      Result = Initial.unionWith(Next);
      break;
    }
  }
  Known.insert_or_assign(Key, Result);
  return Result;
}

ConstantRange Ranges::ofSelect(const SelectInst &Select, Position Where) {
  auto Arm = [&](const Value &Chosen, bool Holds) {
    ConstantRange Result = of(Chosen, Where);
    SmallVector<Comparison> Implied;
    implications(*Select.getCondition(), Holds, Implied);
    for (const Comparison &Fact : Implied)
      if (Fact.Subject == &Chosen)
        Result = Result.intersectWith(ConstantRange::makeAllowedICmpRegion(
            Fact.Predicate, of(*Fact.Other, Where)));
    return Result;
  };
  return Arm(*Select.getTrueValue(), true)
      .unionWith(Arm(*Select.getFalseValue(), false));
}

ConstantRange Ranges::ofLoad(const LoadInst &Load) {
  constexpr unsigned MostEntries = 1024;
  const Access &Read = Memory.madeBy(Load).front();
  if (!Read.IsResolved || Read.Objects.size() != 1 ||
      Read.Objects[0]->Is != MemoryObject::Kind::Table)
    return whole(Load);
  const auto *Table = dyn_cast<ConstantDataArray>(
      cast<GlobalVariable>(Read.Objects[0]->Base)->getInitializer());
  const auto *Element = dyn_cast<GEPOperator>(Read.Pointer);
  if (!Table || Table->getElementType() != Load.getType() || !Element ||
      Element->getResultElementType() != Load.getType() ||
      Table->getNumElements() > MostEntries || !isInBounds(Read))
    return whole(Load);
  ConstantRange Result = ConstantRange::getEmpty(whole(Load).getBitWidth());
  for (uint64_t Index = 0; Index < Table->getNumElements(); ++Index)
    Result = Result.unionWith(Table->getElementAsAPInt(Index));
  return Result;
}

ConstantRange Ranges::compute(const Value &Integer, Position Where) {
  unsigned Bits = Integer.getType()->getIntegerBitWidth();
  if (const auto *Passed = dyn_cast<Argument>(&Integer)) {
    std::optional<APInt> Stated = Kernel.statedValue(*Passed);
    return Stated ? ConstantRange(*Stated) : whole(Integer);
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Integer)) {
    ConstantRange Left = of(*Binary->getOperand(0), Where);
    ConstantRange Right = of(*Binary->getOperand(1), Where);
    // OpenCL lets a division by zero yield any value.
    if (Binary->isIntDivRem() && Right.contains(APInt(Bits, 0)))
      return whole(Integer);
    // The same goes for a quotient that overflows.
    if (Binary->getOpcode() == Instruction::SDiv &&
        Left.contains(APInt::getSignedMinValue(Bits)) &&
        Right.contains(APInt::getAllOnes(Bits)))
      return whole(Integer);
    return Left.binaryOp(Binary->getOpcode(), Right);
  }
  if (isa<TruncInst, ZExtInst, SExtInst>(Integer)) {
    const auto &Cast = cast<CastInst>(Integer);
    return of(*Cast.getOperand(0), Where).castOp(Cast.getOpcode(), Bits);
  }
  if (const auto *Phi = dyn_cast<PHINode>(&Integer))
    return ofPhi(*Phi);
  if (const auto *Select = dyn_cast<SelectInst>(&Integer))
    return ofSelect(*Select, Where);
  if (const auto *Load = dyn_cast<LoadInst>(&Integer))
    return ofLoad(*Load);
  if (const auto *Compare = dyn_cast<ICmpInst>(&Integer);
      Compare && Compare->getOperand(0)->getType()->isIntegerTy()) {
    ConstantRange Left = of(*Compare->getOperand(0), Where);
    ConstantRange Right = of(*Compare->getOperand(1), Where);
    for (bool Holds : {true, false})
      if (Left.icmp(Holds ? Compare->getPredicate()
                          : Compare->getInversePredicate(),
                    Right))
        return APInt(1, Holds);
  }
  const auto *Call = dyn_cast<CallBase>(&Integer);
  if (Call && ConstantRange::isIntrinsicSupported(Call->getIntrinsicID())) {
    SmallVector<ConstantRange, 2> Operands;
    for (const Value *Operand : Call->args())
      Operands.push_back(of(*Operand, Where));
    return ConstantRange::intrinsic(Call->getIntrinsicID(), Operands);
  }
  if (Query Asks = queryOf(Integer); Asks != Query::None)
    if (std::optional<uint64_t> Dimension = dimensionOf(*Call);
        Dimension || Call->arg_empty())
      return ofQuery(Asks, Dimension.value_or(0)).zextOrTrunc(Bits);
  return whole(Integer);
}

ConstantRange Ranges::offsetOf(const Value &Pointer, Position Where) {
  ConstantRange Result = between(0, 0);
  const Value *Rest = Pointer.stripPointerCasts();
  while (const auto *Step = dyn_cast<GEPOperator>(Rest)) {
    SmallMapVector<Value *, APInt, 4> Scaled;
    APInt Fixed(64, 0);
    if (!Step->collectOffset(Kernel.Body.getDataLayout(), 64, Scaled, Fixed))
      break;
    Result = Result.add(Fixed);
    for (const auto &[Index, Scale] : Scaled)
      Result = Result.add(of(*Index, Where).sextOrTrunc(64).multiply(Scale));
    Rest = Step->getPointerOperand()->stripPointerCasts();
  }
  return Memory.objectAt(*Rest) ? Result : ConstantRange::getFull(64);
}

bool Ranges::hasValidSubscripts(const Access &Made) {
  return all_of(Made.Subscripts, [&](const Subscript &Level) {
    return between(0, Level.Length - 1)
        .contains(of(*Level.Index, {Made.block()}).sextOrTrunc(64));
  });
}

bool Ranges::isInBounds(const Access &Made) {
  Position Where{Made.block()};
  if (!Made.IsResolved || Made.Objects.size() != 1 || !hasValidSubscripts(Made))
    return false;
  const MemoryObject &Object = *Made.Objects[0];
  if (!Object.Size || Made.Count || *Object.Size < Made.Size)
    return false;
  return between(0, *Object.Size - Made.Size)
      .contains(offsetOf(*Made.Pointer, Where));
}

} // namespace clcheck
