#ifndef CLCHECK_OUTPUT_EXPLAIN_H
#define CLCHECK_OUTPUT_EXPLAIN_H

#include "llvm/Support/Error.h"

namespace clcheck {

/// In Markdown; empty if there is no such rule.
llvm::StringRef pageOf(llvm::StringRef Rule);

/// Prints a rule's page, or what an OpenCL status means.
llvm::Error explain(llvm::StringRef Topic, llvm::raw_ostream &OS);

void listRules(llvm::raw_ostream &OS);

} // namespace clcheck

#endif
