#include "Server/Messages.h"
#include "Server/Positions.h"
#include "Server/Queries.h"

using namespace llvm;

namespace clcheck {

json::Value capabilities(const Client &Editor) {
  constexpr int WholeText = static_cast<int>(lsp::TextDocumentSyncKind::Full);
  json::Object Offered{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", json::Object{{"openClose", true},
                                        {"change", WholeText},
                                        {"save", true}}},
      {"codeActionProvider", true},
      {"completionProvider",
       json::Object{{"triggerCharacters", json::Array{".", ">"}}}},
      {"signatureHelpProvider",
       json::Object{{"triggerCharacters", json::Array{"(", ","}}}},
      {"hoverProvider", true},
      {"definitionProvider", true},
      {"documentSymbolProvider", true}};
  if (Editor.TakesActionLiterals)
    Offered["codeActionProvider"] = json::Object{
        {"codeActionKinds",
         json::Array{"quickfix", ContractActionKind, "source.fixAll.clcheck"}}};
  else
    Offered["executeCommandProvider"] =
        json::Object{{"commands", json::Array{ApplyEditCommand}}};
  return Offered;
}

const json::Object &fieldOf(const json::Object &Fields, StringRef Name) {
  static const json::Object Empty;
  const json::Object *Field = Fields.getObject(Name);
  return Field ? *Field : Empty;
}

std::string uriIn(const json::Object &Parameters) {
  return fieldOf(Parameters, "textDocument")
      .getString("uri")
      .value_or("")
      .str();
}

std::string textAfter(const json::Array &Changes, SourceText Text) {
  for (const json::Value &Next : Changes) {
    const json::Object *Change = Next.getAsObject();
    if (!Change || !Change->getString("text"))
      continue;
    // The server asks for whole texts, but a range is plain enough.
    const json::Object &Range = fieldOf(*Change, "range");
    size_t Begin = offsetOf(Text, Range.get("start")).value_or(0);
    size_t End = offsetOf(Text, Range.get("end")).value_or(Text.text().size());
    Text =
        SourceText((Text.text().take_front(Begin) + *Change->getString("text") +
                    Text.text().substr(std::max(Begin, End)))
                       .str());
  }
  return Text.text().str();
}

static json::Value asUnderstood(json::Object Action, const Client &Editor) {
  if (!Editor.TakesActionLiterals)
    return json::Object{{"title", std::move(Action["title"])},
                        {"command", ApplyEditCommand},
                        {"arguments", json::Array{std::move(Action["edit"])}}};
  if (!Editor.TakesPreferredActions)
    Action.erase("isPreferred");
  return Action;
}

json::Array actionsIn(const json::Array &Actions,
                      const json::Object &Parameters, const Client &Editor) {
  auto LineOf = [](const json::Object &Holder, StringRef Edge) {
    return fieldOf(fieldOf(Holder, "range"), Edge)
        .getInteger("line")
        .value_or(0);
  };
  const json::Array *Kinds = fieldOf(Parameters, "context").getArray("only");
  json::Array Chosen;
  for (const json::Value &Next : Actions) {
    const json::Object &Action = *Next.getAsObject();
    if (const json::Array *Mended = Action.getArray("diagnostics")) {
      int64_t Line = LineOf(*Mended->front().getAsObject(), "start");
      if (Line < LineOf(Parameters, "start") ||
          Line > LineOf(Parameters, "end"))
        continue;
    }
    if (!Kinds || any_of(*Kinds, [&](const json::Value &Kind) {
          return Action.getString("kind")->starts_with(
              Kind.getAsString().value_or(""));
        }))
      Chosen.push_back(asUnderstood(Action, Editor));
  }
  return Chosen;
}

} // namespace clcheck
