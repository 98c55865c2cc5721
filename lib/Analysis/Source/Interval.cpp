#include "Analysis/Source/Interval.h"
#include <algorithm>
#include <cmath>

using namespace clang;

namespace clcheck {

static double twoToThe(double Power) { return std::exp2(Power); }

Interval Interval::ofInteger(unsigned Bits, bool IsSigned) {
  double Span = twoToThe(Bits - IsSigned);
  return {IsSigned ? -Span : 0, Span - 1, /*IsSize=*/false, /*IsStated=*/false};
}

bool Interval::fitsIn(unsigned Bits) const {
  return within({-twoToThe(Bits - 1), twoToThe(Bits) - 1});
}

static Interval derived(const Interval &Left, const Interval &Right, double Low,
                        double High) {
  if (Left.isEmpty() || Right.isEmpty())
    return {};
  return {std::isnan(Low) ? -Interval::Infinity : Low,
          std::isnan(High) ? Interval::Infinity : High,
          Left.IsSize || Right.IsSize, Left.IsStated && Right.IsStated,
          Left.IsSum || Right.IsSum};
}

Interval Interval::unite(const Interval &Other) const {
  if (isEmpty() || Other.isEmpty())
    return isEmpty() ? Other : *this;
  return derived(*this, Other, std::min(Low, Other.Low),
                 std::max(High, Other.High));
}

Interval Interval::intersect(const Interval &Other) const {
  return withBounds(std::max(Low, Other.Low), std::min(High, Other.High));
}

Interval Interval::minimum(const Interval &Other) const {
  return derived(*this, Other, std::min(Low, Other.Low),
                 std::min(High, Other.High));
}

Interval Interval::maximum(const Interval &Other) const {
  return derived(*this, Other, std::max(Low, Other.Low),
                 std::max(High, Other.High));
}

Interval Interval::absolute() const {
  return derived(*this, *this, std::max({0.0, Low, -High}),
                 std::max(-Low, High));
}

template <typename Operation>
static Interval corners(const Interval &Left, const Interval &Right,
                        Operation Apply) {
  Interval Result;
  for (double First : {Left.Low, Left.High}) {
    for (double Second : {Right.Low, Right.High}) {
      double Value = Apply(First, Second);
      Result = Result.unite(derived(Left, Right, Value, Value));
    }
  }
  return Result;
}

static Interval divide(const Interval &Left, const Interval &Right,
                       bool IsInteger) {
  if (Right.Low <= 0 && 0 <= Right.High) {
    double Most = IsInteger ? Left.absolute().High : Interval::Infinity;
    return derived(Left, Right, Left.Low >= 0 && Right.Low >= 0 ? 0 : -Most,
                   Most);
  }
  return corners(Left, Right, [&](double First, double Second) {
    return IsInteger ? std::trunc(First / Second) : First / Second;
  });
}

static Interval shift(BinaryOperatorKind Op, const Interval &Left,
                      const Interval &Right) {
  constexpr double MostBits = 63;
  Interval Count =
      Right.within({0, MostBits}) ? Right : Right.withBounds(0, MostBits);
  return corners(Left, Count, [&](double Value, double Bits) {
    if (Op == BO_Shl)
      return Value * twoToThe(Bits);
    // The largest 64-bit numbers round up to a power of two.
    if (Value >= twoToThe(MostBits))
      Value = std::nextafter(Value, 0);
    return std::floor(Value / twoToThe(Bits));
  });
}

static Interval bitwise(BinaryOperatorKind Op, const Interval &Left,
                        const Interval &Right) {
  if (Op == BO_And && (Left.Low >= 0 || Right.Low >= 0))
    return derived(Left, Right, 0,
                   std::min(Left.Low >= 0 ? Left.High : Interval::Infinity,
                            Right.Low >= 0 ? Right.High : Interval::Infinity));
  Interval Both = Left.unite(Right);
  double Span =
      twoToThe(std::ceil(std::log2(std::max({1.0, Both.High + 1, -Both.Low}))));
  return derived(Left, Right, Both.Low < 0 ? -Span : 0, Span - 1);
}

Interval Interval::apply(BinaryOperatorKind Op, const Interval &Right,
                         bool IsInteger) const {
  if (isEmpty() || Right.isEmpty())
    return {};
  switch (Op) {
  case BO_Add:
    return derived(*this, Right, Low + Right.Low, High + Right.High);
  case BO_Sub: {
    Interval Result = derived(*this, Right, Low - Right.High, High - Right.Low);
    // Two ids move together, so their difference need not reach these bounds.
    Result.IsStated &= isConstant() || Right.isConstant();
    return Result;
  }
  case BO_Mul:
    return corners(*this, Right,
                   [](double First, double Second) { return First * Second; });
  case BO_Div:
    return divide(*this, Right, IsInteger);
  case BO_Rem: {
    double Most = std::max(0.0, Right.absolute().High - 1);
    return derived(*this, Right, std::clamp(Low, -Most, 0.0),
                   std::clamp(High, 0.0, Most));
  }
  case BO_Shl:
  case BO_Shr:
    return shift(Op, *this, Right);
  case BO_And:
  case BO_Or:
  case BO_Xor:
    return bitwise(Op, *this, Right);
  default:
    return derived(*this, Right, -Infinity, Infinity);
  }
}

Interval Interval::given(BinaryOperatorKind Op, const Interval &Other,
                         bool IsInteger) const {
  double Step = IsInteger ? 1 : 0;
  switch (Op) {
  case BO_LT:
    return intersect({-Infinity, Other.High - Step});
  case BO_LE:
    return intersect({-Infinity, Other.High});
  case BO_GT:
    return intersect({Other.Low + Step, Infinity});
  case BO_GE:
    return intersect({Other.Low, Infinity});
  case BO_EQ:
    return intersect(Other);
  default:
    if (!Other.isConstant())
      return *this;
    return withBounds(Low == Other.Low ? Low + Step : Low,
                      High == Other.Low ? High - Step : High);
  }
}

} // namespace clcheck
