#ifndef CLCHECK_SERVER_DIAGNOSTICS_H
#define CLCHECK_SERVER_DIAGNOSTICS_H

#include "Core/Report.h"
#include "Server/Client.h"
#include "llvm/Support/JSON.h"

namespace clcheck {

/// A report as one document shows it.
struct DocumentReport {
  llvm::json::Array Diagnostics;
  /// Quick fixes, each with its diagnostic, and at most one to fix all.
  llvm::json::Array Actions;
};

/// Uris holds the client's own spelling for open files, by real path.
DocumentReport reportFor(const std::string &File, const Report &Outcome,
                         const TextByFile &Uris, const Client &Editor);

/// An error on the first line, for what keeps a document from being checked.
llvm::json::Value troubleDiagnostic(llvm::StringRef Trouble);

std::string uriFor(llvm::StringRef File, const TextByFile &Uris);

} // namespace clcheck

#endif
