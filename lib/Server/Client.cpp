#include "Server/Client.h"
#include "Server/Messages.h"

using namespace llvm;

namespace clcheck {

Client::Client(const json::Object &Capabilities) {
  const json::Object &Text = fieldOf(Capabilities, "textDocument");
  auto Has = [](const json::Object &Fields, StringRef Name) {
    return Fields.getBoolean(Name).value_or(false);
  };
  const json::Array *Formats = fieldOf(Text, "hover").getArray("contentFormat");
  ShowsMarkdown = Formats && is_contained(*Formats, json::Value("markdown"));
  ShowsRelatedInformation =
      Has(fieldOf(Text, "publishDiagnostics"), "relatedInformation");
  const json::Object &Symbols = fieldOf(Text, "documentSymbol");
  NestsSymbols = Has(Symbols, "hierarchicalDocumentSymbolSupport");
  TakesAnySymbolKind = fieldOf(Symbols, "symbolKind").getArray("valueSet");
  TakesAnyCompletionKind =
      fieldOf(fieldOf(Text, "completion"), "completionItemKind")
          .getArray("valueSet");
  TakesLabelOffsets = Has(
      fieldOf(fieldOf(fieldOf(Text, "signatureHelp"), "signatureInformation"),
              "parameterInformation"),
      "labelOffsetSupport");
  const json::Object &Actions = fieldOf(Text, "codeAction");
  TakesActionLiterals = Actions.getObject("codeActionLiteralSupport");
  TakesPreferredActions = Has(Actions, "isPreferredSupport");
}

lsp::SymbolKind Client::known(lsp::SymbolKind Kind,
                              lsp::SymbolKind Fallback) const {
  return TakesAnySymbolKind || Kind <= lsp::SymbolKind::Array ? Kind : Fallback;
}

lsp::CompletionItemKind Client::known(lsp::CompletionItemKind Kind,
                                      lsp::CompletionItemKind Fallback) const {
  return TakesAnyCompletionKind || Kind <= lsp::CompletionItemKind::Reference
             ? Kind
             : Fallback;
}

} // namespace clcheck
