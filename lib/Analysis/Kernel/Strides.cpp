#include "Analysis/Kernel/Strides.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

using Kind = Stride::Kind;
static constexpr Stride Irregular = {Kind::Irregular};

static Stride operator+(const Stride &Left, const Stride &Right) {
  Stride Sum = {std::max(Left.Is, Right.Is)};
  if (Sum.Is == Kind::Constant &&
      AddOverflow(Left.Amount, Right.Amount, Sum.Amount))
    return Irregular;
  return Sum;
}

static Stride operator*(Stride Scaled, int64_t Factor) {
  if (MulOverflow(Scaled.Amount, Factor, Scaled.Amount))
    return Irregular;
  return Factor ? Scaled : Stride();
}

namespace {

/// Differentiates with respect to the values that IsStepped picks.
class StrideFinder {
public:
  StrideFinder(const KernelModel &Model, const Access &Made,
               function_ref<bool(const Value &)> IsStepped)
      : Model(Model), Where{Made.block()}, IsStepped(IsStepped) {}

  Stride of(const Value &Computed) {
    if (!isa<Instruction>(Computed))
      return {};
    if (auto Found = Known.find(&Computed); Found != Known.end())
      return Found->second;
    // Under "if (lid == 0)", there is no neighbour.
    Stride Result = fixedValueOf(Computed)
                        ? Stride()
                        : compute(cast<Instruction>(Computed));
    return Known[&Computed] = Result;
  }

private:
  std::optional<int64_t> fixedValueOf(const Value &Computed) const {
    if (!Computed.getType()->isIntegerTy())
      return std::nullopt;
    ConstantRange Range = Model.Bounds.of(Computed, Where);
    return Range.isSingleElement() ? Range.getSingleElement()->trySExtValue()
                                   : std::nullopt;
  }

  Stride ofProduct(const Value &Left, const Value &Right) {
    if (of(Left).isZero() && !of(Right).isZero())
      return ofProduct(Right, Left);
    if (!of(Right).isZero())
      return Irregular;
    if (std::optional<int64_t> Factor = fixedValueOf(Right))
      return of(Left) * *Factor;
    return of(Left).isZero() ? Stride() : of(Left) + Stride{Kind::Pitched};
  }

  /// A loop's value keeps the stride that it starts with, or has none.
  Stride ofPhi(const PHINode &Phi) {
    const Loop *Carrier = Model.Flow.loopCarrying(Phi);
    const Value *First = Phi.getIncomingValue(0);
    if (Carrier && Carrier->getLoopPreheader())
      First = Phi.getIncomingValueForBlock(Carrier->getLoopPreheader());
    Known[&Phi] = Irregular;
    Stride Start = of(*First);
    auto Before = Known;
    Known[&Phi] = Start;
    if (all_of(Phi.incoming_values(),
               [&](const Value *Incoming) { return of(*Incoming) == Start; }))
      return Start;
    Known = std::move(Before);
    return Irregular;
  }

  Stride compute(const Instruction &Step) {
    if (IsStepped(Step))
      return {Kind::Constant, 1};
    const Value *Left = nullptr;
    const Value *Right = nullptr;
    if (match(&Step, m_Add(m_Value(Left), m_Value(Right))))
      return of(*Left) + of(*Right);
    if (match(&Step, m_Sub(m_Value(Left), m_Value(Right))))
      return of(*Left) + of(*Right) * -1;
    if (match(&Step, m_Mul(m_Value(Left), m_Value(Right))))
      return ofProduct(*Left, *Right);
    if (uint64_t Count = 0;
        match(&Step, m_Shl(m_Value(Left), m_ConstantInt(Count))) && Count < 32)
      return of(*Left) * (int64_t(1) << Count);
    if (isa<TruncInst, ZExtInst, SExtInst, AddrSpaceCastInst>(Step))
      return of(*Step.getOperand(0));
    if (const auto *Phi = dyn_cast<PHINode>(&Step))
      return ofPhi(*Phi);
    SmallMapVector<Value *, APInt, 4> Scaled;
    APInt Fixed(64, 0);
    if (const auto *Element = dyn_cast<GEPOperator>(&Step);
        Element &&
        Element->collectOffset(Step.getDataLayout(), 64, Scaled, Fixed)) {
      Stride Sum = of(*Element->getPointerOperand());
      for (const auto &[Index, Scale] : Scaled)
        Sum = Sum + of(*Index) * Scale.getSExtValue();
      return Sum;
    }
    // Ids of other dimensions stay as they are; other per-item results may not.
    if ((Step.mayReadOrWriteMemory() || queryOf(Step) >= Query::WorkDim) &&
        Model.Uniform.of(Step) > Spread::Group)
      return Irregular;
    return all_of(Step.operand_values(),
                  [&](const Value *Operand) { return of(*Operand).isZero(); })
               ? Stride()
               : Irregular;
  }

  const KernelModel &Model;
  Position Where;
  function_ref<bool(const Value &)> IsStepped;
  DenseMap<const Value *, Stride> Known;
};

} // namespace

Stride strideAcrossItems(const KernelModel &Model, const Access &Made,
                         unsigned Dimension) {
  auto IsId = [&](const Value &Part) {
    Query Asks = queryOf(Part);
    if (Asks == Query::GlobalId || Asks == Query::LocalId)
      return dimensionOf(cast<CallBase>(Part)) == Dimension;
    return Dimension == 0 &&
           (Asks == Query::GlobalLinearId || Asks == Query::LocalLinearId);
  };
  return StrideFinder(Model, Made, IsId).of(*Made.Pointer);
}

uint64_t neighboursAt(const KernelModel &Model, const Access &Made) {
  uint64_t Count =
      Model.Bounds.ofQuery(Query::LocalSize, 0).getUnsignedMax().getZExtValue();
  ValueSet Tested;
  for (Block Controller : Model.Flow.allControllersOf(Made.block()))
    collectOperands(*conditionOf(Controller), Tested);
  for (const Value *Part : Tested) {
    const Value *Id =
        isa<CastInst>(Part) ? cast<CastInst>(Part)->getOperand(0) : Part;
    if (!Part->getType()->isIntegerTy() || queryOf(*Id) != Query::LocalId ||
        dimensionOf(cast<CallBase>(*Id)) != 0)
      continue;
    ConstantRange Range = Model.Bounds.of(*Part, {Made.block()});
    if (!Range.isFullSet())
      Count = (Range.getUpper() - Range.getLower()).getLimitedValue(Count);
  }
  return Count;
}

Stride strideAcrossCounter(const KernelModel &Model, const Access &Made,
                           const PHINode &Counter) {
  auto IsCounter = [&](const Value &Part) { return &Part == &Counter; };
  return StrideFinder(Model, Made, IsCounter).of(*Made.Pointer);
}

bool hasAlignedOffset(const Access &Made) {
  const DataLayout &Layout = Made.At->getDataLayout();
  unsigned Needed = Log2(Made.alignment());
  ValueSet Pointers;
  Pointers.insert(Made.Pointer);
  for (size_t Next = 0; Needed && Next < Pointers.size(); ++Next) {
    const Value *Pointer = Pointers[Next]->stripPointerCasts();
    if (const auto *Element = dyn_cast<GEPOperator>(Pointer)) {
      SmallMapVector<Value *, APInt, 4> Scaled;
      APInt Fixed(64, 0);
      if (!Element->collectOffset(Layout, 64, Scaled, Fixed) ||
          Fixed.countr_zero() < Needed)
        return false;
      for (const auto &[Index, Scale] : Scaled)
        if (Scale.countr_zero() < Needed &&
            Scale.countr_zero() +
                    computeKnownBits(Index, Layout).countMinTrailingZeros() <
                Needed)
          return false;
      Pointers.insert(Element->getPointerOperand());
    } else if (isa<PHINode, SelectInst>(Pointer)) {
      for (const Value *Choice : cast<User>(Pointer)->operand_values())
        if (Choice->getType()->isPointerTy())
          Pointers.insert(Choice);
    } else if (isa<Instruction>(Pointer) && !isa<AllocaInst>(Pointer)) {
      return false;
    }
  }
  return true;
}

} // namespace clcheck
