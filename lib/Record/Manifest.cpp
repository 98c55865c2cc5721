#include "Record/Manifest.h"
#include "Support/Encoding.h"
#include "Support/Json.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

using Kind = RecordedArgument::Kind;

/// In the order of the enumerations.
static constexpr StringRef KindNames[] = {"other", "value", "buffer", "local"};
static constexpr StringRef UseNames[] = {"read-write", "read-only",
                                         "write-only"};

template <typename Enum>
static bool mapName(json::ObjectMapper &Fields, StringLiteral Key,
                    ArrayRef<StringRef> Names, Enum &Into, json::Path At) {
  std::string Name = Names.front().str();
  if (!Fields.mapOptional(Key, Name))
    return false;
  if (!is_contained(Names, Name)) {
    At.field(Key).report("unknown name");
    return false;
  }
  Into = static_cast<Enum>(find(Names, Name) - Names.begin());
  return true;
}

static bool fromJSON(const json::Value &Given, RecordedArgument &Into,
                     json::Path At) {
  json::ObjectMapper Fields(Given, At);
  uint64_t Memory = 0;
  bool IsValid = Fields && mapName(Fields, "kind", KindNames, Into.Is, At) &&
                 mapName(Fields, "access", UseNames, Into.Allows, At) &&
                 Fields.map("bytes", Into.Bytes) &&
                 Fields.mapOptional("bits", Into.Bits) &&
                 Fields.mapOptional("memory", Memory) &&
                 Fields.mapOptional("offset", Into.Offset);
  Into.Memory = Memory;
  return IsValid;
}

static bool fromJSON(const json::Value &Given, RecordedLaunch &Into,
                     json::Path At) {
  json::ObjectMapper Fields(Given, At);
  return Fields && Fields.map("kernel", Into.Kernel) &&
         Fields.map("global_size", Into.Global) &&
         Fields.map("local_size", Into.Local) &&
         Fields.map("global_offset", Into.Offset) &&
         Fields.map("arguments", Into.Arguments);
}

static bool fromJSON(const json::Value &Given, Manifest::Entry &Into,
                     json::Path At) {
  json::ObjectMapper Fields(Given, At);
  return Fields && Fields.map("output", Into.Name) &&
         Fields.map("profile", Into.Profile) &&
         Fields.map("device", Into.Done.Device) &&
         Fields.map("status", Into.Done.Status) &&
         Fields.map("log", Into.Done.Log) &&
         Fields.map("launches", Into.Done.Launches);
}

static bool fromJSON(const json::Value &Given, FailedCall &Into,
                     json::Path At) {
  json::ObjectMapper Fields(Given, At);
  return Fields && Fields.map("function", Into.Function) &&
         Fields.map("status", Into.Status) && Fields.map("count", Into.Count);
}

Expected<Manifest> Manifest::parse(StringRef Text) {
  Expected<json::Value> Root = parseJson(Text);
  if (!Root)
    return Root.takeError();
  Manifest Result;
  json::Path::Root Problem("recording");
  json::ObjectMapper Fields(*Root, Problem);
  int Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return Problem.getError();
  if (Version != 1)
    return failure("this clcheck reads version 1, not {0}", Version);
  if (!Fields.map("programs", Result.Programs) ||
      !Fields.map("exit_status", Result.Run.ExitStatus) ||
      !Fields.map("failed_calls", Result.Run.Failures) ||
      !Fields.mapOptional("files", Result.Files) ||
      !Fields.mapOptional("damaged", Result.Run.IsDamaged) ||
      !Fields.map("programs_without_source", Result.Run.Opaque))
    return Problem.getError();
  return Result;
}

static json::Value describe(const RecordedArgument &Passed) {
  json::Object Fields{
      {"kind",
       KindNames[static_cast<size_t>(Passed.Is) % std::size(KindNames)]},
      {"bytes", Passed.Bytes}};
  if (Passed.Is == Kind::Value)
    Fields["bits"] = Passed.Bits;
  if (Passed.Is == Kind::Buffer) {
    Fields["access"] =
        UseNames[static_cast<size_t>(Passed.Allows) % std::size(UseNames)];
    Fields["memory"] = Passed.Memory;
    Fields["offset"] = Passed.Offset;
  }
  return Fields;
}

/// On one line, so that a recording under version control has a short diff.
static std::string describeLaunch(const RecordedLaunch &Launch) {
  return formatv(
      "{0}",
      json::Value(json::Object{
          {"kernel", asUtf8(Launch.Kernel)},
          {"global_size", Launch.Global},
          {"local_size", Launch.Local},
          {"global_offset", Launch.Offset},
          {"arguments", json::Array(map_range(Launch.Arguments, describe))}}));
}

static void writeProgram(json::OStream &Json, const Manifest::Entry &Next) {
  Json.attribute("output", Next.Name);
  Json.attribute("profile", Next.Profile);
  Json.attribute("device", asUtf8(Next.Done.Device));
  Json.attribute("status", Next.Done.Status);
  Json.attribute("log", asUtf8(Next.Done.Log));
  Json.attributeArray("launches", [&] {
    for (const RecordedLaunch &Launch : Next.Done.Launches)
      Json.rawValue(describeLaunch(Launch));
  });
}

std::string Manifest::format() const {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream Json(OS, /*IndentSize=*/1);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("exit_status", Run.ExitStatus);
    Json.attribute("programs_without_source", Run.Opaque);
    if (Run.IsDamaged)
      Json.attribute("damaged", true);
    Json.attribute("files", Files);
    Json.attributeArray("failed_calls", [&] {
      for (const FailedCall &Call : Run.Failures)
        Json.value(json::Object{{"function", asUtf8(Call.Function)},
                                {"status", Call.Status},
                                {"count", Call.Count}});
    });
    Json.attributeArray("programs", [&] {
      for (const Entry &Next : Programs)
        Json.object([&] { writeProgram(Json, Next); });
    });
  });
  return Text + "\n";
}

} // namespace clcheck
