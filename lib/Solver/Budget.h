#ifndef CLCHECK_SOLVER_BUDGET_H
#define CLCHECK_SOLVER_BUDGET_H

#include <cstdint>

namespace clcheck {

/// Work that may still be done. It is counted in steps, so that answers do not
/// depend on the machine's speed. A step is worth about a microsecond.
struct Budget {
  int64_t Left = 0;

  bool isSpent() const { return Left <= 0; }
  /// False if nothing is left after it.
  bool spend(int64_t Steps) { return (Left -= Steps) > 0; }
};

} // namespace clcheck

#endif
