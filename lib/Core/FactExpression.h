#ifndef CLCHECK_CORE_FACTEXPRESSION_H
#define CLCHECK_CORE_FACTEXPRESSION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clcheck {

/// A number of the launch that an expression may name.
struct Quantity {
  enum class Kind : uint8_t {
    Argument,
    Length,
    Width,
    Height,
    LocalSize,
    GlobalSize,
    SubGroupSize,
  };

  Kind Is = Kind::Argument;
  /// Of the parameter, or of a field such as "p.dims[1]"; empty for a size.
  std::string Name;
  unsigned Dimension = 0;

  /// As an expression writes it.
  std::string text() const;
  bool operator==(const Quantity &) const = default;
};

/// A buffer's length such as (w+2)*h, or a condition such as pitch >= w.
/// Arithmetic is exact, and a comparison yields 0 or 1.
class FactExpression {
public:
  enum class Op : uint8_t {
    Number,
    Quantity,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    Unequal,
    And,
    Or,
    /// Of the left operand. The right one is 0.
    IsPowerOf2,
  };
  using Lookup = llvm::function_ref<std::optional<int64_t>(const Quantity &)>;

  /// Of numbers, arguments and + - * /.
  static llvm::Expected<FactExpression> parseLength(llvm::StringRef Text);
  static llvm::Expected<FactExpression> parseCondition(llvm::StringRef Text);

  /// Computes the expression in any domain.
  template <typename T, typename NumberFn, typename NameFn, typename ApplyFn>
  T fold(NumberFn Number, NameFn Name, ApplyFn Apply) const {
    llvm::SmallVector<T, 4> Stack;
    for (const Token &Next : Postfix) {
      if (Next.Is == Op::Number) {
        Stack.push_back(Number(Next.Number));
      } else if (Next.Is == Op::Quantity) {
        Stack.push_back(Name(Next.Named));
      } else {
        T Right = Stack.pop_back_val();
        Stack.back() = Apply(Next.Is, Stack.back(), Right);
      }
    }
    return Stack.back();
  }

  /// Empty if it rests on a quantity that has no value or on a division by
  /// zero, or does not fit. As in C, "0 && x" needs no x, nor does "x && 0".
  std::optional<int64_t> evaluate(Lookup ValueOf) const;
  /// The values of all its parts that have one. A launch that meets a condition
  /// is mostly found near them.
  std::vector<int64_t> partialValues(Lookup ValueOf) const;

  std::vector<Quantity> quantities() const;
  bool mentions(const Quantity &Wanted) const {
    return llvm::is_contained(quantities(), Wanted);
  }
  const std::string &text() const { return Text; }
  bool operator==(const FactExpression &Other) const {
    return Postfix == Other.Postfix;
  }

private:
  struct Token {
    Op Is = Op::Number;
    int64_t Number = 0;
    Quantity Named;
    bool operator==(const Token &) const = default;
  };
  class Parser;

  std::string Text;
  std::vector<Token> Postfix;
};

/// Reads a decimal or hexadecimal number. Unlike in C, 010 is ten.
bool parseNumber(llvm::StringRef Text, uint64_t &Number);

} // namespace clcheck

#endif
