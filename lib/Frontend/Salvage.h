#ifndef CLCHECK_FRONTEND_SALVAGE_H
#define CLCHECK_FRONTEND_SALVAGE_H

#include "Frontend/ParsedProgram.h"

namespace clcheck {

/// The program without the declarations that have errors, and without those
/// that then have some. What is left keeps its places. Null if that leaves no
/// kernel, or an error that no declaration holds, such as an #error.
///
/// Clang's own recovery will not do: it drops statements without a word.
std::unique_ptr<ParsedProgram> salvage(const ParsedProgram &Failed);

} // namespace clcheck

#endif
