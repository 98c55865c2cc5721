#include "Solver/Polynomial.h"
#include "Solver/Algebra.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

using namespace llvm;

namespace clcheck {

/// An Integer is fast only if it is made from at most 64 bits.
Integer toInteger(const APInt &Number, bool IsSigned) {
  APInt Signed = IsSigned ? Number : Number.zext(Number.getBitWidth() + 1);
  return Integer(Signed.trunc(Signed.getSignificantBits()));
}

Integer powerOfTwo(unsigned Exponent) {
  return toInteger(APInt::getOneBitSet(Exponent + 1, Exponent),
                   /*IsSigned=*/false);
}

static bool isWord(const Integer &Number) {
  return Number >= INT64_MIN && Number <= INT64_MAX;
}

/// What comes of a long number stays slow, however small it is.
static void shorten(Integer &Number) {
  if (isWord(Number))
    Number = Integer(int64_t(Number));
}

static double toDouble(const Integer &Number) {
  constexpr int64_t Digit = int64_t(1) << 62;
  return isWord(Number)
             ? static_cast<double>(int64_t(Number))
             : toDouble(Number / Digit) * Digit + toDouble(Number % Digit);
}

RoughRange RoughRange::of(const IntegerRange &Exact) {
  return {toDouble(Exact.Low), toDouble(Exact.High)};
}

std::string toDecimal(const Integer &Number) {
  std::string Text;
  raw_string_ostream(Text) << Number;
  return Text;
}

IntegerRange IntegerRange::ofType(unsigned Bits, bool IsSigned) {
  if (IsSigned)
    return {toInteger(APInt::getSignedMinValue(Bits), IsSigned),
            toInteger(APInt::getSignedMaxValue(Bits), IsSigned)};
  return {Integer(0), toInteger(APInt::getMaxValue(Bits), IsSigned)};
}

unsigned IntegerRange::signedBits() const {
  unsigned Bits = 1;
  for (Integer Half(1); Low < -Half || High >= Half; Half *= 2)
    ++Bits;
  return Bits;
}

IntegerRange rangeOf(ArrayRef<const Atom *> Product) {
  if (Product.empty())
    return {Integer(1), Integer(1)};
  IntegerRange Result = Product.front()->Range;
  for (const Atom *Next : Product.drop_front()) {
    const auto &[Low, High] = Next->Range;
    if (Result.Low >= 0 && Low >= 0) {
      Result = {Result.Low * Low, Result.High * High};
      continue;
    }
    auto [Least, Most] = std::minmax({Result.Low * Low, Result.Low * High,
                                      Result.High * Low, Result.High * High});
    Result = {Least, Most};
  }
  return Result;
}

static bool outranks(const Atom *Left, const Atom *Right) {
  return Left->Rank > Right->Rank;
}

static std::strong_ordering compare(const Monomial &Left,
                                    const Monomial &Right) {
  for (auto [Mine, Theirs] : zip(Left, Right))
    if (Mine != Theirs)
      return Mine->Rank <=> Theirs->Rank;
  return Left.size() <=> Right.size();
}

Polynomial::Polynomial(Monomial Of, const Integer &Factor) {
  assert(is_sorted(Of, outranks) && "factors out of order");
  if (Factor != 0)
    Terms.push_back({std::move(Of), Factor});
}

void Polynomial::normalize() {
  sort(Terms, [](const Term &Left, const Term &Right) {
    return compare(Left.Of, Right.Of) > 0;
  });
  decltype(Terms) Gathered;
  for (Term &Next : Terms)
    if (!Gathered.empty() && Gathered.back().Of == Next.Of)
      Gathered.back().Factor += Next.Factor;
    else
      Gathered.push_back(std::move(Next));
  erase_if(Gathered, [](const Term &Next) { return Next.Factor == 0; });
  Terms = std::move(Gathered);
}

Integer Polynomial::constantTerm() const {
  return !isZero() && Terms.back().Of.empty() ? Terms.back().Factor
                                              : Integer(0);
}

bool Polynomial::isParametric() const { return !top() || top()->IsParameter; }

bool Polynomial::mentions(const Atom &Wanted) const {
  return any_of(
      Terms, [&](const Term &Next) { return is_contained(Next.Of, &Wanted); });
}

bool Polynomial::isParallelTo(const Polynomial &Other) const {
  auto Varying = [](ArrayRef<Term> All) {
    return All.take_until([](const Term &Next) { return Next.Of.empty(); });
  };
  return equal(Varying(Terms), Varying(Other.Terms),
               [](const Term &Mine, const Term &Theirs) {
                 return Mine.Of == Theirs.Of && Mine.Factor == Theirs.Factor;
               });
}

IntegerRange Polynomial::range() const {
  IntegerRange Sum;
  for (const auto &[Of, Factor] : Terms) {
    IntegerRange Part = rangeOf(Of);
    Sum.Low += Factor * (Factor > 0 ? Part.Low : Part.High);
    Sum.High += Factor * (Factor > 0 ? Part.High : Part.Low);
  }
  shorten(Sum.Low);
  shorten(Sum.High);
  return Sum;
}

/// Doubles decide, unless their rounding errors could.
int Polynomial::signOfEnd(bool IsHigh) const {
  constexpr double AllExactBelow = 0x1p52;
  constexpr double MostRelativeError = 0x1p-32;
  double Sum = 0;
  double Magnitude = 0;
  for (const auto &[Of, Factor] : Terms) {
    double Low = toDouble(Factor);
    double High = Low;
    for (const Atom *Next : Of) {
      auto [From, To] = Next->Rough;
      std::tie(Low, High) =
          std::minmax({Low * From, Low * To, High * From, High * To});
    }
    Sum += IsHigh ? High : Low;
    Magnitude += std::abs(IsHigh ? High : Low);
    if (!std::isfinite(High - Low))
      Magnitude = INFINITY;
  }
  if (Magnitude < AllExactBelow ||
      std::abs(Sum) > Magnitude * MostRelativeError)
    return (Sum > 0) - (Sum < 0);
  Integer End = IsHigh ? range().High : range().Low;
  return (End > 0) - (End < 0);
}

Integer Polynomial::content() const {
  Integer Common(0);
  for (const auto &[Of, Factor] : Terms)
    if (!Of.empty() && Common != 1)
      Common = gcd(Common, abs(Factor));
  return Common;
}

std::pair<Polynomial, Polynomial> Polynomial::split(const Atom &Factor) const {
  Polynomial With;
  Polynomial Without;
  for (Term Next : Terms) {
    auto *Place = find(Next.Of, &Factor);
    bool Has = Place != Next.Of.end();
    if (Has)
      Next.Of.erase(Place);
    (Has ? With : Without).Terms.push_back(std::move(Next));
  }
  return {std::move(With), std::move(Without)};
}

Polynomial Polynomial::coefficientOf(const Atom &Factor) const {
  Polynomial With;
  for (const Term &Next : Terms)
    if (is_contained(Next.Of, &Factor)) {
      Monomial &Others = With.Terms.emplace_back(Next).Of;
      Others.erase(find(Others, &Factor));
    }
  return With;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  assert(!Divisor.isZero() && "division by zero");
  const Term &Leading = Divisor.Terms.front();
  Polynomial Quotient;
  Polynomial Remainder;
  for (Polynomial Rest = *this; !Rest.isZero();) {
    const Term &First = Rest.Terms.front();
    Monomial Others;
    std::set_difference(First.Of.begin(), First.Of.end(), Leading.Of.begin(),
                        Leading.Of.end(), std::back_inserter(Others), outranks);
    if (Others.size() + Leading.Of.size() == First.Of.size() &&
        First.Factor % Leading.Factor == 0) {
      Polynomial Times(Others, First.Factor / Leading.Factor);
      Quotient = Quotient + Times;
      Rest = Rest - Times * Divisor;
    } else {
      Remainder.Terms.push_back(First);
      Rest.Terms.erase(Rest.Terms.begin());
    }
  }
  return {std::move(Quotient), std::move(Remainder)};
}

Polynomial Polynomial::primitive() const {
  Integer Common = content();
  Polynomial Result = *this;
  if (Common <= 1)
    return Result;
  for (Term &Next : Result.Terms) {
    Next.Factor = floorDiv(Next.Factor, Common);
    shorten(Next.Factor);
  }
  if (Result.Terms.back().Factor == 0)
    Result.Terms.pop_back();
  return Result;
}

Polynomial Polynomial::add(const Polynomial &Left, const Polynomial &Right,
                           bool Subtracts) {
  Polynomial Sum;
  ArrayRef<Term> Rest = Left.Terms;
  for (const auto &[Of, Factor] : Right.Terms) {
    while (!Rest.empty() && compare(Rest.front().Of, Of) > 0)
      Sum.Terms.push_back(Rest.consume_front());
    Integer Total = Subtracts ? -Factor : Factor;
    if (!Rest.empty() && Rest.front().Of == Of) {
      Total += Rest.consume_front().Factor;
      shorten(Total);
    }
    if (Total != 0)
      Sum.Terms.push_back({Of, Total});
  }
  append_range(Sum.Terms, Rest);
  return Sum;
}

Polynomial operator+(const Polynomial &Left, const Polynomial &Right) {
  return Polynomial::add(Left, Right, /*Subtracts=*/false);
}

Polynomial Polynomial::operator-() const {
  Polynomial Result = *this;
  for (Term &Next : Result.Terms)
    Next.Factor = -Next.Factor;
  return Result;
}

Polynomial operator-(const Polynomial &Left, const Polynomial &Right) {
  return Polynomial::add(Left, Right, /*Subtracts=*/true);
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Product;
  for (const Polynomial::Term &Mine : Left.Terms) {
    for (const Polynomial::Term &Theirs : Right.Terms) {
      Monomial Both;
      std::merge(Mine.Of.begin(), Mine.Of.end(), Theirs.Of.begin(),
                 Theirs.Of.end(), std::back_inserter(Both), outranks);
      Product.Terms.push_back({std::move(Both), Mine.Factor * Theirs.Factor});
    }
  }
  // A single term keeps the order of what it multiplies.
  if (Left.Terms.size() > 1 && Right.Terms.size() > 1)
    Product.normalize();
  return Product;
}

std::strong_ordering Polynomial::operator<=>(const Polynomial &Other) const {
  for (auto [Mine, Theirs] : zip(Terms, Other.Terms)) {
    if (auto Order = compare(Mine.Of, Theirs.Of); Order != 0)
      return Order;
    if (Mine.Factor != Theirs.Factor)
      return Mine.Factor < Theirs.Factor ? std::strong_ordering::less
                                         : std::strong_ordering::greater;
  }
  return Terms.size() <=> Other.Terms.size();
}

} // namespace clcheck
