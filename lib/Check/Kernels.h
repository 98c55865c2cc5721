#ifndef CLCHECK_CHECK_KERNELS_H
#define CLCHECK_CHECK_KERNELS_H

#include "Analysis/Kernel/KernelFacts.h"
#include "Analysis/Source/SourceFacts.h"

namespace clcheck {

/// Flattens each of Kernels in turn, and hands its facts to Visit: once, or
/// once for each launch that was recorded. Returns notices on the launches left
/// out.
std::vector<std::string> forEachKernel(
    SourceFacts &Source, LoweredProgram &Lowered,
    llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
    llvm::function_ref<void(const clang::FunctionDecl &, KernelFacts &)> Visit);

} // namespace clcheck

#endif
