#ifndef CLCHECK_FRONTEND_ADVICE_H
#define CLCHECK_FRONTEND_ADVICE_H

#include "Frontend/Diagnostics.h"

namespace clcheck {

/// What to write instead, for a common mistake that Clang words obscurely; else
/// empty. Line is the source from the start of the diagnostic's line, and
/// Column counts from 0.
std::string adviceFor(const CompilerDiagnostic &Said,
                      const clang::Diagnostic &Info, llvm::StringRef Line,
                      size_t Column);

/// The same for a name that is not declared, such as one of CUDA's.
std::string adviceOnName(llvm::StringRef Name);

inline constexpr llvm::StringLiteral MissingContextAdvice =
    "if the host passes options or joins several files, give clcheck the same: "
    "with -D, -I and -include, in compile_commands.json, or in a "
    ".clcheck.yaml, "
    "which 'clcheck init' writes";

/// Whether the error may only mean that the host passes options or joins files.
bool suggestsMissingContext(const CompilerDiagnostic &Said);

/// Names the character that Text begins with if it only looks like one of C's.
/// Empty otherwise.
std::string adviceOnCharacter(llvm::StringRef Text);

} // namespace clcheck

#endif
