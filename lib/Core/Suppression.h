#ifndef CLCHECK_CORE_SUPPRESSION_H
#define CLCHECK_CORE_SUPPRESSION_H

#include "Core/Finding.h"

namespace clcheck {

/// A NOLINT comment.
struct Suppression {
  Location At;
  /// First is 0 for a NOLINTBEGIN or NOLINTEND that has no partner.
  LineRange Covers;
  /// Rules, groups and patterns with '*'.
  std::vector<std::string> Names;

  auto fields() { return std::tie(At, Covers, Names); }
};

} // namespace clcheck

#endif
