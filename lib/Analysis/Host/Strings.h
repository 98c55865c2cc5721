#ifndef CLCHECK_ANALYSIS_HOST_STRINGS_H
#define CLCHECK_ANALYSIS_HOST_STRINGS_H

#include "Analysis/Host/HostFacts.h"
#include "Core/TextMap.h"

namespace clcheck {

/// The text of a string, or of a list of them, if it is made of literals alone.
std::optional<MappedText> textOf(const clang::Expr *Value,
                                 const HostFunction *In, const HostFacts &Host);

/// The programs whose source is all in literals, once for each set of options.
/// A helper that is handed the source counts once for each of its calls.
std::vector<EmbeddedProgram> embeddedPrograms(const HostFacts &Host);

/// The calls that create a program from source, of which none is among those.
std::vector<const ApiCall *> unresolvedSources(const HostFacts &Host);

} // namespace clcheck

#endif
