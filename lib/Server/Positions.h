#ifndef CLCHECK_SERVER_POSITIONS_H
#define CLCHECK_SERVER_POSITIONS_H

// The protocol counts lines from 0, and columns in UTF-16 code units.

#include "Core/Finding.h"
#include "Support/SourceFiles.h"
#include "llvm/Support/LSP/Protocol.h"

namespace clcheck {

/// A normal path. A document that is no file, such as "untitled:1", gets a name
/// in the working directory.
std::string pathOfUri(llvm::StringRef Uri);

llvm::lsp::Range rangeOf(const SourceText &Text, size_t Begin, size_t End);

/// Its span, or else the word at its column.
llvm::lsp::Range rangeOf(const SourceText &Text, const Location &At);

/// Empty if Position is not one.
std::optional<size_t> offsetOf(const SourceText &Text,
                               const llvm::json::Value *Position);

bool isWordCharacter(char Next);

} // namespace clcheck

#endif
