#ifndef CLCHECK_LINT_COMPILERFINDINGS_H
#define CLCHECK_LINT_COMPILERFINDINGS_H

#include "Frontend/MissingNames.h"

namespace clcheck {

/// What Clang said. If the program lacks definitions or a header, or stops at
/// an #error, one finding stands for that and for all that is said after it.
std::vector<Finding> compilerFindings(const ParsedProgram &Parsed,
                                      llvm::ArrayRef<MissingName> Missing);

} // namespace clcheck

#endif
