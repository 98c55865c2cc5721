#ifndef CLCHECK_OUTPUT_REPRODUCERS_H
#define CLCHECK_OUTPUT_REPRODUCERS_H

#include "Core/Finding.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// Writes a .sim file and a source into Folder for each finding that has a
/// reproducer, and adds a note that says how to run it, or why there is none.
llvm::Error writeReproducers(std::vector<Finding> &Findings,
                             llvm::StringRef Folder);

} // namespace clcheck

#endif
