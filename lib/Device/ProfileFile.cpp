#include "Device/ProfileFile.h"
#include "Core/BuildOptions.h"
#include "Core/Extensions.h"
#include "Device/Clinfo.h"
#include "Support/Encoding.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "Support/SourceFiles.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace clcheck {

static constexpr std::pair<StringRef, StringRef> BuiltinProfiles[] = {
#include "Profiles.inc"
};

static constexpr std::pair<StringLiteral, uint64_t Profile::*> Limits[] = {
    {"work_group_size", &Profile::MaxGroupSize},
    {"local_memory", &Profile::LocalMemory},
    {"constant_memory", &Profile::ConstantMemory},
    {"constant_arguments", &Profile::ConstantArguments},
    {"parameter_bytes", &Profile::ParameterBytes}};

std::vector<StringRef> profileNames() {
  std::vector<StringRef> Names = {"generic"};
  for (auto [File, Text] : BuiltinProfiles)
    Names.push_back(File.rsplit('.').first);
  return Names;
}

/// A misspelt key would otherwise leave a limit unchecked in silence.
static Error checkKeys(const json::Object &Fields, ArrayRef<StringRef> Known) {
  for (const auto &[Key, Value] : Fields)
    if (!is_contained(Known, StringRef(Key)))
      return failure("unknown key '{0}'{1}", StringRef(Key),
                     didYouMean(Key, Known));
  return Error::success();
}

static Error readLimits(const json::Value &Given, Profile &Into) {
  json::Path::Root Problem("limits");
  json::ObjectMapper Fields(Given, Problem);
  std::vector<StringRef> Keys = {"work_item_sizes"};
  bool IsValid =
      Fields && Fields.mapOptional("work_item_sizes", Into.MaxItemSizes);
  for (auto [Key, Limit] : Limits) {
    Keys.push_back(Key);
    IsValid = IsValid && Fields.mapOptional(Key, Into.*Limit);
  }
  if (!IsValid)
    return Problem.getError();
  if (is_contained(Into.MaxItemSizes, 0U))
    return failure("'work_item_sizes' must be positive");
  return checkKeys(*Given.getAsObject(), Keys);
}

/// Both end up in a header, so neither may hold a line of its own.
static Error checkNames(ArrayRef<std::string> Capabilities,
                        ArrayRef<std::string> Macros) {
  for (StringRef Name : Capabilities)
    if (!isIdentifier(Name))
      return failure("'{0}' is not the name of an extension or feature", Name);
  for (StringRef Macro : Macros)
    if (!isIdentifier(Macro.split('=').first) ||
        Macro.find_first_of("\r\n\\") != StringRef::npos)
      return failure("'{0}' is not of the form NAME=VALUE", Macro);
  return Error::success();
}

Expected<Profile> parseProfile(StringRef Text) {
  Expected<json::Value> Root = parseJson(Text);
  if (!Root)
    return Root.takeError();
  const json::Object *Top = Root->getAsObject();
  if (Top && Top->get("platforms") && !Top->get("version"))
    return profileFromClinfo(*Top);
  if (!Top || !Top->get("version") || !Top->get("capabilities"))
    return failure("it comes neither from 'clcheck devices --save-profile' nor "
                   "from 'clinfo --json'");
  if (Top->getInteger("version") != 1)
    return failure("this clcheck reads version 1, not {0}",
                   *Top->get("version"));
  if (Error Bad =
          checkKeys(*Top, {"version", "name", "source", "opencl_version",
                           "capabilities", "macros", "limits"}))
    return Bad;

  Profile Result;
  std::string Version;
  std::vector<std::string> Capabilities;
  json::Path::Root Problem("profile");
  json::ObjectMapper Fields(*Root, Problem);
  if (!Fields.map("name", Result.Name) ||
      !Fields.map("opencl_version", Version) ||
      !Fields.map("capabilities", Capabilities) ||
      !Fields.mapOptional("macros", Result.Macros))
    return Problem.getError();
  if (Error Bad = checkNames(Capabilities, Result.Macros))
    return Bad;
  Result.Capabilities.insert(Capabilities.begin(), Capabilities.end());
  VersionTuple Parsed;
  if (Parsed.tryParse(Version) || Parsed.getMajor() == 0 ||
      Parsed.getMajor() > 9 || Parsed.getMinor() > 9U)
    return failure("'{0}' is not an OpenCL version such as 1.2", Version);
  Result.DeviceVersion =
      Parsed.getMajor() * 100 + Parsed.getMinor().value_or(0) * 10;
  if (const json::Value *Given = Top->get("limits"))
    if (Error Bad = readLimits(*Given, Result))
      return Bad;
  if (!Result.MaxGroupSize)
    Result.MaxGroupSize = Profile::generic().MaxGroupSize;
  return Result;
}

Expected<Profile> loadProfile(StringRef Name, StringRef Folder) {
  if (Name == "generic")
    return Profile::generic();
  for (auto [File, Text] : BuiltinProfiles)
    if (File.rsplit('.').first == Name)
      return parseProfile(Text);
  std::string Path = storedPath(Name, Folder);
  if (!Name.contains('/') && !Name.ends_with(".json") && !sys::fs::exists(Path))
    return failure(
        "the profile '{0}' is not known; the choices are: {1}, or a file", Name,
        join(profileNames(), ", "));
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<Profile> Read = parseProfile(*Text);
  if (!Read)
    return failure("{0} is not a profile: {1}", displayPath(Path),
                   toString(Read.takeError()));
  Read->File = Path;
  return Read;
}

std::vector<std::string> doubtsAbout(const Profile &Device) {
  std::vector<std::string> Doubts;
  if (Device.File.empty())
    return Doubts;
  for (const std::string &Name : Device.Capabilities)
    if (StringRef Meant = closestName(Name, knownCapabilities());
        !Meant.empty() && !Device.has(Meant))
      Doubts.push_back(formatv("{0}: '{1}' is not known; did you mean '{2}'?",
                               displayPath(Device.File), Name, Meant));
  return Doubts;
}

std::string formatProfile(const Profile &Device, StringRef Source) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("name", asUtf8(Device.Name));
    Json.attribute("source", asUtf8(Source));
    Json.attribute("opencl_version", versionName(Device.DeviceVersion));
    Json.attribute("capabilities", json::Array(Device.Capabilities));
    Json.attribute("macros", Device.Macros);
    Json.attributeObject("limits", [&] {
      for (auto [Key, Limit] : Limits)
        Json.attribute(Key, Device.*Limit);
      Json.attribute("work_item_sizes", Device.MaxItemSizes);
    });
  });
  return Text + "\n";
}

} // namespace clcheck
