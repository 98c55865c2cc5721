#include "Analysis/Host/Terms.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <cfloat>
#include <cmath>

using namespace clang;

namespace clcheck {

using Kind = Term::Kind;

std::optional<int64_t> integerIn(const Term *Number) {
  return Number && Number->Is == Kind::Integer ? std::optional(Number->Integer)
                                               : std::nullopt;
}

void forEachTerm(const Term *Root,
                 llvm::function_ref<void(const Term &)> Visit) {
  if (!Root)
    return;
  Visit(*Root);
  for (const Term *Operand : Root->Operands)
    forEachTerm(Operand, Visit);
}

Symbols symbolsIn(const Term *Root) {
  Symbols Found;
  forEachTerm(Root, [&](const Term &Next) {
    if (Next.Is == Kind::Symbol)
      Found.insert(&Next);
  });
  return Found;
}

const Term *Terms::intern(Term Made) {
  // No size of a launch takes more; a checksum or a generator does.
  constexpr unsigned LargestSize = 200;
  for (const Term *Operand : Made.Operands)
    Made.Size += Operand ? Operand->Size : 0;
  if (Made.Size > LargestSize || !std::isfinite(Made.Real))
    return symbol();
  return &Known
              .try_emplace(
                  {Made.Is, Made.Op, Made.Integer, Made.Real, Made.Operands},
                  Made)
              .first->second;
}

const Term *Terms::integer(int64_t Value) { return intern({.Integer = Value}); }

const Term *Terms::real(double Value) {
  return intern({.Is = Kind::Real, .Real = Value});
}

const Term *Terms::symbol() {
  return intern({.Is = Kind::Symbol, .Integer = ++SymbolCount});
}

template <typename T>
static bool compare(BinaryOperatorKind Op, T Left, T Right) {
  if (Left == Right)
    return Op == BO_EQ || Op == BO_LE || Op == BO_GE;
  return Op == BO_NE || (Left < Right ? Op == BO_LT || Op == BO_LE
                                      : Op == BO_GT || Op == BO_GE);
}

static std::optional<int64_t> compute(BinaryOperatorKind Op, int64_t Left,
                                      int64_t Right) {
  bool CanDivide = Right != 0 && (Right != -1 || Left != INT64_MIN);
  bool CanShift = 0 <= Right && Right < 63;
  switch (Op) {
  case BO_Add:
    return llvm::checkedAdd(Left, Right);
  case BO_Sub:
    return llvm::checkedSub(Left, Right);
  case BO_Mul:
    return llvm::checkedMul(Left, Right);
  case BO_Div:
    return CanDivide ? std::optional(Left / Right) : std::nullopt;
  case BO_Rem:
    return CanDivide ? std::optional(Left % Right) : std::nullopt;
  case BO_Shl:
    return CanShift ? llvm::checkedMul(Left, int64_t(1) << Right)
                    : std::nullopt;
  case BO_Shr:
    return CanShift ? std::optional(Left >> Right) : std::nullopt;
  case BO_And:
    return Left & Right;
  case BO_Or:
    return Left | Right;
  case BO_Xor:
    return Left ^ Right;
  default:
    return std::nullopt;
  }
}

static double realIn(const Term &Constant) {
  return Constant.Is == Kind::Real ? Constant.Real : double(Constant.Integer);
}

static bool isComparison(BinaryOperatorKind Op) {
  return BO_LT <= Op && Op <= BO_NE;
}

const Term *Terms::fold(BinaryOperatorKind Op, const Term &Left,
                        const Term &Right) {
  if (Left.Is == Kind::Integer && Right.Is == Kind::Integer) {
    if (isComparison(Op))
      return integer(compare(Op, Left.Integer, Right.Integer));
    std::optional<int64_t> Result = compute(Op, Left.Integer, Right.Integer);
    return Result ? integer(*Result) : symbol();
  }
  double First = realIn(Left);
  double Second = realIn(Right);
  switch (Op) {
  case BO_Add:
    return real(First + Second);
  case BO_Sub:
    return real(First - Second);
  case BO_Mul:
    return real(First * Second);
  case BO_Div:
    return Second == 0 ? symbol() : real(First / Second);
  default:
    return isComparison(Op) ? integer(compare(Op, First, Second)) : symbol();
  }
}

const Term *Terms::binary(BinaryOperatorKind Op, const Term *Left,
                          const Term *Right) {
  if (Left->isConstant() && Right->isConstant())
    return fold(Op, *Left, *Right);
  if (Op == BO_Mul && (integerIn(Left) == 1 || integerIn(Right) == 1))
    return integerIn(Left) == 1 ? Right : Left;
  if (Op == BO_And && (integerIn(Left) == 0 || integerIn(Right) == 0))
    return integer(0);
  // One order for each product, so that n * 4 is 4 * n.
  if (Op == BO_Mul && Left->isConstant())
    std::swap(Left, Right);
  return intern({.Is = Kind::Binary, .Op = Op, .Operands = {Left, Right}});
}

const Term *Terms::negation(const Term *Condition) {
  if (Condition->Is == Kind::Binary && isComparison(Condition->Op))
    return binary(BinaryOperator::negateComparisonOp(Condition->Op),
                  Condition->Operands[0], Condition->Operands[1]);
  return binary(BO_EQ, Condition, integer(0));
}

const Term *Terms::select(const Term *Condition, const Term *Then,
                          const Term *Else) {
  if (Condition->isConstant() || Then == Else)
    return realIn(*Condition) != 0 ? Then : Else;
  return intern({.Is = Kind::Select, .Operands = {Condition, Then, Else}});
}

const Term *Terms::convert(Kind How, const Term *Operand) {
  if (!Operand->isConstant())
    return intern({.Is = How, .Operands = {Operand}});
  double Value = realIn(*Operand);
  switch (How) {
  case Kind::Ceil:
    return real(std::ceil(Value));
  case Kind::Floor:
    return real(std::floor(Value));
  case Kind::ToInteger:
    return std::abs(Value) < 0x1p62 ? integer(int64_t(Value)) : symbol();
  case Kind::ToFloat:
    return std::abs(Value) < FLT_MAX ? real(float(Value)) : symbol();
  default:
    assert(How == Kind::ToDouble && "no conversion");
    return real(Value);
  }
}

const Term *Terms::substitute(const Term &Root, const Assignment &Values) {
  auto Operand = [&](size_t Index) {
    return substitute(*Root.Operands[Index], Values);
  };
  switch (Root.Is) {
  case Kind::Integer:
  case Kind::Real:
    return &Root;
  case Kind::Symbol:
    return Values.contains(&Root) ? integer(Values.lookup(&Root)) : &Root;
  case Kind::Binary:
    return binary(Root.Op, Operand(0), Operand(1));
  case Kind::Select:
    return select(Operand(0), Operand(1), Operand(2));
  default:
    return convert(Root.Is, Operand(0));
  }
}

} // namespace clcheck
