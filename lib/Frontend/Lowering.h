#ifndef CLCHECK_FRONTEND_LOWERING_H
#define CLCHECK_FRONTEND_LOWERING_H

#include "Frontend/IR/LoweredProgram.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace clcheck {

class ParsedProgram;

using FunctionSet = llvm::SetVector<const clang::FunctionDecl *>;

/// The definitions of Kernels and of every function that they name, directly
/// or not. C++ has other ways to call, which this does not follow.
FunctionSet reachableFrom(llvm::ArrayRef<const clang::FunctionDecl *> Kernels);

/// Generates unoptimised IR for Kernels. Null if Clang cannot; it then says
/// why among the program's diagnostics.
std::unique_ptr<LoweredProgram>
lower(ParsedProgram &Parsed,
      llvm::ArrayRef<const clang::FunctionDecl *> Kernels);

Variable describe(const clang::VarDecl &Declared, const ParsedProgram &Parsed);

} // namespace clcheck

#endif
