#ifndef CLCHECK_SESSION_SUPPRESSIONS_H
#define CLCHECK_SESSION_SUPPRESSIONS_H

#include "Session/CheckedProgram.h"
#include <map>

namespace clcheck {

/// Applies NOLINT comments, and remembers over all programs which are needed.
class Suppressions {
public:
  /// The program's findings, less the warnings that its comments cover. Errors
  /// stay: a program that does not compile has not been checked.
  std::vector<Finding> filter(const CheckedProgram &Checked);

  /// The comments that have no partner, and those that hid nothing in any
  /// program that asks for them.
  std::vector<Finding> complaints() const;

private:
  struct Usage {
    Suppression Comment;
    /// For each of its names: it hid something, or may in another run.
    std::vector<bool> IsNeeded;
    bool IsWatched = false;
  };

  std::map<std::tuple<std::string, unsigned, unsigned>, Usage> Seen;
};

} // namespace clcheck

#endif
