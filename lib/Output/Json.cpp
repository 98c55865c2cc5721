#include "Output/Json.h"
#include "Output/RecordedRuns.h"
#include "Output/ResourceTable.h"
#include "Support/Json.h"
#include "Support/Paths.h"

using namespace llvm;

namespace clcheck {

static void writePlaced(json::OStream &Json, StringRef Message,
                        const Location &At) {
  Json.attribute("message", jsonText(Message));
  Json.attribute("file", jsonText(displayPath(At.File)));
  Json.attribute("line", At.Line);
  Json.attribute("column", At.Column);
}

static void writeFinding(json::OStream &Json, const Finding &Found) {
  Json.attribute("rule", Found.Rule);
  Json.attribute("severity", nameOf(Found.Level));
  writePlaced(Json, Found.Message, Found.At);
  if (!Found.Variants.empty())
    Json.attribute("variants", jsonTexts(Found.Variants));
  if (!Found.Targets.empty())
    Json.attribute("targets", jsonTexts(Found.Targets));
  Json.attributeArray("notes", [&] {
    for (const Note &Added : Found.Notes)
      Json.object([&] { writePlaced(Json, Added.Message, Added.At); });
  });
}

static void writeGap(json::OStream &Json, const Gap &Next) {
  Json.attribute("reason", jsonText(Next.message()));
  Json.attribute("file", jsonText(displayPath(Next.At.File)));
  Json.attribute("line", Next.At.Line);
  if (!Next.Kernel.empty())
    Json.attribute("kernel", jsonText(Next.Kernel));
}

static void writeResources(json::OStream &Json, const ProgramReport &Entry) {
  for (const auto &[Target, Needs] : Entry.Needs)
    Json.object([&] {
      Json.attribute("kernel", jsonText(Needs.Kernel));
      Json.attribute("target", jsonText(Target));
      for (const ResourceColumn &Column : ResourceColumns)
        if (Needs.*Column.Figure != Resources::Unknown)
          Json.attribute(Column.JsonKey, Needs.*Column.Figure);
    });
}

static void writeContract(json::OStream &Json, const Contract &Offered) {
  Json.attributeArray("assumes", [&] {
    for (const Clause &Next : Offered.Assumes)
      Json.value(jsonText(Next.Text));
  });
  Json.attribute("proves", jsonTexts(Offered.proves()));
}

static void writeProgram(json::OStream &Json, const ProgramReport &Entry,
                         bool HasContracts) {
  Json.attribute("file", jsonText(displayPath(Entry.File)));
  if (!Entry.Variant.empty())
    Json.attribute("variant", jsonText(Entry.Variant));
  Json.attribute("options", jsonTexts(Entry.Options));
  Json.attribute("profile", jsonText(Entry.Profile));
  Json.attributeArray("builds", [&] {
    for (const BuildResult &Build : Entry.Builds)
      Json.object([&] {
        Json.attribute("target", jsonText(Build.Target));
        Json.attribute("status", nameOf(Build.Status));
        if (!Build.Remarks.empty())
          Json.attribute("remarks", jsonTexts(Build.Remarks));
      });
  });
  if (!Entry.Needs.empty())
    Json.attributeArray("resources", [&] { writeResources(Json, Entry); });
  Json.attributeArray("kernels", [&] {
    for (const KernelReport &Kernel : Entry.Kernels)
      Json.object([&] {
        Json.attribute("name", jsonText(Kernel.Name));
        Json.attribute("analysis", nameOf(Kernel.Analysis));
        Json.attributeObject("verdicts", [&] {
          Json.attribute("data-race", nameOf(Kernel.Judged.DataRace));
          Json.attribute("barrier-divergence",
                         nameOf(Kernel.Judged.BarrierDivergence));
          Json.attribute("out-of-bounds", nameOf(Kernel.Judged.OutOfBounds));
        });
        if (HasContracts)
          Json.attributeObject("contract",
                               [&] { writeContract(Json, Kernel.Offered); });
      });
  });
}

void printJson(const Report &Outcome, raw_ostream &OS) {
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attributeArray("findings", [&] {
      for (const Finding &Found : Outcome.Findings)
        Json.object([&] { writeFinding(Json, Found); });
    });
    Json.attributeArray("gaps", [&] {
      for (const Gap &Next : Outcome.Gaps)
        Json.object([&] { writeGap(Json, Next); });
    });
    Json.attributeArray("programs", [&] {
      for (const ProgramReport &Entry : Outcome.Programs)
        Json.object([&] { writeProgram(Json, Entry, Outcome.HasContracts); });
    });
    if (!Outcome.Runs.empty())
      Json.attribute("recordings",
                     json::Array(map_range(Outcome.Runs, describeRun)));
  });
  OS << '\n';
}

} // namespace clcheck
