#ifndef CLCHECK_SOLVER_SOLVER_H
#define CLCHECK_SOLVER_SOLVER_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace clcheck {

/// A bit-vector expression. Conditions are those of width 1. It is valid for as
/// long as the Solver that made it.
struct Term {
  void *Node = nullptr;
  unsigned Width = 0;

  explicit operator bool() const { return Node; }
  bool operator==(const Term &) const = default;
};

/// Builds terms and decides conditions. This is the only code that sees Z3.
class Solver {
public:
  enum class Op : uint8_t {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    // These yield a condition.
    Equal,
    ULess,
    ULessEqual,
    SLess,
    SLessEqual,
  };
  enum class Answer : uint8_t { Never, Possibly, GaveUp };

  /// Loads Z3.
  static llvm::Expected<std::unique_ptr<Solver>> start();

  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  /// Where Z3 is sought first.
  static const char *libraryPath();
  ~Solver();

  Term number(const llvm::APInt &Value);
  Term number(uint64_t Value, unsigned Width = 64) {
    return number(llvm::APInt(Width, Value));
  }
  /// An unknown function of Arguments. Equal names are the same function.
  Term unknown(const llvm::Twine &Name, unsigned Width,
               llvm::ArrayRef<Term> Arguments = {});

  Term apply(Op Operation, Term Left, Term Right);
  Term choose(Term Condition, Term IfTrue, Term IfFalse);
  Term negate(Term Condition) {
    return apply(Op::Xor, Condition, number(1, 1));
  }
  Term all(llvm::ArrayRef<Term> Conditions);
  Term any(llvm::ArrayRef<Term> Conditions);
  Term implies(Term If, Term Then) { return any({negate(If), Then}); }
  Term equal(Term Left, Term Right) { return apply(Op::Equal, Left, Right); }
  /// Truncates, or extends with zeros or the sign.
  Term resize(Term Value, unsigned Width, bool IsSigned = false);
  Term slice(Term Value, unsigned LowBit, unsigned Width);
  Term join(Term High, Term Low);
  Term substitute(Term In, Term From, Term To);

  /// Whether Condition can hold. The work that it may take is counted in steps,
  /// so the answer does not depend on the machine's speed.
  Answer canHold(Term Condition);

private:
  struct Engine;
  explicit Solver(std::unique_ptr<Engine> Z3);

  std::unique_ptr<Engine> Z3;
};

} // namespace clcheck

#endif
