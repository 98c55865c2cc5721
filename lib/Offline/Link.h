#ifndef CLCHECK_OFFLINE_LINK_H
#define CLCHECK_OFFLINE_LINK_H

#include "Offline/Machine.h"

namespace clcheck {

/// Adds the built-ins, hides all but the kernels, and drops what no kernel
/// uses.
llvm::Error linkProgram(llvm::Module &Code, const Machine &Target);

/// Hides all but the kernels, and drops what no kernel uses.
void keepKernels(llvm::Module &Code);

} // namespace clcheck

#endif
