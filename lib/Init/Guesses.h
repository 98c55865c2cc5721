#ifndef CLCHECK_INIT_GUESSES_H
#define CLCHECK_INIT_GUESSES_H

#include "Frontend/MissingNames.h"
#include "Init/Setup.h"
#include "Project/ProjectIndex.h"

namespace clcheck {

/// The value that the host passes to File, or else one that suits the name's
/// uses. Empty where any would change what the kernel does beyond recognition,
/// as for most functions of several arguments.
/// Position sets it apart from the other macros, where values must differ.
std::optional<MacroChoice> valueFor(const MissingName &Missing, size_t Position,
                                    const ProjectIndex &Project,
                                    llvm::StringRef File);

} // namespace clcheck

#endif
