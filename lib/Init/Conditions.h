#ifndef CLCHECK_INIT_CONDITIONS_H
#define CLCHECK_INIT_CONDITIONS_H

#include "Frontend/Scan/Outline.h"

namespace clcheck {

/// What a host can do about one macro.
struct Assignment {
  std::string Name;
  /// Empty to leave it undefined.
  std::optional<std::string> Value;
  /// The condition asks only whether it is defined.
  bool IsSwitch = false;
};
/// Later ones replace earlier ones.
using Way = std::vector<Assignment>;

/// Sets of macros under which the preprocessor may take a branch, the likeliest
/// first. They solve comparisons with constants and tests for a definition, and
/// pass over whatever else a condition holds, so each needs a trial.
std::vector<Way> waysInto(const Outline &File, size_t Branch);
/// The same for another branch of the same #if, or none.
std::vector<Way> waysAround(const Outline &File, size_t Branch);

} // namespace clcheck

#endif
