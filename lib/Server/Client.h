#ifndef CLCHECK_SERVER_CLIENT_H
#define CLCHECK_SERVER_CLIENT_H

#include "llvm/Support/LSP/Protocol.h"

namespace clcheck {

/// What the editor has said that it understands. The protocol's default is the
/// least.
struct Client {
  Client() = default;
  explicit Client(const llvm::json::Object &Capabilities);

  /// The kind itself, or else Fallback, which every client knows.
  llvm::lsp::SymbolKind known(llvm::lsp::SymbolKind Kind,
                              llvm::lsp::SymbolKind Fallback) const;
  llvm::lsp::CompletionItemKind
  known(llvm::lsp::CompletionItemKind Kind,
        llvm::lsp::CompletionItemKind Fallback) const;

  bool ShowsMarkdown = false;
  bool ShowsRelatedInformation = false;
  bool NestsSymbols = false;
  bool TakesLabelOffsets = false;
  /// Otherwise an action is a command, which has the server send the edit.
  bool TakesActionLiterals = false;
  bool TakesPreferredActions = false;
  /// It lists the kinds that it knows, and so copes with any other.
  bool TakesAnySymbolKind = false, TakesAnyCompletionKind = false;
};

} // namespace clcheck

#endif
