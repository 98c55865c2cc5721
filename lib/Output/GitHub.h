#ifndef CLCHECK_OUTPUT_GITHUB_H
#define CLCHECK_OUTPUT_GITHUB_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// Workflow commands, which GitHub Actions turns into annotations.
void printGitHub(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
