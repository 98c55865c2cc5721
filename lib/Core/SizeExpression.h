#ifndef CLCHECK_CORE_SIZEEXPRESSION_H
#define CLCHECK_CORE_SIZEEXPRESSION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clcheck {

/// A buffer's length in terms of the kernel's arguments, such as (w+2)*h.
class SizeExpression {
public:
  static llvm::Expected<SizeExpression> parse(llvm::StringRef Text);

  /// Computes the expression in any domain. An operator is one of + - * /.
  template <typename T, typename NumberFn, typename NameFn, typename ApplyFn>
  T fold(NumberFn Number, NameFn Name, ApplyFn Apply) const {
    llvm::SmallVector<T, 4> Stack;
    for (const Token &Next : Postfix) {
      if (Next.Operator) {
        T Right = Stack.pop_back_val();
        Stack.back() = Apply(Next.Operator, Stack.back(), Right);
      } else {
        Stack.push_back(Next.Name.empty() ? Number(Next.Number)
                                          : Name(llvm::StringRef(Next.Name)));
      }
    }
    return Stack.back();
  }

  /// Empty if a name has no value, or on overflow or division by zero.
  std::optional<int64_t> evaluate(
      llvm::function_ref<std::optional<int64_t>(llvm::StringRef)> Lookup) const;

  std::vector<llvm::StringRef> names() const;
  const std::string &text() const { return Text; }
  bool operator==(const SizeExpression &Other) const {
    return Postfix == Other.Postfix;
  }

private:
  struct Token {
    char Operator = 0;
    int64_t Number = 0;
    std::string Name;
    bool operator==(const Token &) const = default;
  };

  bool parseOperand(llvm::StringRef &Rest, unsigned Depth);
  bool parseChain(llvm::StringRef &Rest, llvm::StringRef Operators,
                  unsigned Depth);

  std::string Text;
  std::vector<Token> Postfix;
};

/// Reads a decimal or hexadecimal number. Unlike in C, 010 is ten.
bool parseNumber(llvm::StringRef Text, uint64_t &Number);

} // namespace clcheck

#endif
