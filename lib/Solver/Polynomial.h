#ifndef CLCHECK_SOLVER_POLYNOMIAL_H
#define CLCHECK_SOLVER_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SmallVector.h"
#include <compare>
#include <vector>

namespace clcheck {

/// Of any size, so that nothing here can overflow.
using Integer = llvm::DynamicAPInt;

Integer toInteger(const llvm::APInt &Number, bool IsSigned);
Integer powerOfTwo(unsigned Exponent);
std::string toDecimal(const Integer &Number);

/// Both ends are included.
struct IntegerRange {
  Integer Low, High;

  /// The values of a machine integer.
  static IntegerRange ofType(unsigned Bits, bool IsSigned);

  bool isSingle() const { return Low == High; }
  bool contains(const IntegerRange &Inner) const {
    return Low <= Inner.Low && Inner.High <= High;
  }
  IntegerRange hull(const IntegerRange &Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  /// How many bits hold every value as a signed number.
  unsigned signedBits() const;
};

struct Atom;

/// Both ends of a range, rounded to the nearest double.
struct RoughRange {
  double Low = 0, High = 0;

  static RoughRange of(const IntegerRange &Exact);
};

/// A product of atoms, the one of highest rank first.
using Monomial = llvm::SmallVector<const Atom *, 3>;

IntegerRange rangeOf(llvm::ArrayRef<const Atom *> Product);

/// A sum of monomials with integer coefficients, in a normal form.
class Polynomial {
public:
  struct Term {
    Monomial Of;
    Integer Factor;
  };

  Polynomial() = default;
  Polynomial(int64_t Number) : Polynomial(Integer(Number)) {}
  Polynomial(const Integer &Number) : Polynomial({}, Number) {}
  Polynomial(const Atom &Single) : Polynomial({&Single}, Integer(1)) {}
  Polynomial(Monomial Of, const Integer &Factor);

  /// In falling lexicographic order, so a constant comes last. None is zero.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  bool isZero() const { return Terms.empty(); }
  bool isConstant() const { return !top(); }
  Integer constantTerm() const;
  /// The atom of highest rank; null for a constant.
  const Atom *top() const {
    return isZero() || Terms[0].Of.empty() ? nullptr : Terms[0].Of[0];
  }
  /// Whether it is made of parameters alone; see Atom.
  bool isParametric() const;
  /// Whether Wanted is a factor of some term.
  bool mentions(const Atom &Wanted) const;
  /// Whether it differs from Other by a constant.
  bool isParallelTo(const Polynomial &Other) const;
  /// Holds every value that it takes within the ranges of its atoms.
  IntegerRange range() const;
  /// Whether all of range() is at least zero, above it, at most zero, or below
  /// it. These are several times faster than range().
  bool isNonNegative() const { return signOfEnd(/*IsHigh=*/false) >= 0; }
  bool isPositive() const { return signOfEnd(/*IsHigh=*/false) > 0; }
  bool isNonPositive() const { return signOfEnd(/*IsHigh=*/true) <= 0; }
  bool isNegative() const { return signOfEnd(/*IsHigh=*/true) < 0; }
  /// The greatest common divisor of the coefficients, without the constant's.
  Integer content() const;

  /// A and B such that this is A * Factor + B, and B does not mention Factor.
  std::pair<Polynomial, Polynomial> split(const Atom &Factor) const;
  /// The first of those.
  Polynomial coefficientOf(const Atom &Factor) const;
  /// Q and R such that this is Q * Divisor + R. R keeps the terms that are no
  /// multiples of Divisor's first.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;
  /// Has no content, and is at least zero exactly if this is.
  Polynomial primitive() const;

  friend Polynomial operator+(const Polynomial &Left, const Polynomial &Right);
  friend Polynomial operator-(const Polynomial &Left, const Polynomial &Right);
  friend Polynomial operator*(const Polynomial &Left, const Polynomial &Right);
  Polynomial operator-() const;
  std::strong_ordering operator<=>(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const {
    return std::is_eq(*this <=> Other);
  }

private:
  /// Sorts Terms and gathers like ones.
  void normalize();
  int signOfEnd(bool IsHigh) const;
  static Polynomial add(const Polynomial &Left, const Polynomial &Right,
                        bool Subtracts);

  llvm::SmallVector<Term, 3> Terms;
};

} // namespace clcheck

#endif
