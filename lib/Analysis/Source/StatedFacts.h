#ifndef CLCHECK_ANALYSIS_SOURCE_STATEDFACTS_H
#define CLCHECK_ANALYSIS_SOURCE_STATEDFACTS_H

#include "Core/LaunchFacts.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clcheck {

class ParsedProgram;

/// Joins what the flags, reqd_work_group_size and the lines of its "clcheck:"
/// comments say about Kernel. The result names only parameters that it has.
llvm::Expected<LaunchFacts>
statedFacts(const clang::FunctionDecl &Kernel, LaunchFacts Facts,
            llvm::ArrayRef<llvm::StringRef> Comments,
            const ParsedProgram &Parsed);

} // namespace clcheck

#endif
