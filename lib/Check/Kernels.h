#ifndef CLCHECK_CHECK_KERNELS_H
#define CLCHECK_CHECK_KERNELS_H

#include "Analysis/Kernel/KernelFacts.h"
#include "Analysis/Source/SourceFacts.h"

namespace clcheck {

/// Flattens each of Kernels in turn, and hands its facts to Visit.
void forEachKernel(
    SourceFacts &Source, LoweredProgram &Lowered,
    llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
    llvm::function_ref<void(const clang::FunctionDecl &, KernelFacts &)> Visit);

} // namespace clcheck

#endif
