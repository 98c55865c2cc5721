#include "Output/Sarif.h"
#include "Core/Rule.h"
#include "Output/Explain.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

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

/// GitHub wants paths from the root of the repository.
static const std::string &sourceRoot() {
  static const std::string Root =
      repositoryRoot().empty() ? normalPath(".") : repositoryRoot();
  return Root;
}

static json::Value artifactOf(StringRef File) {
  std::string Shown = pathBelow(File, sourceRoot()).str();
  if (Shown.empty())
    Shown = pathBelow(realPath(File), realPath(sourceRoot()));
  if (Shown.empty())
    Shown = File;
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

/// The paragraph below the title of a rule's page.
static std::string descriptionOf(StringRef Rule) {
  SmallVector<StringRef> Words;
  SplitString(pageOf(Rule).split("\n\n").second.split("\n\n").first, Words);
  return join(Words, " ");
}

static json::Value driverOf(StringRef Version) {
  json::Array Rules;
  for (const RuleInfo &Info : allRules())
    Rules.push_back(json::Object{
        {"id", Info.Name},
        {"shortDescription", messageOf(Info.Summary)},
        {"fullDescription", messageOf(descriptionOf(Info.Name))},
        {"help", json::Object{{"text", pageOf(Info.Name)},
                              {"markdown", pageOf(Info.Name)}}},
        {"properties",
         json::Object{{"tags", json::Array{nameOf(Info.Group)}}}}});
  return json::Object{
      {"name", "clcheck"}, {"version", Version}, {"rules", std::move(Rules)}};
}

static void writeInvocation(json::OStream &Json, const Report &Outcome,
                            SourceFiles &Files) {
  Json.attribute("executionSuccessful", Outcome.Troubles.empty());
  Json.attributeArray("toolExecutionNotifications", [&] {
    for (const std::string &Trouble : Outcome.Troubles)
      Json.value(
          json::Object{{"level", "error"}, {"message", messageOf(Trouble)}});
    for (const Gap &Next : Outcome.Gaps)
      if (!Next.IsTrouble)
        Json.value(json::Object{
            {"level", "warning"},
            {"message", messageOf(Next.message())},
            {"locations", json::Array{locationOf(Next.At, Files)}}});
  });
}

/// Each result is written as it is made, since a tree of them all takes many
/// times the memory of the report.
static void writeRun(json::OStream &Json, const Report &Outcome,
                     StringRef Version) {
  SourceFiles Files(Outcome.Sources);
  std::string Root = uriOf(StringRef(sourceRoot()).rtrim('/').str() + "/");
  Json.attribute("tool", json::Object{{"driver", driverOf(Version)}});
  Json.attributeArray("invocations", [&] {
    Json.object([&] { writeInvocation(Json, Outcome, Files); });
  });
  Json.attribute("originalUriBaseIds",
                 json::Object{{RootId, json::Object{{"uri", Root}}}});
  Json.attribute("columnKind", "utf16CodeUnits");
  Json.attributeArray("results", [&] {
    for (const Finding &Found : Outcome.Findings)
      Json.value(resultOf(Found, Files));
  });
}

void printSarif(const Report &Outcome, StringRef Version, raw_ostream &OS) {
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                              "errata01/os/schemas/sarif-schema-2.1.0.json");
    Json.attribute("version", "2.1.0");
    Json.attributeArray("runs", [&] {
      Json.object([&] { writeRun(Json, Outcome, Version); });
    });
  });
  OS << '\n';
}

} // namespace clcheck
