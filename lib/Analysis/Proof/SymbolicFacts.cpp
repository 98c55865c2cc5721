#include "Analysis/Proof/SymbolicItem.h"

using namespace llvm;

namespace clcheck {

using Op = Solver::Op;

Term SymbolicItem::isTrue(Term Number) {
  return Logic.negate(Logic.equal(Number, Logic.number(0, Number.Width)));
}

Term SymbolicItem::imageSize(const Argument &Image, unsigned Dimension) {
  return Logic.unknown(formatv("image{0}.{1}", Image.getArgNo(), Dimension),
                       32);
}

Term SymbolicItem::exactValue(const Quantity &Named) {
  using Kind = Quantity::Kind;
  auto Widened = [&](Term Number, bool IsSigned) {
    return IsSigned ? Number : Logic.resize(Number, Number.Width + 1);
  };
  if (Named.Is == Kind::LocalSize)
    return Widened(query(Query::EnqueuedLocalSize, Named.Dimension), false);
  if (Named.Is == Kind::GlobalSize)
    return Widened(query(Query::GlobalSize, Named.Dimension), false);
  if (Named.Is == Kind::SubGroupSize)
    return Widened(query(Query::MaxSubGroupSize, 0), false);
  const Argument *Passed = Model.Kernel.argumentNamed(Named.Name);
  // A field that did not become an argument is not tied to the kernel's loads.
  if (!Passed)
    return Logic.unknown("field " + Named.Name, LaunchFacts::ArgumentBits);
  if (Named.Is == Kind::Argument)
    return Widened(value(*Passed), Model.Kernel.parameter(*Passed).IsSigned);
  if (Named.Is != Kind::Length)
    return imageSize(*Passed, Named.Is == Kind::Height);
  const FactExpression *Stated = Model.Memory.objectAt(*Passed)->StatedLength;
  return Stated ? exactValue(*Stated)
                : Widened(Logic.unknown("length " + Named.Name, 63), false);
}

Term SymbolicItem::exactValue(FactExpression::Op Is, Term Left, Term Right) {
  using Written = FactExpression::Op;
  unsigned Width = std::max(Left.Width, Right.Width) + 1;
  if (Is == Written::Mul || Is == Written::Shl)
    Width =
        std::max(Width, Left.Width + (Is == Written::Mul ? Right.Width : 64));
  Term A = Logic.resize(Left, Width, /*IsSigned=*/true);
  Term B = Logic.resize(Right, Width, /*IsSigned=*/true);
  for (auto [Known, Operation] : {std::pair(Written::Add, Op::Add),
                                  {Written::Sub, Op::Sub},
                                  {Written::Mul, Op::Mul},
                                  {Written::Div, Op::SDiv},
                                  {Written::Rem, Op::SRem},
                                  {Written::Shl, Op::Shl},
                                  {Written::Shr, Op::AShr},
                                  {Written::BitAnd, Op::And},
                                  {Written::BitOr, Op::Or},
                                  {Written::BitXor, Op::Xor}})
    if (Is == Known)
      return Logic.apply(Operation, A, B);
  auto Holds = [&]() -> Term {
    switch (Is) {
    case Written::Less:
      return Logic.apply(Op::SLess, A, B);
    case Written::LessEqual:
      return Logic.apply(Op::SLessEqual, A, B);
    case Written::Greater:
      return Logic.apply(Op::SLess, B, A);
    case Written::GreaterEqual:
      return Logic.apply(Op::SLessEqual, B, A);
    case Written::Equal:
      return Logic.equal(A, B);
    case Written::Unequal:
      return Logic.negate(Logic.equal(A, B));
    case Written::And:
      return Logic.all({isTrue(A), isTrue(B)});
    case Written::Or:
      return Logic.any({isTrue(A), isTrue(B)});
    default:
      assert(Is == Written::IsPowerOf2 && "unknown operator");
      Term Below = Logic.apply(Op::Sub, A, Logic.number(1, Width));
      return Logic.all({Logic.apply(Op::SLess, B, A),
                        Logic.equal(Logic.apply(Op::And, A, Below), B)});
    }
  };
  return Logic.resize(Holds(), 2);
}

Term SymbolicItem::exactValue(const FactExpression &Stated) {
  return Stated.fold<Term>(
      [&](int64_t Number) {
        return Logic.number(Number, bit_width<uint64_t>(Number) + 1);
      },
      [&](const Quantity &Named) { return exactValue(Named); },
      [&](FactExpression::Op Is, Term Left, Term Right) {
        return exactValue(Is, Left, Right);
      });
}

Term SymbolicItem::sizeOf(const MemoryObject &Object) {
  if (Object.Size)
    return Logic.number(*Object.Size, SizeWidth);
  if (!Object.hasLength())
    return {};
  Term Length =
      exactValue(Quantity{Quantity::Kind::Length, Object.Declared->Name});
  return Logic.apply(Op::Mul,
                     Logic.resize(Length, SizeWidth, /*IsSigned=*/true),
                     Logic.number(Object.elementSize(), SizeWidth));
}

} // namespace clcheck
