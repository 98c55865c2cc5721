#ifndef CLCHECK_SOLVER_SMTSCRIPT_H
#define CLCHECK_SOLVER_SMTSCRIPT_H

#include "Solver/Algebra.h"

namespace clcheck {

enum class Theory : uint8_t {
  /// Products and operations on bits are unknowns, with lemmas about them. A
  /// formula may be satisfiable here and not in truth.
  Linear,
  /// Products are exact. It is for small formulas, as Z3 often gives up.
  Nonlinear,
  /// All is exact, in vectors of bits as wide as the atoms' ranges need.
  Bits,
};

struct SmtScript {
  /// In SMT-LIB.
  std::string Text;
  /// It holds nothing that the linear theory leaves open.
  bool IsLinear = true;
  /// About how many gates its products take in the theory of bits.
  uint64_t Gates = 0;
};

/// Asserts the formula, and what its atoms mean.
SmtScript scriptOf(Algebra &Terms, Formula Asserted, Theory In);

} // namespace clcheck

#endif
