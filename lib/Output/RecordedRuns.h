#ifndef CLCHECK_OUTPUT_RECORDEDRUNS_H
#define CLCHECK_OUTPUT_RECORDEDRUNS_H

#include "Core/Report.h"
#include "llvm/Support/JSON.h"

namespace clcheck {

/// Failed calls, times and the exit status of each application that was
/// recorded.
void printRuns(const Report &Outcome, llvm::raw_ostream &OS);

llvm::json::Value describeRun(const RecordedRun &Run);

} // namespace clcheck

#endif
