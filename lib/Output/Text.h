#ifndef CLCHECK_OUTPUT_TEXT_H
#define CLCHECK_OUTPUT_TEXT_H

#include "Core/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

/// For --verbose: each program's settings, and where they come from.
void printOrigins(const Report &Outcome, llvm::raw_ostream &OS);

/// Clang-style diagnostics and a closing summary, in colour if OS has it
/// enabled.
void printText(const Report &Outcome, bool ShowsAll, llvm::raw_ostream &OS);

/// What --why and --contracts add to the text report, to go beside another
/// format.
void printReasons(const Report &Outcome, llvm::raw_ostream &OS);
void printContracts(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
