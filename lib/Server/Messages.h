#ifndef CLCHECK_SERVER_MESSAGES_H
#define CLCHECK_SERVER_MESSAGES_H

// The parts of the protocol's messages that need no state of the server's.

#include "Server/Client.h"
#include "Support/SourceFiles.h"
#include "llvm/Support/JSON.h"

namespace clcheck {

/// Its one argument is the edit.
inline constexpr llvm::StringLiteral ApplyEditCommand = "clcheck.applyEdit";

llvm::json::Value capabilities(const Client &Editor);

/// Empty if it is missing, or no object.
const llvm::json::Object &fieldOf(const llvm::json::Object &Fields,
                                  llvm::StringRef Name);

std::string uriIn(const llvm::json::Object &Parameters);

std::string textAfter(const llvm::json::Array &Changes, SourceText Text);

/// Those that a request asks for. Quick fixes go by lines, since editors differ
/// in the range that they send.
llvm::json::Array actionsIn(const llvm::json::Array &Actions,
                            const llvm::json::Object &Parameters,
                            const Client &Editor);

} // namespace clcheck

#endif
