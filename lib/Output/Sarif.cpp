#include "Output/Sarif.h"
#include "Core/Rule.h"
#include "Output/Explain.h"
#include "Output/Json.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral RootId = "SRCROOT";

/// Braces would be placeholders, and "[text](1)" a link.
static json::Value messageOf(StringRef Text) {
  std::string Escaped;
  for (auto [Index, Next] : enumerate(Text)) {
    if (Next == '{' || Next == '}')
      Escaped += Next;
    else if (Text.substr(Index).starts_with("]("))
      Escaped += '\\';
    Escaped += Next;
  }
  return json::Object{{"text", jsonText(Escaped)}};
}

static json::Value artifactOf(StringRef File) {
  std::string Shown = displayPath(File);
  json::Object Artifact{{"uri", uriOf(Shown)}};
  if (!StringRef(Shown).starts_with("/"))
    Artifact["uriBaseId"] = RootId;
  return Artifact;
}

static json::Object locationOf(const Location &At, SourceFiles &Files) {
  json::Object Physical{{"artifactLocation", artifactOf(At.File)}};
  if (At.Line) {
    const SourceText &Text = Files[At.File];
    json::Object Region{
        {"startLine", At.Line},
        {"startColumn",
         Text.unitsBefore(At.Line, At.SpanEnd ? At.SpanBegin : At.Column) + 1}};
    if (At.SpanEnd)
      Region["endColumn"] = Text.unitsBefore(At.Line, At.SpanEnd) + 1;
    Physical["region"] = std::move(Region);
  }
  return json::Object{{"physicalLocation", std::move(Physical)}};
}

static json::Value fixOf(const Fix &Offered, SourceFiles &Files) {
  MapVector<StringRef, json::Array> ByFile;
  for (const Edit &Next : Offered.Edits) {
    const SourceText &Text = Files[Next.File];
    auto [FirstLine, FirstColumn] = Text.placeOf(Next.Offset);
    auto [LastLine, LastColumn] = Text.placeOf(Next.Offset + Next.Length);
    ByFile[Next.File].push_back(json::Object{
        {"deletedRegion",
         json::Object{
             {"startLine", FirstLine},
             {"startColumn", Text.unitsBefore(FirstLine, FirstColumn) + 1},
             {"endLine", LastLine},
             {"endColumn", Text.unitsBefore(LastLine, LastColumn) + 1}}},
        {"insertedContent", json::Object{{"text", jsonText(Next.Text)}}}});
  }
  json::Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(json::Object{{"artifactLocation", artifactOf(File)},
                                   {"replacements", std::move(Replacements)}});
  return json::Object{{"description", messageOf(Offered.Title)},
                      {"artifactChanges", std::move(Changes)}};
}

static json::Value resultOf(const Finding &Found, SourceFiles &Files) {
  json::Array Related;
  for (const Note &Added : Found.Notes) {
    json::Object Place = locationOf(Added.At, Files);
    Place["id"] = Related.size();
    Place["message"] = messageOf(Added.Message);
    Related.push_back(std::move(Place));
  }
  json::Array Fixes;
  for (const Fix &Offered : Found.Fixes)
    Fixes.push_back(fixOf(Offered, Files));
  const RuleInfo *Info = find_if(allRules(), [&](const RuleInfo &Next) {
    return Next.Name == Found.Rule;
  });
  return json::Object{{"ruleId", Found.Rule},
                      {"ruleIndex", Info - allRules().begin()},
                      {"level", nameOf(Found.Level)},
                      {"message", messageOf(Found.Message)},
                      {"locations", json::Array{locationOf(Found.At, Files)}},
                      {"relatedLocations", std::move(Related)},
                      {"fixes", std::move(Fixes)}};
}

static json::Value driverOf(StringRef Version) {
  json::Array Rules;
  for (const RuleInfo &Info : allRules())
    Rules.push_back(json::Object{
        {"id", Info.Name},
        {"shortDescription", messageOf(Info.Summary)},
        {"help", json::Object{{"text", pageOf(Info.Name)},
                              {"markdown", pageOf(Info.Name)}}},
        {"properties",
         json::Object{{"tags", json::Array{nameOf(Info.Group)}}}}});
  return json::Object{
      {"name", "clcheck"}, {"version", Version}, {"rules", std::move(Rules)}};
}

void printSarif(const Report &Outcome, StringRef Version, raw_ostream &OS) {
  SourceFiles Files(Outcome.Sources);
  json::Array Results;
  for (const Finding &Found : Outcome.Findings)
    Results.push_back(resultOf(Found, Files));
  json::Array Troubles;
  for (const std::string &Trouble : Outcome.Troubles)
    Troubles.push_back(
        json::Object{{"level", "error"}, {"message", messageOf(Trouble)}});
  std::string Root = uriOf(StringRef(normalPath(".")).rtrim('/').str() + "/");
  json::Object Run{{"tool", json::Object{{"driver", driverOf(Version)}}},
                   {"invocations",
                    json::Array{json::Object{
                        {"executionSuccessful", Outcome.Troubles.empty()},
                        {"toolExecutionNotifications", std::move(Troubles)}}}},
                   {"originalUriBaseIds",
                    json::Object{{RootId, json::Object{{"uri", Root}}}}},
                   {"columnKind", "utf16CodeUnits"},
                   {"results", std::move(Results)}};
  OS << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                      "errata01/os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{std::move(Run)}}}));
}

} // namespace clcheck
