#ifndef CLCHECK_OUTPUT_JSON_H
#define CLCHECK_OUTPUT_JSON_H

#include "Core/Report.h"
#include "llvm/Support/JSON.h"

namespace clcheck {

/// The format is in docs/output.md. Fields may be added, never changed.
void printJson(const Report &Outcome, llvm::raw_ostream &OS);

/// Bytes that are not UTF-8 are replaced.
llvm::json::Value jsonText(llvm::StringRef Text);
llvm::json::Value jsonTexts(llvm::ArrayRef<std::string> Texts);

} // namespace clcheck

#endif
