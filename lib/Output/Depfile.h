#ifndef CLCHECK_OUTPUT_DEPFILE_H
#define CLCHECK_OUTPUT_DEPFILE_H

#include "Core/Report.h"

namespace clcheck {

/// Writes the run's inputs as a rule for Make or Ninja. Its target is Path
/// without the extension.
llvm::Error writeDepfile(const Report &Outcome, llvm::StringRef Path);

} // namespace clcheck

#endif
