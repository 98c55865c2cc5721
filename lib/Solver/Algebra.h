#ifndef CLCHECK_SOLVER_ALGEBRA_H
#define CLCHECK_SOLVER_ALGEBRA_H

// Proofs reason about unbounded integers. A value is a polynomial over atoms,
// and whatever is no sum or product is an atom with operands.

#include "Solver/Polynomial.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include <functional>
#include <map>
#include <optional>

namespace clcheck {

/// Equal formulas are one node, so they compare as pointers.
using Formula = const struct FormulaNode *;

struct FormulaNode {
  enum class Kind : uint8_t { AtLeastZero, Zero, NonZero, All, Any };

  Kind Is;
  /// What the first three kinds test.
  Polynomial Of;
  std::vector<Formula> Parts;
  unsigned Id = 0;
  bool IsParametric = false;

  bool isLiteral() const { return Is < Kind::All; }
  bool isTrue() const { return Is == Kind::All && Parts.empty(); }
  bool isFalse() const { return Is == Kind::Any && Parts.empty(); }
};

/// The parts of a conjunction, or else the formula itself.
llvm::SmallVector<Formula> conjunctsOf(Formula Whole);

struct Atom {
  enum class Kind : uint8_t {
    /// A function of the operands. Equal names are the same function, so
    /// only a parameter may have a name that a user could choose.
    Unknown,
    /// Rounded towards zero. Nothing is known unless the divisor is positive.
    Quotient,
    /// The value in Range that differs from the operand by a multiple of the
    /// size of Range.
    Wrap,
    Minimum,
    Maximum,
    /// The first operand if If holds, else the second.
    Choice,
    /// Two to the operand, which is first clamped to MostExponent and to zero.
    Power,
    // Of operands that are not negative. Nothing is known of others.
    And,
    Or,
    Xor,
  };
  static constexpr unsigned MostExponent = 64;

  Kind Is = Kind::Unknown;
  std::string Name;
  IntegerRange Range;
  std::vector<Polynomial> Operands;
  Formula If = nullptr;
  /// Of an unknown, such as the group's size less one for a local id. They
  /// count only where they leave it a value within Range.
  std::optional<Polynomial> Least, Most;
  /// A parameter is something that the user can state a condition on.
  bool IsParameter = false;
  /// For the maker of an unknown to sort its own by.
  uint8_t Tag = 0;
  /// An atom outranks its operands, and any other atom outranks a parameter.
  uint64_t Rank = 0;
  RoughRange Rough;
};

/// If all of If are at least zero, so is Then.
struct Lemma {
  llvm::SmallVector<Polynomial, 2> If;
  Polynomial Then;
};

/// Inequalities between an atom and its operands that follow from its kind.
llvm::SmallVector<Lemma, 2> lemmasOf(const Atom &Subject);

/// Gathers the atoms that something depends on, at any depth, operands first.
class AtomCollector {
public:
  AtomCollector &add(const Polynomial &Sum);
  AtomCollector &add(Formula Condition);

  llvm::ArrayRef<const Atom *> atoms() const { return Atoms.getArrayRef(); }
  bool contains(const Atom *Wanted) const { return Atoms.contains(Wanted); }

private:
  llvm::SetVector<const Atom *> Atoms;
  llvm::DenseSet<Formula> Seen;
};

/// Makes, simplifies and owns atoms and formulas.
class Algebra {
public:
  Algebra() = default;
  Algebra(const Algebra &) = delete;
  Algebra &operator=(const Algebra &) = delete;

  /// The first call with a name, operands and bounds settles the other fields.
  /// A parameter that is Late outranks those that are not.
  Polynomial unknown(Atom Described, bool IsLate = false);
  Polynomial quotient(const Polynomial &Dividend, const Polynomial &Divisor);
  Polynomial wrap(const Polynomial &Sum, const IntegerRange &Into);
  Polynomial minimum(const Polynomial &Left, const Polynomial &Right);
  Polynomial maximum(const Polynomial &Left, const Polynomial &Right);
  Polynomial choose(Formula If, const Polynomial &Then, const Polynomial &Else);
  Polynomial power(const Polynomial &Exponent);
  Polynomial bitwise(Atom::Kind Is, const Polynomial &Left,
                     const Polynomial &Right);
  /// The bits of Sum, in two's complement, that are set in Mask.
  Polynomial mask(const Polynomial &Sum, uint64_t Mask);

  Formula truth(bool Holds) { return Holds ? all({}) : any({}); }
  Formula atLeast(const Polynomial &Left, const Polynomial &Right);
  Formula equal(const Polynomial &Left, const Polynomial &Right);
  Formula unequal(const Polynomial &Left, const Polynomial &Right) {
    return negate(equal(Left, Right));
  }
  Formula all(llvm::ArrayRef<Formula> Parts);
  Formula any(llvm::ArrayRef<Formula> Parts);
  Formula negate(Formula Condition);
  Formula implies(Formula If, Formula Then) { return any({negate(If), Then}); }

private:
  Polynomial intern(Atom Described, bool IsLate = false);
  Formula intern(FormulaNode Described);
  Formula combine(FormulaNode::Kind Is, llvm::ArrayRef<Formula> Parts);
  Polynomial extremum(Atom::Kind Is, const Polynomial &Left,
                      const Polynomial &Right);

  std::map<std::tuple<Atom::Kind, std::string, std::vector<Polynomial>,
                      std::optional<Polynomial>, std::optional<Polynomial>>,
           Atom>
      Atoms;
  std::map<std::tuple<FormulaNode::Kind, Polynomial, std::vector<unsigned>>,
           FormulaNode>
      Formulas;
  llvm::DenseMap<Formula, Formula> Negations;
};

/// Replaces unknowns, at any depth, and simplifies what is built on them.
class Substitution {
public:
  /// Is given an unknown, and a copy in which the operands and bounds are
  /// already replaced. Returns what stands for it.
  using Rule = std::function<Polynomial(const Atom &Original, Atom Copy)>;

  Substitution(Algebra &Terms, Rule Replace)
      : Terms(Terms), Replace(std::move(Replace)) {}
  Substitution(Algebra &Terms, const Atom &From, const Polynomial &To);

  Polynomial operator()(const Polynomial &Sum);
  Formula operator()(Formula Condition);

private:
  Polynomial imageOf(const Atom &Original);

  Algebra &Terms;
  Rule Replace;
  llvm::DenseMap<const Atom *, Polynomial> Images;
  llvm::DenseMap<Formula, Formula> FormulaImages;
};

} // namespace clcheck

#endif
