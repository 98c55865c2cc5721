#ifndef CLCHECK_OUTPUT_TEXT_H
#define CLCHECK_OUTPUT_TEXT_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// Clang-style diagnostics and a closing summary, in colour if OS has it
/// enabled.
/// The report's last line.
std::string summaryOf(const Report &Outcome);

/// For --verbose: each program's settings, and where they come from.
void printOrigins(const Report &Outcome, llvm::raw_ostream &OS);

void printText(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
