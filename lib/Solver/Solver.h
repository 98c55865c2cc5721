#ifndef CLCHECK_SOLVER_SOLVER_H
#define CLCHECK_SOLVER_SOLVER_H

#include "Solver/Budget.h"
#include "Solver/SmtScript.h"

namespace clcheck {

/// Decides scripts. This is the only code that sees Z3, which is loaded for the
/// first question and stays for the life of the process.
struct Solver {
  enum class Answer : uint8_t { Never, Possibly, GaveUp, Unavailable };

  /// Where Z3 is sought first.
  static std::string libraryPath();

  /// Whether the script's assertions can hold. One question takes no more than
  /// a share of the budget.
  static Answer canHold(const SmtScript &Asked, Theory In, Budget &Work);
};

} // namespace clcheck

#endif
