#ifndef CLCHECK_OUTPUT_SUMMARYLINE_H
#define CLCHECK_OUTPUT_SUMMARYLINE_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// A report's last line: what was found, in how much, what was left out, and
/// where it was built. Nothing if there is only trouble to tell.
void printSummaryLine(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
