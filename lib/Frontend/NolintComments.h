#ifndef CLCHECK_FRONTEND_NOLINTCOMMENTS_H
#define CLCHECK_FRONTEND_NOLINTCOMMENTS_H

#include "Core/Report.h"

namespace clcheck {

class ParsedProgram;

/// Reads NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND as clang-tidy does,
/// from the comments that the preprocessor did not skip.
std::vector<Suppression> readSuppressions(const ParsedProgram &Parsed);

} // namespace clcheck

#endif
