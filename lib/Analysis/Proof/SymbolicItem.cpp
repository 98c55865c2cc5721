#include "Analysis/Proof/SymbolicItem.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck {

using Op = Solver::Op;

static unsigned widthOf(const Value &Held) {
  const Type &Scalar = *Held.getType()->getScalarType();
  if (Scalar.isPointerTy())
    return ObjectIdWidth + 64;
  return Scalar.getScalarSizeInBits() ? Scalar.getScalarSizeInBits() : 64;
}

static unsigned laneCount(const Value &Held) {
  const auto *Vector = dyn_cast<FixedVectorType>(Held.getType());
  return Vector ? Vector->getNumElements() : 1;
}

SymbolicItem::SymbolicItem(const KernelModel &Model, Solver &Logic,
                           StringRef Name)
    : Model(Model), Logic(Logic), Name(Name) {
  for (const BasicBlock &Member : Model.Kernel.Body) {
    Numbers.try_emplace(&Member, Numbers.size());
    for (const Instruction &Step : Member)
      Numbers.try_emplace(&Step, Numbers.size());
  }
}

/// No wider than the range needs, which spares the solver most of its work.
Term SymbolicItem::ranged(const Twine &Label, const ConstantRange &Range) {
  if (const APInt *Only = Range.getSingleElement())
    return Logic.number(*Only);
  unsigned Width = Range.getBitWidth();
  return Logic.resize(
      Logic.unknown(Label, Range.isEmptySet() ? Width : Range.getActiveBits()),
      Width);
}

Term SymbolicItem::within(Term Value, const ConstantRange &Range) {
  if (Range.isFullSet() || Range.isEmptySet())
    return Logic.number(1, 1);
  return Logic.apply(
      Op::ULess, Logic.apply(Op::Sub, Value, Logic.number(Range.getLower())),
      Logic.number(Range.getUpper() - Range.getLower()));
}

Term SymbolicItem::query(Query Asks, unsigned Dimension) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  ConstantRange Range = Model.Bounds.ofQuery(Asks, Dimension);
  auto Of = [&](Query Other) { return query(Other, Dimension); };
  auto GroupStart = [&] {
    return Logic.apply(Op::Mul, Of(Query::GroupId),
                       Of(Query::EnqueuedLocalSize));
  };
  auto Linear = [&](Query Id, Query Size) {
    Term Sum = Logic.number(0);
    for (unsigned Next : {2, 1, 0}) {
      Sum = Logic.apply(Op::Add, Logic.apply(Op::Mul, Sum, query(Size, Next)),
                        query(Id, Next));
      if (Id == Query::GlobalId)
        Sum = Logic.apply(Op::Sub, Sum, query(Query::GlobalOffset, Next));
    }
    return Sum;
  };
  std::string Label =
      formatv("query{0}.{1}", static_cast<unsigned>(Asks), Dimension);
  if (const APInt *Only = Range.getSingleElement())
    return Logic.number(*Only);
  switch (Asks) {
  case Query::GlobalId:
    return Logic.apply(Op::Add,
                       Logic.apply(Op::Add, GroupStart(), Of(Query::LocalId)),
                       Of(Query::GlobalOffset));
  case Query::GlobalSize:
    return Logic.apply(Op::Mul, Of(Query::NumGroups),
                       Of(Query::EnqueuedLocalSize));
  case Query::LocalSize: {
    if (Facts.hasUniformGroups())
      return Of(Query::EnqueuedLocalSize);
    Term Rest = Logic.apply(Op::Sub, Of(Query::GlobalSize), GroupStart());
    return Logic.choose(
        Logic.apply(Op::ULess, Rest, Of(Query::EnqueuedLocalSize)), Rest,
        Of(Query::EnqueuedLocalSize));
  }
  case Query::GlobalLinearId:
    return Linear(Query::GlobalId, Query::GlobalSize);
  case Query::LocalLinearId:
    return Linear(Query::LocalId, Query::LocalSize);
  case Query::EnqueuedLocalSize:
  case Query::NumGroups:
  case Query::WorkDim:
  case Query::MaxSubGroupSize:
    return ranged(Label, Range);
  default:
    return ranged(Name + Label, Range);
  }
}

Term SymbolicItem::launchFacts() {
  if (Launch)
    return Launch;
  SmallVector<Term> Holds;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    auto Of = [&](Query Asks) { return query(Asks, Dimension); };
    for (Query Size : {Query::EnqueuedLocalSize, Query::NumGroups})
      Holds.push_back(within(Of(Size), Model.Bounds.ofQuery(Size, Dimension)));
    Holds.push_back(
        Logic.apply(Op::ULess, Of(Query::LocalId), Of(Query::LocalSize)));
    Holds.push_back(
        Logic.apply(Op::ULess, Of(Query::GroupId), Of(Query::NumGroups)));
    if (const auto &Global = Model.Kernel.Facts.GlobalSize;
        Global && !Model.Kernel.Facts.LocalSize)
      Holds.push_back(Logic.equal(Logic.apply(Op::Mul, Of(Query::NumGroups),
                                              Of(Query::EnqueuedLocalSize)),
                                  Logic.number((*Global)[Dimension])));
  }
  for (const FactExpression &Condition : Model.Kernel.Facts.Assumptions)
    Holds.push_back(isTrue(exactValue(Condition)));
  return Launch = Logic.all(Holds);
}

Term SymbolicItem::shares(Query Id, SymbolicItem &Other) {
  SmallVector<Term, 3> Equal;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Equal.push_back(
        Logic.equal(query(Id, Dimension), Other.query(Id, Dimension)));
  return Logic.all(Equal);
}

Term SymbolicItem::open(const Instruction &Step, unsigned Lane) {
  SmallVector<Term, 4> Arguments =
      passesAround(Model.Flow.Loops.getLoopFor(Step.getParent()));
  Spread Differs = Model.Uniform.of(Step);
  if (Differs == Spread::Group)
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      Arguments.push_back(query(Query::GroupId, Dimension));
  return Logic.unknown(formatv("{0}value{1}.{2}",
                               Differs > Spread::Group ? Name : "",
                               Numbers.lookup(&Step), Lane),
                       widthOf(Step), Arguments);
}

Term SymbolicItem::functionOfOperands(const Instruction &Step, unsigned Lane) {
  constexpr size_t MostArguments = 8;
  SmallVector<Term> Arguments;
  for (const Value *Operand : Step.operand_values())
    for (unsigned Index = 0;
         !isa<Function>(Operand) && Index < laneCount(*Operand); ++Index)
      Arguments.push_back(value(*Operand, Index));
  if (Arguments.size() > MostArguments)
    return open(Step, Lane);
  return Logic.unknown(formatv("function{0}.{1}", Numbers.lookup(&Step), Lane),
                       widthOf(Step), Arguments);
}

Term SymbolicItem::encodeConstant(const Constant &Fixed, unsigned Lane) {
  const Constant *Scalar =
      Fixed.getType()->isVectorTy() ? Fixed.getAggregateElement(Lane) : &Fixed;
  if (const auto *Integer = dyn_cast_or_null<ConstantInt>(Scalar))
    return Logic.number(Integer->getValue());
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(Scalar))
    return Logic.number(Real->getValue().bitcastToAPInt());
  if (isa<ConstantPointerNull>(Fixed))
    return Logic.number(0, widthOf(Fixed));
  if (const auto *Element = dyn_cast<GEPOperator>(&Fixed))
    return encodeAddress(*Element);
  if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(&Fixed))
    return value(*Cast->getPointerOperand());
  return {};
}

Term SymbolicItem::encodeAddress(const GEPOperator &Step) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(64, 0);
  if (!Step.collectOffset(Model.Kernel.Body.getDataLayout(), 64, Scaled, Fixed))
    return {};
  Term Offset = Logic.apply(Op::Add, offsetOf(*Step.getPointerOperand()),
                            Logic.number(Fixed));
  for (const auto &[Index, Scale] : Scaled)
    Offset = Logic.apply(
        Op::Add, Offset,
        Logic.apply(Op::Mul, Logic.resize(value(*Index), 64, /*IsSigned=*/true),
                    Logic.number(Scale)));
  return Logic.join(objectOf(*Step.getPointerOperand()), Offset);
}

Term SymbolicItem::encodeBinary(const BinaryOperator &Step, unsigned Lane) {
  static constexpr std::pair<Instruction::BinaryOps, Op> Operations[] = {
      {Instruction::Add, Op::Add},   {Instruction::Sub, Op::Sub},
      {Instruction::Mul, Op::Mul},   {Instruction::UDiv, Op::UDiv},
      {Instruction::SDiv, Op::SDiv}, {Instruction::URem, Op::URem},
      {Instruction::SRem, Op::SRem}, {Instruction::Shl, Op::Shl},
      {Instruction::LShr, Op::LShr}, {Instruction::AShr, Op::AShr},
      {Instruction::And, Op::And},   {Instruction::Or, Op::Or},
      {Instruction::Xor, Op::Xor}};
  for (auto [Opcode, Operation] : Operations) {
    if (Opcode != Step.getOpcode())
      continue;
    Term Right = value(*Step.getOperand(1), Lane);
    Term Result =
        Logic.apply(Operation, value(*Step.getOperand(0), Lane), Right);
    // OpenCL lets a division by zero yield any value.
    return Step.isIntDivRem()
               ? Logic.choose(Logic.equal(Right, Logic.number(0, Right.Width)),
                              open(Step, Lane), Result)
               : Result;
  }
  return functionOfOperands(Step, Lane);
}

Term SymbolicItem::encodeCall(const CallBase &Call, unsigned Lane) {
  Builtin Called = builtinOf(Call);
  if (Called.Asks != Query::None) {
    auto Answer = [&](unsigned Dimension) {
      return Logic.resize(query(Called.Asks, Dimension), widthOf(Call));
    };
    if (Call.arg_empty() || dimensionOf(Call))
      return Answer(std::min<uint64_t>(dimensionOf(Call).value_or(0), 3));
    Term Result = Answer(3);
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      Result = Logic.choose(Logic.equal(value(*Call.getArgOperand(0)),
                                        Logic.number(Dimension, 32)),
                            Answer(Dimension), Result);
    return Result;
  }
  auto Operand = [&](unsigned Index) {
    return value(*Call.getArgOperand(Index), Lane);
  };
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call)) {
    Term IsLess = Logic.apply(Extreme->isSigned() ? Op::SLess : Op::ULess,
                              Operand(0), Operand(1));
    bool IsMinimum = ICmpInst::isLT(Extreme->getPredicate());
    return Logic.choose(IsLess, Operand(!IsMinimum), Operand(IsMinimum));
  }
  if (Call.getIntrinsicID() == Intrinsic::abs) {
    Term Zero = Logic.number(0, widthOf(Call));
    return Logic.choose(Logic.apply(Op::SLess, Operand(0), Zero),
                        Logic.apply(Op::Sub, Zero, Operand(0)), Operand(0));
  }
  if (Call.getIntrinsicID() == Intrinsic::expect)
    return Operand(0);
  if (isUnsetValue(Call))
    return Logic.unknown(
        formatv("{0}unset{1}.{2}", Name, Numbers.lookup(&Call), Lane),
        widthOf(Call));
  if (const auto *Image = dyn_cast<Argument>(Call.getOperand(0));
      Image && Called.Kind == CallKind::ImageQuery) {
    if (Called.Name == "get_image_dim" && Lane < 2)
      return imageSize(*Image, Lane);
    if (Called.Name == "get_image_width" || Called.Name == "get_image_height")
      return imageSize(*Image, Called.Name == "get_image_height");
  }
  return Called.Kind == CallKind::Pure || Called.Kind == CallKind::ImageQuery
             ? functionOfOperands(Call, Lane)
             : Term();
}

/// Memory that the kernel never writes is a function of the address.
Term SymbolicItem::encodeLoad(const LoadInst &Load, unsigned Lane) {
  constexpr unsigned MostEntries = 256;
  const Access &Read = Model.Memory.madeBy(Load).front();
  if (!Read.IsResolved || Read.Objects.size() != 1 || Load.isAtomic() ||
      Load.isVolatile() || Load.getType()->isAggregateType() ||
      Load.getType()->isPtrOrPtrVectorTy())
    return {};
  const MemoryObject &Object = *Read.Objects[0];
  if (Object.IsWritten ||
      !(Object.HoldsInput || Object.Is == MemoryObject::Kind::Table))
    return {};
  unsigned Width = widthOf(Load);
  Term Offset = Logic.apply(Op::Add, offsetOf(*Read.Pointer),
                            Logic.number(Lane * Width / 8));
  Term Result =
      Logic.unknown(formatv("memory{0}.{1}", Object.Id, Width), Width, Offset);
  if (Object.Is != MemoryObject::Kind::Table)
    return Result;
  const auto *Table = dyn_cast<ConstantDataArray>(
      cast<GlobalVariable>(Object.Base)->getInitializer());
  if (Table && Table->getElementType()->isIntegerTy(Width) &&
      Table->getNumElements() <= MostEntries)
    for (uint64_t Index = 0; Index < Table->getNumElements(); ++Index)
      Result =
          Logic.choose(Logic.equal(Offset, Logic.number(Index * Width / 8)),
                       Logic.number(Table->getElementAsAPInt(Index)), Result);
  return Result;
}

/// Null for a value that is left open.
Term SymbolicItem::encode(const Instruction &Step, unsigned Lane) {
  auto Operand = [&](unsigned Index) {
    return value(*Step.getOperand(Index),
                 laneCount(*Step.getOperand(Index)) > 1 ? Lane : 0);
  };
  auto FixedLane = [&](unsigned Index) -> std::optional<unsigned> {
    const auto *Fixed = dyn_cast<ConstantInt>(Step.getOperand(Index));
    if (!Fixed || Fixed->uge(laneCount(*Step.getOperand(0))))
      return std::nullopt;
    return Fixed->getZExtValue();
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Step))
    return encodeBinary(*Binary, Lane);
  switch (Step.getOpcode()) {
  case Instruction::PHI:
    return encodePhi(cast<PHINode>(Step), Lane);
  case Instruction::Call:
    return encodeCall(cast<CallBase>(Step), Lane);
  case Instruction::Load:
    return encodeLoad(cast<LoadInst>(Step), Lane);
  case Instruction::GetElementPtr:
    return encodeAddress(cast<GEPOperator>(Step));
  case Instruction::Select:
    return Logic.choose(Operand(0), Operand(1), Operand(2));
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return Logic.resize(Operand(0), widthOf(Step), isa<SExtInst>(Step));
  case Instruction::AddrSpaceCast:
    return Operand(0);
  case Instruction::ICmp: {
    const auto &Compare = cast<ICmpInst>(Step);
    CmpInst::Predicate Is = Compare.getPredicate();
    // A buffer argument may be null, and where objects lie is not known.
    if (Compare.getOperand(0)->getType()->isPtrOrPtrVectorTy() &&
        (isa<Constant>(Compare.getOperand(1)) ||
         objectOf(*Compare.getOperand(0)) != objectOf(*Compare.getOperand(1))))
      return {};
    Term Left = Compare.getOperand(0)->getType()->isPointerTy()
                    ? offsetOf(*Compare.getOperand(0))
                    : Operand(0);
    Term Right = Compare.getOperand(0)->getType()->isPointerTy()
                     ? offsetOf(*Compare.getOperand(1))
                     : Operand(1);
    if (Compare.isEquality())
      return Is == CmpInst::ICMP_EQ ? Logic.equal(Left, Right)
                                    : Logic.negate(Logic.equal(Left, Right));
    if (ICmpInst::isGT(Is) || ICmpInst::isGE(Is))
      std::swap(Left, Right);
    if (Compare.isSigned() || Compare.getOperand(0)->getType()->isPointerTy())
      return Logic.apply(Compare.isStrictPredicate() ? Op::SLess
                                                     : Op::SLessEqual,
                         Left, Right);
    return Logic.apply(Compare.isStrictPredicate() ? Op::ULess : Op::ULessEqual,
                       Left, Right);
  }
  case Instruction::ExtractElement:
    if (std::optional<unsigned> From = FixedLane(1))
      return value(*Step.getOperand(0), *From);
    return {};
  case Instruction::InsertElement:
    if (std::optional<unsigned> Into = FixedLane(2))
      return Operand(*Into == Lane);
    return {};
  case Instruction::ShuffleVector: {
    int From = cast<ShuffleVectorInst>(Step).getMaskValue(Lane);
    int Half = static_cast<int>(laneCount(*Step.getOperand(0)));
    return From < 0 ? Term()
                    : value(*Step.getOperand(From >= Half), From % Half);
  }
  case Instruction::BitCast:
    if (laneCount(Step) == laneCount(*Step.getOperand(0)))
      return Operand(0);
    [[fallthrough]];
  default:
    return isa<CastInst, FCmpInst, UnaryOperator>(Step) &&
                   !isa<PtrToIntInst, IntToPtrInst>(Step)
               ? functionOfOperands(Step, Lane)
               : Term();
  }
}

Term SymbolicItem::value(const Value &Computed, unsigned Lane) {
  constexpr unsigned MaxDepth = 400;
  if (Term Known = Values.lookup({&Computed, Lane}))
    return Known;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Term Result;
  if (const MemoryObject *Object = Model.Memory.objectAt(Computed);
      Object && Computed.getType()->isPointerTy()) {
    Result =
        Logic.join(Logic.number(Object->Id, ObjectIdWidth), Logic.number(0));
  } else if (const auto *Passed = dyn_cast<Argument>(&Computed)) {
    ConstantRange Range = ConstantRange::getFull(widthOf(Computed));
    if (Passed->getType()->isIntegerTy())
      Range = Model.Bounds.of(*Passed, {Model.Flow.afterPreconditions()});
    if (std::optional<APInt> Stated = Model.Kernel.statedValue(*Passed))
      Range = *Stated;
    Result =
        ranged(formatv("argument{0}.{1}", Passed->getArgNo(), Lane), Range);
  } else if (const auto *Step = dyn_cast<Instruction>(&Computed)) {
    // Should the value depend on itself, that use finds it open.
    Term Open = open(*Step, Lane);
    Values[{Step, Lane}] = Open;
    Result = Depth < MaxDepth ? encode(*Step, Lane) : Term();
    if (!Result)
      Result = Open;
  } else {
    Result = encodeConstant(cast<Constant>(Computed), Lane);
    // Each use of an undefined value may see another.
    if (!Result)
      return Logic.unknown(formatv("{0}undefined{1}", Name, Undefined++),
                           widthOf(Computed));
  }
  return Values[{&Computed, Lane}] = Result;
}

Term SymbolicItem::objectOf(const Value &Pointer) {
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(&Pointer, Bases, nullptr, /*MaxLookup=*/0);
  if (const MemoryObject *Only =
          Bases.size() == 1 ? Model.Memory.objectAt(*Bases[0]) : nullptr)
    return Logic.number(Only->Id, ObjectIdWidth);
  return Logic.slice(value(Pointer), 64, ObjectIdWidth);
}

Term SymbolicItem::offsetOf(const Value &Pointer) {
  return Logic.slice(value(Pointer), 0, 64);
}

Term SymbolicItem::spanOf(const Access &Made) {
  Term Size = Logic.number(Made.Size);
  if (!Made.Count)
    return Size;
  Term Count = Logic.resize(value(*Made.Count), 64);
  Term Stride = Made.Stride ? value(*Made.Stride) : Logic.number(1);
  Term Gaps = Logic.apply(Op::Mul, Logic.apply(Op::Sub, Count, Logic.number(1)),
                          Stride);
  Term Span =
      Logic.apply(Op::Mul, Logic.apply(Op::Add, Gaps, Logic.number(1)), Size);
  // Where the product could wrap, the access is taken to cover everything.
  Term Modest = Logic.number(uint64_t(1) << 24);
  Term Fits = Logic.all({Logic.apply(Op::ULess, Count, Modest),
                         Logic.apply(Op::ULess, Stride, Modest)});
  return Logic.choose(Logic.equal(Count, Logic.number(0)), Count,
                      Logic.choose(Fits, Span, Logic.number(UINT64_MAX)));
}

} // namespace clcheck
