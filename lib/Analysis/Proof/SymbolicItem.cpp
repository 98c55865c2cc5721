#include "Analysis/Proof/SymbolicItem.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck {

using Duty = Obligation::Kind;

static unsigned widthOf(const Value &Held) {
  unsigned Bits = Held.getType()->getScalarSizeInBits();
  return Bits ? Bits : 64;
}

static unsigned laneCount(const Value &Held) {
  const auto *Vector = dyn_cast<FixedVectorType>(Held.getType());
  return Vector ? Vector->getNumElements() : 1;
}

bool isTakenAsSigned(const Value &Computed) {
  constexpr size_t MostVisited = 12;
  if (widthOf(Computed) == 1)
    return false;
  ValueSet Derived;
  Derived.insert(&Computed);
  for (size_t Next = 0; Next < std::min(Derived.size(), MostVisited); ++Next) {
    for (const User *By : Derived[Next]->users()) {
      unsigned Opcode = Operator::getOpcode(By);
      const auto *Compare = dyn_cast<ICmpInst>(By);
      if (Compare && !Compare->isEquality())
        return Compare->isSigned();
      if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(By))
        return Extreme->isSigned();
      if (is_contained<unsigned>({Instruction::ZExt, Instruction::UDiv,
                                  Instruction::URem, Instruction::LShr},
                                 Opcode))
        return false;
      if (Opcode == Instruction::SExt)
        return true;
      if (By->getType()->getScalarType() == Computed.getType()->getScalarType())
        Derived.insert(By);
    }
  }
  return true;
}

SymbolicItem::SymbolicItem(const KernelModel &Model, Algebra &Terms,
                           SymbolicLaunch &Launch,
                           const std::set<Obligation::Key> &Refused,
                           Budget &Work)
    : Model(Model), Terms(Terms), Launch(Launch), Refused(Refused), Work(Work) {
  // Made in this order, the parameters are spelled as they are declared, and
  // the ids of higher dimensions are taken for the outer ones of an index.
  for (const Argument &Passed : Model.Kernel.Body.args())
    if (!Passed.use_empty() && Model.Kernel.parameter(Passed).IsInteger)
      Launch.argument(Passed);
  for (unsigned Dimension : seq(3U))
    query(Query::GlobalId, Dimension);
}

Atom SymbolicItem::describeOpen(const Value &Computed, unsigned Lane) {
  bool IsSigned = isTakenAsSigned(Computed);
  Atom Open = {.Name = formatv(
                   "%{0}.{1}",
                   Numbers.try_emplace(&Computed, Numbers.size()).first->second,
                   Lane),
               .Range = IntegerRange::ofType(widthOf(Computed), IsSigned),
               .Tag = static_cast<uint8_t>(Model.Uniform.of(Computed))};
  const auto *Step = dyn_cast<Instruction>(&Computed);
  if (!Step)
    return Open;
  Open.Operands = passesAround(Model.Flow.Loops.getLoopFor(Step->getParent()));
  if (Step->getType()->isIntegerTy() && widthOf(*Step) > 1)
    Open.Range = rangeOf(Model.Bounds.of(*Step, {Step->getParent()}), IsSigned);
  return Open;
}

bool SymbolicItem::oblige(const Obligation &Needed) {
  IntegerRange Reach = Needed.Sum.range();
  if (Needed.Range.contains(Reach))
    return true;
  if (Refused.contains(Needed.Of) || Reach.High < Needed.Range.Low ||
      Reach.Low > Needed.Range.High)
    return false;
  Obligations.push_back(Needed);
  return true;
}

Polynomial SymbolicItem::fit(const Polynomial &Sum, unsigned Bits,
                             bool IsSigned, const Instruction &User,
                             const Value &Operand) {
  IntegerRange Range = IntegerRange::ofType(Bits, IsSigned);
  Duty Kind = IsSigned ? Duty::FitsSigned : Duty::FitsUnsigned;
  return Bits > 1 && oblige({{Kind, &User, &Operand}, &User, Sum, Range})
             ? Sum
             : Terms.wrap(Sum, Range);
}

Polynomial SymbolicItem::number(const Value &Computed, bool IsSigned,
                                const Instruction &User, unsigned Lane) {
  if (widthOf(Computed) == 1)
    return Terms.choose(truth(Computed, Lane), IsSigned ? -1 : 1, 0);
  return fit(residue(Computed, Lane), widthOf(Computed), IsSigned, User,
             Computed);
}

Formula SymbolicItem::truth(const Value &Flag, unsigned Lane) {
  return Terms.atLeast(
      Terms.wrap(residue(Flag, Lane), IntegerRange::ofType(1, false)), 1);
}

SymbolicItem::Encoded SymbolicItem::distanceOf(const GEPOperator &Step) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(64, 0);
  if (!Step.collectOffset(Model.Kernel.Body.getDataLayout(), 64, Scaled, Fixed))
    return std::nullopt;
  Polynomial Sum = Fixed.getSExtValue();
  for (const auto &[Index, Scale] : Scaled) {
    if (!isa<Instruction>(Step))
      return std::nullopt;
    Sum = Sum + Polynomial(Scale.getSExtValue()) *
                    (widthOf(*Index) < 64 ? number(*Index, /*IsSigned=*/true,
                                                   cast<Instruction>(Step))
                                          : residue(*Index));
  }
  return Sum;
}

SymbolicItem::Encoded SymbolicItem::encodeBitwise(const BinaryOperator &Step,
                                                  unsigned Lane) {
  unsigned Opcode = Step.getOpcode();
  const Value &Left = *Step.getOperand(0);
  const Value &Right = *Step.getOperand(1);
  if (widthOf(Step) == 1) {
    Formula A = truth(Left, Lane);
    Formula B = truth(Right, Lane);
    Formula Both = Terms.all({A, B});
    Formula Either = Terms.any({A, B});
    if (Opcode == Instruction::Xor)
      Either = Terms.all({Either, Terms.negate(Both)});
    return Terms.choose(Opcode == Instruction::And ? Both : Either, 1, 0);
  }
  // Nothing is gained by following a hash function.
  if (Opcode != Instruction::And && Model.Data.on(Step))
    return std::nullopt;
  Polynomial A = residue(Left, Lane);
  Polynomial B = residue(Right, Lane);
  auto IsFlag = [](const Polynomial &Sum) {
    return IntegerRange::ofType(1, false).contains(Sum.range());
  };
  Polynomial Common;
  if (IsFlag(A) && IsFlag(B)) {
    Formula First = Terms.atLeast(A, 1);
    Formula Second = Terms.atLeast(B, 1);
    if (Opcode == Instruction::Or)
      return Terms.choose(Terms.any({First, Second}), 1, 0);
    Common = Terms.choose(Terms.all({First, Second}), 1, 0);
  } else if (A.isConstant() || B.isConstant()) {
    auto [Fixed, Other] = A.isConstant() ? std::tie(A, B) : std::tie(B, A);
    auto Mask = int64_t(
        Terms
            .wrap(Fixed, IntegerRange::ofType(widthOf(Step), /*IsSigned=*/true))
            .constantTerm());
    Common =
        Mask < 0 ? Other - Terms.mask(Other, ~Mask) : Terms.mask(Other, Mask);
  } else {
    Atom::Kind Is =
        Opcode == Instruction::Or ? Atom::Kind::Or : Atom::Kind::Xor;
    return Terms.bitwise(Opcode == Instruction::And ? Atom::Kind::And : Is,
                         number(Left, /*IsSigned=*/false, Step, Lane),
                         number(Right, /*IsSigned=*/false, Step, Lane));
  }
  if (Opcode == Instruction::And)
    return Common;
  return A + B - Common * (Opcode == Instruction::Or ? 1 : 2);
}

SymbolicItem::Encoded SymbolicItem::encodeBinary(const BinaryOperator &Step,
                                                 unsigned Lane) {
  const Value &Left = *Step.getOperand(0);
  const Value &Right = *Step.getOperand(1);
  unsigned Opcode = Step.getOpcode();
  if (Step.isBitwiseLogicOp())
    return encodeBitwise(Step, Lane);
  if (Step.isIntDivRem()) {
    bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    Polynomial Divisor = number(Right, IsSigned, Step, Lane);
    // OpenCL lets a division by zero yield any value.
    if (!oblige({{Duty::DividesByPositive, &Step, &Right},
                 &Step,
                 Divisor,
                 {Integer(1), std::max(Integer(1), Divisor.range().High)}}))
      return std::nullopt;
    Polynomial Dividend = number(Left, IsSigned, Step, Lane);
    Polynomial Times = Terms.quotient(Dividend, Divisor);
    return Opcode == Instruction::SDiv || Opcode == Instruction::UDiv
               ? Times
               : Dividend - Divisor * Times;
  }
  if (Step.isShift()) {
    Polynomial Count = residue(Right, Lane);
    // Clang has masked the count, unless it is constant.
    if (!IntegerRange{{}, Integer(widthOf(Step) - 1)}.contains(Count.range()))
      return std::nullopt;
    Polynomial Factor = Terms.power(Count);
    if (Opcode == Instruction::Shl)
      return residue(Left, Lane) * Factor;
    Polynomial Shifted = number(Left, Opcode == Instruction::AShr, Step, Lane);
    // A signed shift rounds down, which is towards zero only from above.
    if (Opcode == Instruction::LShr ||
        oblige({{Duty::FitsUnsigned, &Step, &Left},
                &Step,
                Shifted,
                Shifted.range().High < 0
                    ? IntegerRange()
                    : IntegerRange{{}, Shifted.range().High}}))
      return Terms.quotient(Shifted, Factor);
    return Terms.choose(Terms.atLeast(Shifted, 0),
                        Terms.quotient(Shifted, Factor),
                        Terms.quotient(Shifted + 1, Factor) - 1);
  }
  Polynomial A = residue(Left, Lane);
  Polynomial B = residue(Right, Lane);
  if (Opcode == Instruction::Mul)
    return A * B;
  return Opcode == Instruction::Add ? A + B : A - B;
}

SymbolicItem::Encoded SymbolicItem::encodeCall(const CallBase &Call,
                                               unsigned Lane) {
  Builtin Called = builtinOf(Call);
  if (Called.Asks != Query::None) {
    if (Call.arg_empty() || dimensionOf(Call))
      return query(Called.Asks,
                   std::min<uint64_t>(dimensionOf(Call).value_or(0), 3));
    Polynomial Asked = number(*Call.getArgOperand(0), /*IsSigned=*/false, Call);
    Polynomial Result = query(Called.Asks, 3);
    for (unsigned Dimension : seq(3U))
      Result = Terms.choose(Terms.equal(Asked, Dimension),
                            query(Called.Asks, Dimension), Result);
    return Result;
  }
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call)) {
    Polynomial A = number(*Extreme->getLHS(), Extreme->isSigned(), Call, Lane);
    Polynomial B = number(*Extreme->getRHS(), Extreme->isSigned(), Call, Lane);
    return ICmpInst::isLT(Extreme->getPredicate()) ? Terms.minimum(A, B)
                                                   : Terms.maximum(A, B);
  }
  if (Call.getIntrinsicID() == Intrinsic::abs) {
    Polynomial A =
        number(*Call.getArgOperand(0), /*IsSigned=*/true, Call, Lane);
    return Terms.maximum(A, -A);
  }
  if (Call.getIntrinsicID() == Intrinsic::expect)
    return residue(*Call.getArgOperand(0), Lane);
  const auto *Image = dyn_cast<Argument>(Call.getOperand(0));
  bool IsPair = Called.Name == "get_image_dim" && Lane < 2;
  bool IsHeight = Called.Name == "get_image_height" || (IsPair && Lane == 1);
  if (!Image || Called.Kind != CallKind::ImageQuery ||
      !(IsPair || IsHeight || Called.Name == "get_image_width"))
    return std::nullopt;
  return Launch.valueOf(
      {IsHeight ? Quantity::Kind::Height : Quantity::Kind::Width,
       Model.Kernel.parameter(*Image).Name});
}

/// Memory that the kernel never writes is a function of the address.
SymbolicItem::Encoded SymbolicItem::encodeLoad(const LoadInst &Load,
                                               unsigned Lane) {
  constexpr unsigned MostEntries = 64;
  const Access &Read = Model.Memory.madeBy(Load).front();
  if (!Read.IsResolved || Read.Objects.size() != 1 || Load.isAtomic() ||
      Load.isVolatile() || !Load.getType()->isIntOrIntVectorTy() ||
      Read.Objects[0]->IsWritten)
    return std::nullopt;
  const MemoryObject &Object = *Read.Objects[0];
  unsigned Bits = widthOf(Load);
  bool IsSigned = isTakenAsSigned(Load);
  Polynomial Offset = residue(*Read.Pointer, OffsetLane) + Lane * Bits / 8;
  if (Object.HoldsInput)
    return Terms.unknown(
        {.Name = formatv("@{0}.{1}.{2}", Object.Id, Bits, IsSigned),
         .Range = IntegerRange::ofType(Bits, IsSigned),
         .Operands = {Offset}});
  if (Object.Is != MemoryObject::Kind::Table)
    return std::nullopt;
  const Constant *Contents =
      cast<GlobalVariable>(Object.Base)->getInitializer();
  if (Contents->isNullValue())
    return 0;
  const auto *Table = dyn_cast<ConstantDataArray>(Contents);
  if (!Table || !Table->getElementType()->isIntegerTy(Bits) ||
      (Table->getNumElements() > MostEntries && !Offset.isConstant()))
    return std::nullopt;
  auto [Index, Excess] =
      (offset(*Read.Pointer, Load) + Lane * Bits / 8).divide(Bits / 8);
  if (!Excess.isZero())
    return std::nullopt;
  // Proofs take it that no access leaves its array.
  Polynomial Result;
  for (int64_t Place : seq<int64_t>(Table->getNumElements())) {
    Polynomial Entry = rangeOf(Table->getElementAsAPInt(Place), IsSigned).Low;
    Result =
        Place ? Terms.choose(Terms.equal(Index, Place), Entry, Result) : Entry;
  }
  return Result;
}

SymbolicItem::Encoded SymbolicItem::encodeComparison(const ICmpInst &Compare,
                                                     unsigned Lane) {
  const Value &Left = *Compare.getOperand(0);
  const Value &Right = *Compare.getOperand(1);
  CmpInst::Predicate Is = Compare.getPredicate();
  bool IsSigned = Compare.isSigned();
  // A buffer argument may be null, and where objects lie is not known.
  if (Left.getType()->isPtrOrPtrVectorTy()) {
    if (Left.getType()->isVectorTy() || isa<Constant>(Right) ||
        objectOf(Left) != objectOf(Right))
      return std::nullopt;
    IsSigned = true;
  }
  Formula Holds = nullptr;
  if (Compare.isEquality()) {
    IntegerRange Unsigned = IntegerRange::ofType(widthOf(Left), false);
    Polynomial Lead = residue(Left, Lane);
    Lead = Lead - residue(Right, Lane);
    if (!oblige({{Duty::ComparesExactly, &Compare, &Left},
                 &Compare,
                 Lead,
                 {-Unsigned.High, Unsigned.High}}))
      Lead = Terms.wrap(Lead, Unsigned);
    Holds =
        Is == CmpInst::ICMP_EQ ? Terms.equal(Lead, 0) : Terms.unequal(Lead, 0);
  } else {
    Polynomial A = number(Left, IsSigned, Compare, Lane);
    Polynomial B = number(Right, IsSigned, Compare, Lane);
    if (ICmpInst::isLT(Is) || ICmpInst::isLE(Is))
      std::swap(A, B);
    Holds = Terms.atLeast(A, B + Compare.isStrictPredicate());
  }
  return Terms.choose(Holds, 1, 0);
}

SymbolicItem::Encoded SymbolicItem::encode(const Instruction &Step,
                                           unsigned Lane) {
  bool IsPointer = Step.getType()->isPointerTy();
  if (!IsPointer && !Step.getType()->isIntOrIntVectorTy())
    return std::nullopt;
  auto Operand = [&](unsigned Index) {
    const Value &Used = *Step.getOperand(Index);
    return residue(Used, IsPointer || laneCount(Used) > 1 ? Lane : 0);
  };
  auto FixedLane = [&](unsigned Index) -> std::optional<unsigned> {
    const auto *Fixed = dyn_cast<ConstantInt>(Step.getOperand(Index));
    if (IsPointer || !Fixed || Fixed->uge(laneCount(*Step.getOperand(0))))
      return std::nullopt;
    return Fixed->getZExtValue();
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Step))
    return encodeBinary(*Binary, Lane);
  switch (Step.getOpcode()) {
  case Instruction::PHI:
    return encodePhi(cast<PHINode>(Step), Lane);
  case Instruction::Call:
    return IsPointer ? std::nullopt : encodeCall(cast<CallBase>(Step), Lane);
  case Instruction::Load:
    return encodeLoad(cast<LoadInst>(Step), Lane);
  case Instruction::ICmp:
    return encodeComparison(cast<ICmpInst>(Step), Lane);
  case Instruction::Select: {
    const Value &Flag = *Step.getOperand(0);
    Formula If = truth(Flag, laneCount(Flag) > 1 ? Lane : 0);
    Polynomial Then = Operand(1);
    return Terms.choose(If, Then, Operand(2));
  }
  case Instruction::Trunc:
    return Operand(0);
  case Instruction::ZExt:
  case Instruction::SExt:
    return number(*Step.getOperand(0), isa<SExtInst>(Step), Step, Lane);
  case Instruction::ExtractElement:
    if (std::optional<unsigned> From = FixedLane(1))
      return residue(*Step.getOperand(0), *From);
    return std::nullopt;
  case Instruction::InsertElement:
    if (std::optional<unsigned> Into = FixedLane(2))
      return Operand(*Into == Lane);
    return std::nullopt;
  case Instruction::ShuffleVector: {
    int From = cast<ShuffleVectorInst>(Step).getMaskValue(Lane);
    int Half = static_cast<int>(laneCount(*Step.getOperand(0)));
    return From < 0 ? Encoded()
                    : residue(*Step.getOperand(From >= Half), From % Half);
  }
  default:
    return std::nullopt;
  }
}

static bool isSmall(const Polynomial &Sum) {
  constexpr size_t MostTerms = 20;
  constexpr size_t MostFactors = 6;
  return Sum.terms().size() <= MostTerms &&
         all_of(Sum.terms(), [](const Polynomial::Term &Next) {
           return Next.Of.size() <= MostFactors;
         });
}

Polynomial SymbolicItem::residue(const Value &Computed, unsigned Lane) {
  constexpr unsigned MaxDepth = 200;
  constexpr int64_t Cost = 5;
  if (auto Known = Values.find({&Computed, Lane}); Known != Values.end())
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  bool IsPointer = Computed.getType()->isPointerTy();
  const auto *Passed = dyn_cast<Argument>(&Computed);
  const auto *Fixed = dyn_cast<Constant>(&Computed);
  Encoded Result;
  if (const MemoryObject *Object = Model.Memory.objectAt(Computed);
      IsPointer && (Object || isa<ConstantPointerNull>(Computed))) {
    Result = Object && Lane == ObjectLane ? Object->Id : 0;
  } else if (IsPointer && isa<GEPOperator, AddrSpaceCastOperator>(Computed)) {
    const auto *Element = dyn_cast<GEPOperator>(&Computed);
    Result = Element && Lane == OffsetLane ? distanceOf(*Element) : 0;
    if (Result)
      Result = *Result + residue(*cast<User>(Computed).getOperand(0), Lane);
  } else if (Passed && Model.Kernel.parameter(*Passed).IsInteger) {
    Result = Launch.argument(*Passed);
  } else if (Fixed) {
    const auto *Scalar = dyn_cast_or_null<ConstantInt>(
        Fixed->getType()->isVectorTy() ? Fixed->getAggregateElement(Lane)
                                       : Fixed);
    // Each use of an undefined value may see another, in each pass.
    if (!Scalar) {
      Atom Any = {.Name = formatv("^undefined{0}", Undefined++),
                  .Range = IntegerRange::ofType(widthOf(Computed), true),
                  .Tag = static_cast<uint8_t>(Spread::Item)};
      for (const Loop *Around : Model.Flow.Loops.getLoopsInPreorder())
        Any.Operands.emplace_back(passOf(*Around));
      return Terms.unknown(std::move(Any));
    }
    Result = rangeOf(Scalar->getValue(), widthOf(Computed) > 1).Low;
  } else if (!Passed && Depth < MaxDepth && Work.spend(Cost)) {
    Result = encode(cast<Instruction>(Computed), Lane);
  }
  Polynomial Final =
      Result && isSmall(*Result) ? *Result : open(Computed, Lane);
  Values[{&Computed, Lane}] = Final;
  return Final;
}

Polynomial SymbolicItem::objectOf(const Value &Pointer) {
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(&Pointer, Bases, nullptr, /*MaxLookup=*/0);
  if (const MemoryObject *Only =
          Bases.size() == 1 ? Model.Memory.objectAt(*Bases[0]) : nullptr)
    return Only->Id;
  return residue(Pointer, ObjectLane);
}

SymbolicItem::Address SymbolicItem::address(const Value &Pointer) {
  return {objectOf(Pointer), residue(Pointer, OffsetLane)};
}

Polynomial SymbolicItem::offset(const Value &Pointer, const Instruction &User) {
  return number(Pointer, /*IsSigned=*/true, User, OffsetLane);
}

} // namespace clcheck
