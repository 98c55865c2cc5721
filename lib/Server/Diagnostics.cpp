#include "Server/Diagnostics.h"
#include "Server/Positions.h"
#include "Session/Fixes.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace clcheck {

static constexpr int ErrorSeverity =
    static_cast<int>(lsp::DiagnosticSeverity::Error);
static constexpr int WarningSeverity =
    static_cast<int>(lsp::DiagnosticSeverity::Warning);

std::string uriFor(StringRef File, const TextByFile &Uris) {
  auto Open = Uris.find(realPath(File));
  return Open == Uris.end() ? uriOf(File) : Open->second;
}

json::Value troubleDiagnostic(StringRef Trouble) {
  return json::Object{{"range", rangeOf(SourceText(""), 0, 0)},
                      {"severity", ErrorSeverity},
                      {"source", "clcheck"},
                      {"message", jsonText(Trouble)}};
}

namespace {

class Translator {
public:
  Translator(const std::string &File, const Report &Outcome,
             const TextByFile &Uris, const Client &Editor)
      : File(File), Files(Outcome.Sources), Uris(Uris), Editor(Editor) {}

  bool isHere(const Location &At) const {
    return realPath(At.File) == realPath(File);
  }

  bool hasLine(const Location &At) {
    return Files[At.File].line(At.Line).has_value();
  }

  json::Value diagnosticOf(const Finding &Found) {
    json::Array Related;
    auto Relate = [&](const Location &At, StringRef Message) {
      Related.push_back(json::Object{
          {"location", json::Object{{"uri", uriFor(At.File, Uris)},
                                    {"range", rangeOf(Files[At.File], At)}}},
          {"message", jsonText(Message)}});
    };
    std::string Message = Found.Message;
    if (!isHere(Found.At)) {
      Relate(Found.At, Message);
      Message = formatv("in {0}:{1}: {2}", displayPath(Found.At.File),
                        Found.At.Line, Message);
    }
    for (const Note &Added : Found.Notes) {
      if (Editor.ShowsRelatedInformation)
        Relate(Added.At, Added.Message);
      else
        Message += formatv("\n{0}:{1}: note: {2}", displayPath(Added.At.File),
                           Added.At.Line, Added.Message);
    }
    Location At = isHere(Found.At) ? Found.At : Location{File};
    json::Object Shown{{"range", rangeOf(Files[At.File], At)},
                       {"severity", Found.Level == Severity::Error
                                        ? ErrorSeverity
                                        : WarningSeverity},
                       {"code", Found.Rule},
                       {"source", "clcheck"},
                       {"message", jsonText(Message)}};
    if (Editor.ShowsRelatedInformation)
      Shown["relatedInformation"] = std::move(Related);
    return Shown;
  }

  json::Object actionOf(const Fix &Offered, StringRef Kind) {
    MapVector<StringRef, json::Array> ByFile;
    for (const Edit &Next : Offered.Edits)
      ByFile[Next.File].push_back(lsp::TextEdit{
          rangeOf(Files[Next.File], Next.Offset, Next.Offset + Next.Length),
          jsonText(Next.Text)});
    json::Object Changes;
    for (auto &[Changed, Edits] : ByFile)
      Changes[uriFor(Changed, Uris)] = std::move(Edits);
    return json::Object{
        {"title", jsonText(Offered.Title)},
        {"kind", Kind},
        {"edit", json::Object{{"changes", std::move(Changes)}}}};
  }

  Fix suppressionOf(const Finding &Found) {
    const SourceText &Text = Files[Found.At.File];
    StringRef Line = Text.line(Found.At.Line).value_or("");
    // A // comment would swallow the next line of a macro.
    bool Continues = Line.consume_back("\\");
    return {"suppress " + Found.Rule + " on this line",
            Safety::Suggested,
            {{Found.At.File, 0,
              static_cast<unsigned>(Line.end() - Text.text().begin()), 0,
              formatv(Continues ? "/* NOLINT({0}) */ " : " // NOLINT({0})",
                      Found.Rule)}}};
  }

private:
  const std::string &File;
  SourceFiles Files;
  const TextByFile &Uris;
  const Client &Editor;
};

} // namespace

DocumentReport reportFor(const std::string &File, const Report &Outcome,
                         const TextByFile &Uris, const Client &Editor) {
  Translator Words(File, Outcome, Uris, Editor);
  DocumentReport Result;
  for (const std::string &Trouble : Outcome.Troubles)
    Result.Diagnostics.push_back(troubleDiagnostic(Trouble));
  std::vector<Finding> Here;
  bool HasForeignError = false;
  for (const Finding &Found : Outcome.Findings) {
    if (!Words.isHere(Found.At)) {
      // It explains why this file's kernels are not checked.
      if (Found.Level == Severity::Error &&
          !std::exchange(HasForeignError, true))
        Result.Diagnostics.push_back(Words.diagnosticOf(Found));
      continue;
    }
    Here.push_back(Found);
    Result.Diagnostics.push_back(Words.diagnosticOf(Found));
    std::vector<Fix> Offers = Found.Fixes;
    if (Found.Level == Severity::Warning &&
        Found.Rule != UnusedSuppressionRule && Words.hasLine(Found.At))
      Offers.push_back(Words.suppressionOf(Found));
    for (const Fix &Offered : Offers) {
      json::Object Action = Words.actionOf(Offered, "quickfix");
      Action["diagnostics"] = json::Array{Result.Diagnostics.back()};
      Action["isPreferred"] = Offered.Is == Safety::Safe;
      Result.Actions.push_back(std::move(Action));
    }
  }
  Fix All{"apply all of clcheck's safe fixes"};
  for (const Fix &Chosen : compatibleFixes(Here))
    append_range(All.Edits, Chosen.Edits);
  if (!All.Edits.empty())
    Result.Actions.push_back(Words.actionOf(All, "source.fixAll.clcheck"));
  return Result;
}

} // namespace clcheck
