#ifndef CLCHECK_ANALYSIS_SOURCE_INTERVAL_H
#define CLCHECK_ANALYSIS_SOURCE_INTERVAL_H

#include "clang/AST/OperationKinds.h"
#include <limits>

namespace clcheck {

/// The values that a source expression can take; for a vector or array, those
/// of all its elements. Doubles hold every bound that matters below 64 bits,
/// and let a clamp on a float carry over to the integer made from it.
struct Interval {
  static constexpr double Infinity = std::numeric_limits<double>::infinity();

  /// Empty by default: the code is not reached.
  double Low = Infinity;
  double High = -Infinity;
  /// Small in practice, whatever its type says: derived from a work-item
  /// function, a sizeof or a pointer difference, or the mean of a sum.
  bool IsSize = false;
  /// The bounds follow from constants and stated facts, not from a type.
  bool IsStated = true;
  /// Grown in a loop, whose number of passes intervals cannot use.
  bool IsSum = false;

  static Interval exactly(double Value) { return {Value, Value}; }
  static Interval ofInteger(unsigned Bits, bool IsSigned);

  bool isEmpty() const { return Low > High; }
  bool isConstant() const { return Low == High; }
  bool within(const Interval &Other) const {
    return isEmpty() || (Other.Low <= Low && High <= Other.High);
  }
  /// Whether Bits bits hold every value, as signed or as unsigned.
  bool fitsIn(unsigned Bits) const;

  /// New bounds for a value of the same origin.
  Interval withBounds(double NewLow, double NewHigh) const {
    return {NewLow, NewHigh, IsSize, IsStated, IsSum};
  }
  Interval unite(const Interval &Other) const;
  Interval intersect(const Interval &Other) const;
  Interval minimum(const Interval &Other) const;
  Interval maximum(const Interval &Other) const;
  Interval absolute() const;
  /// The result in exact arithmetic; the caller applies the type's range.
  Interval apply(clang::BinaryOperatorKind Op, const Interval &Right,
                 bool IsInteger) const;
  /// What remains if "this Op Other" holds.
  Interval given(clang::BinaryOperatorKind Op, const Interval &Other,
                 bool IsInteger) const;

  bool operator==(const Interval &) const = default;
};

} // namespace clcheck

#endif
