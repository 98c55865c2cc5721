#ifndef CLCHECK_OUTPUT_SARIF_H
#define CLCHECK_OUTPUT_SARIF_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// SARIF 2.1.0. Version is clcheck's own.
void printSarif(const Report &Outcome, llvm::StringRef Version,
                llvm::raw_ostream &OS);

} // namespace clcheck

#endif
