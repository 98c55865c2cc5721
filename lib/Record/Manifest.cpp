#include "Record/Manifest.h"
#include "Support/Encoding.h"
#include "Support/Json.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

using Kind = RecordedArgument::Kind;

/// Each version only adds to the one before.
static constexpr int LatestVersion = 2;

/// In the order of the enumerations.
static constexpr StringRef KindNames[] = {"other", "value", "buffer",
                                          "local", "image", "pointer"};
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
  std::string Digits, Contents;
  bool IsValid = Fields && mapName(Fields, "kind", KindNames, Into.Is, At) &&
                 mapName(Fields, "access", UseNames, Into.Allows, At) &&
                 Fields.map("bytes", Into.Bytes) &&
                 Fields.mapOptional("bits", Into.Bits) &&
                 Fields.mapOptional("memory", Memory) &&
                 Fields.mapOptional("offset", Into.Offset) &&
                 Fields.mapOptional("contents", Digits) &&
                 Fields.mapOptional("width", Into.Width) &&
                 Fields.mapOptional("height", Into.Height) &&
                 Fields.mapOptional("unwritten", Into.IsUnwritten);
  if (!tryGetFromHex(Digits, Contents)) {
    At.field("contents").report("expected hexadecimal digits");
    return false;
  }
  append_range(Into.Contents, arrayRefFromStringRef(Contents));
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
         Fields.map("arguments", Into.Arguments) &&
         Fields.mapOptional("sub_group_size", Into.SubGroupSize) &&
         Fields.mapOptional("refused", Into.Refusal);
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
  if (Version < 1 || Version > LatestVersion)
    return failure("this clcheck reads versions 1 to {0}, not {1}",
                   LatestVersion, Version);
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
  if (!Passed.Contents.empty())
    Fields["contents"] = toHex(to_vector_of<uint8_t>(Passed.Contents));
  else if (Passed.Is == Kind::Value)
    Fields["bits"] = Passed.Bits;
  if (Passed.Is == Kind::Image) {
    Fields["width"] = Passed.Width;
    Fields["height"] = Passed.Height;
  }
  if (Passed.IsUnwritten)
    Fields["unwritten"] = true;
  if (Passed.isMemory()) {
    Fields["access"] =
        UseNames[static_cast<size_t>(Passed.Allows) % std::size(UseNames)];
    Fields["memory"] = Passed.Memory;
    Fields["offset"] = Passed.Offset;
  }
  return Fields;
}

/// On one line, so that a recording under version control has a short diff.
static std::string describeLaunch(const RecordedLaunch &Launch) {
  json::Object Fields{
      {"kernel", asUtf8(Launch.Kernel)},
      {"global_size", Launch.Global},
      {"local_size", Launch.Local},
      {"global_offset", Launch.Offset},
      {"arguments", json::Array(map_range(Launch.Arguments, describe))}};
  if (Launch.SubGroupSize)
    Fields["sub_group_size"] = Launch.SubGroupSize;
  if (!Launch.Refusal.empty())
    Fields["refused"] = Launch.Refusal;
  return formatv("{0}", json::Value(std::move(Fields)));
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
    Json.attribute("version", LatestVersion);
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
