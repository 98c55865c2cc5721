#ifndef CLCHECK_OUTPUT_JSON_H
#define CLCHECK_OUTPUT_JSON_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// The format is in docs/output.md. Fields may be added, never changed.
void printJson(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
