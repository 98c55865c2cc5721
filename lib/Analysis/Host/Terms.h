#ifndef CLCHECK_ANALYSIS_HOST_TERMS_H
#define CLCHECK_ANALYSIS_HOST_TERMS_H

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <map>
#include <optional>

namespace clcheck {

/// A number of the host program: a constant, or an expression over symbols,
/// which stand for values that the source does not show. Equal terms are one
/// object. Arithmetic on symbols is taken not to overflow.
struct Term {
  enum class Kind : uint8_t {
    Integer,
    Real,
    Symbol,
    Binary,
    /// Of a condition, and the values if it holds and if not.
    Select,
    // These convert their one operand.
    Ceil,
    Floor,
    ToInteger,
    ToFloat,
    ToDouble,
  };

  Kind Is = Kind::Integer;
  clang::BinaryOperatorKind Op = clang::BO_Add;
  /// For a symbol, its number.
  int64_t Integer = 0;
  double Real = 0;
  std::array<const Term *, 3> Operands = {};
  /// How many terms it has, written out.
  unsigned Size = 1;
  /// Of a symbol, the variable that first held it.
  mutable llvm::StringRef Name;
  /// Of a symbol: a loop has computed it, so it may not be just any number.
  mutable bool IsComputed = false;

  bool isConstant() const { return Is <= Kind::Real; }
};

using Symbols = llvm::SmallSetVector<const Term *, 4>;
using Assignment = llvm::SmallDenseMap<const Term *, int64_t>;

/// Empty unless Number is an integer constant. It may be null.
std::optional<int64_t> integerIn(const Term *Number);

/// Visits Root and all below it. Root may be null.
void forEachTerm(const Term *Root,
                 llvm::function_ref<void(const Term &)> Visit);
Symbols symbolsIn(const Term *Root);

/// Makes and owns terms, and folds those of constants. What has no value, such
/// as a division by zero, becomes a new symbol.
class Terms {
public:
  const Term *integer(int64_t Value);
  const Term *real(double Value);
  const Term *symbol();
  /// Op is arithmetic, bitwise or a comparison.
  const Term *binary(clang::BinaryOperatorKind Op, const Term *Left,
                     const Term *Right);
  const Term *negation(const Term *Condition);
  const Term *select(const Term *Condition, const Term *Then, const Term *Else);
  const Term *convert(Term::Kind How, const Term *Operand);

  /// Empty if it has no value under Values, or that is no integer.
  std::optional<int64_t> evaluate(const Term *Root, const Assignment &Values) {
    return Root ? integerIn(substitute(*Root, Values)) : std::nullopt;
  }

private:
  const Term *intern(Term Made);
  const Term *fold(clang::BinaryOperatorKind Op, const Term &Left,
                   const Term &Right);
  const Term *substitute(const Term &Root, const Assignment &Values);

  std::map<std::tuple<Term::Kind, clang::BinaryOperatorKind, int64_t, double,
                      std::array<const Term *, 3>>,
           Term>
      Known;
  int64_t SymbolCount = 0;
};

} // namespace clcheck

#endif
