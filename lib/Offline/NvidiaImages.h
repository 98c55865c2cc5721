#ifndef CLCHECK_OFFLINE_NVIDIAIMAGES_H
#define CLCHECK_OFFLINE_NVIDIAIMAGES_H

// NVIDIA's driver passes an image or sampler as an opaque parameter, which an
// instruction must name. It is no value that a register could hold.

#include "llvm/IR/Module.h"

namespace clcheck {

/// Clang makes a constant sampler with a call of this.
inline constexpr llvm::StringLiteral SamplerInitializer =
    "__translate_sampler_initializer";

/// Has each helper that uses an image inlined into its kernel.
void inlineImageUses(llvm::Module &Code);

/// Follows that inlining. Declares the parameters and constant samplers, and
/// writes their names into the instructions.
void nameImages(llvm::Module &Code);

/// LLVM's back end declares a pointer to each, as it sees no use of their
/// names.
std::string withOpaqueParameters(llvm::StringRef Ptx);

} // namespace clcheck

#endif
