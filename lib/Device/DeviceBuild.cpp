// The source that the driver gets is a few lines of preprocessor directives,
// ending in an #include of the user's file. That way the log names true files
// and lines on every driver (#line is ignored by some), and -D, -U and -include
// need not survive each driver's own way of splitting options.

#include "Device/DeviceBuild.h"
#include "Device/Devices.h"
#include "Device/Status.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <random>

using namespace llvm;

namespace clcheck {

Expected<DeviceBuild> DeviceBuild::prepare(const Program &Source,
                                           const DeviceInfo &Device,
                                           StringRef Folder) {
  DeviceBuild Build(Source, Device, Folder);
  if (Error Failed = Build.stage())
    return Failed;
  return Build;
}

/// A driver takes neither UTF-16 nor R"( ... )". If a file is such, the driver
/// gets decoded copies of them all, which lie to each other as the originals
/// do.
Expected<std::vector<std::string>> DeviceBuild::mirrorIfEncoded() {
  std::map<std::string, std::string> Texts;
  bool Differs = false;
  Reach Files = IncludeScan().reachOf(*Source);
  AllSource = Text + Source->Text;
  for (const Dependency &Reached : Files.Paths)
    if (Reached.Is == Dependency::Kind::File &&
        !Reached.Path.starts_with("/dev/"))
      if (auto Bytes = expectedToOptional(readSourceBytes(Reached.Path))) {
        Texts[Reached.Path] = decodeSource(*Bytes);
        Differs |= Texts[Reached.Path] != *Bytes;
        AllSource += Texts[Reached.Path];
      }
  std::vector<std::string> Originals;
  if (!Differs)
    return Originals;
  Mirror = formatv("{0}/{1}-mirror", Folder, Unique);
  StandIns.emplace_back(Mirror, "");
  for (const auto &[Path, Contents] : Texts) {
    if (std::error_code Failed =
            sys::fs::create_directories(sys::path::parent_path(Mirror + Path)))
      return createFileError(Mirror, Failed);
    if (Error Failed = writeFile(Mirror + Path, Contents))
      return Failed;
    if (std::string Parent = sys::path::parent_path(Path).str();
        !Files.IsComplete && !is_contained(Originals, Parent))
      Originals.push_back(Parent);
  }
  if (!Files.IsComplete) {
    append_range(Originals, Source->Options.IncludeFolders);
    Originals.push_back(normalPath(".", Source->Options.Folder));
  }
  return Originals;
}

/// No spelling of a path with a space works on every driver; a link does.
Error DeviceBuild::addIncludeFolder(StringRef Path, StringRef Root) {
  std::string Link = formatv("{0}/{1}-{2}", Folder, Unique, StandIns.size());
  std::string Seen = (Root + Path).str();
  std::error_code Failed =
      Root.empty() ? std::error_code() : sys::fs::create_directories(Seen);
  if (!Failed)
    Failed = sys::fs::create_link(Seen, Link);
  if (Failed)
    return createFileError(Link, Failed);
  StandIns.emplace_back(Link, Path);
  Options += " -I " + Link;
  return Error::success();
}

Error DeviceBuild::addInclude(StringRef File, const std::string *Contents) {
  bool CanBeNamed = File.find_first_of("\"\\\r\n?") == StringRef::npos;
  // Names such as /dev/stdin and /dev/fd/63 mean something else to the driver.
  bool CanBeRead =
      !Contents ||
      (sys::fs::is_regular_file(File) && !unsavedText(Source->Unsaved, File) &&
       !File.starts_with("/dev/fd/") && !File.starts_with("/dev/std") &&
       !File.starts_with("/proc/"));
  std::string Named = (sys::path::is_absolute(File) ? Mirror : "") + File.str();
  std::string Seen = Named;
  if (!CanBeNamed || !CanBeRead) {
    Named = formatv("{0}/{1}-{2}.cl", Folder, Unique, StandIns.size());
    StandIns.emplace_back(Named, File);
    if (Error Failed = Contents
                           ? writeFile(Named, *Contents)
                           : errorCodeToError(sys::fs::copy_file(Seen, Named)))
      return Failed;
    if (sys::path::has_parent_path(File))
      if (Error Failed = addIncludeFolder(sys::path::parent_path(File), Mirror))
        return Failed;
  }
  Text += "#include \"" + Named + "\"\n";
  return Error::success();
}

/// A host gives a vendor's option to that vendor's driver alone.
static bool takes(const DeviceInfo &Device, StringRef Flag) {
  StringRef Vendor = StringSwitch<StringRef>(vendorOf(Flag))
                         .Case("nv", "nvidia")
                         .Case("qcom", "qualcomm")
                         .Case("img", "powervr")
                         .Default(vendorOf(Flag));
  return StringRef(Device.PlatformName).contains_insensitive(Vendor);
}

Error DeviceBuild::stage() {
  const BuildOptions &Given = Source->Options;
  DriverFamily Family = familyOf(*Device);
  // rusticl logs warnings only when the build fails.
  ForcesWarnings = Family == DriverFamily::Rusticl;

  // A cached build replays a stale log on PoCL and an empty one on NVIDIA.
  std::random_device Entropy;
  Unique = utohexstr(uint64_t(Entropy()) << 32 | Entropy());
  if (Given.fixesLanguageOf(Source->File))
    Standard = Source->language().Standard;
  Options = "-DCLCHECK_BUILD_" + Unique;
  for (const std::string &Flag : Given.Flags)
    if (takes(*Device, Flag))
      Options += " " + Flag;
  for (const std::string &Word : Given.Verbatim)
    Options += " " + Word;

  for (StringRef Warning : Given.Warnings)
    if (Warning.consume_front("-Wno-") && !Warning.starts_with("error") &&
        !Warning.contains_insensitive('"'))
      Text += formatv(
          "#pragma clang diagnostic ignored \"-Wunknown-warning-option\"\n"
          "#pragma clang diagnostic ignored \"-W{0}\"\n",
          Warning);
  Text += Given.macrosAsDirectives();
  Expected<std::vector<std::string>> Originals = mirrorIfEncoded();
  if (!Originals)
    return Originals.takeError();
  for (const std::string &File : Given.ForcedIncludes)
    if (Error Failed = addInclude(File, nullptr))
      return Failed;
  if (Error Failed = addInclude(Source->File, &Source->Text))
    return Failed;
  for (const std::string &Path : Given.IncludeFolders)
    if (Error Failed = addIncludeFolder(Path, Mirror))
      return Failed;
  if (Error Failed = addIncludeFolder(normalPath(".", Given.Folder), Mirror))
    return Failed;
  for (const std::string &Path : *Originals)
    if (Error Failed = addIncludeFolder(Path, ""))
      return Failed;
  return Error::success();
}

BuildRequest DeviceBuild::request(BuildExtras Extras) const {
  DriverFamily Family = familyOf(*Device);
  // Oclgrind hands out kernels that crash when they are asked for their names.
  BuildRequest Request{
      Device->Index, Text, Options, Extras.Wanted == Product::Binary,
      Extras.WantsResources && Family != DriverFamily::Oclgrind};
  if (!Standard.empty())
    Request.Options += (" -cl-std=" + Standard).str();
  if (ForcesWarnings)
    Request.Options += " -Werror";
  if (Extras.WantsResources && Family == DriverFamily::Nvidia)
    Request.Options += " -cl-nv-verbose";
  return Request;
}

Location DeviceBuild::translate(const Location &Logged) const {
  for (const auto &[StandIn, Real] : reverse(StandIns)) {
    // Found from the driver's working directory, a copy has a relative name.
    auto [Before, Rest] =
        StringRef(Logged.File).split(sys::path::filename(StandIn));
    if (Before.size() < Logged.File.size() &&
        (Rest.empty() || Rest.starts_with("/")))
      return {normalPath(Real + Rest.str()), Logged.Line, Logged.Column};
  }
  if (namesSourceString(Logged.File) ||
      StringRef(Logged.File).starts_with(Folder))
    return {Source->File};
  return {normalPath(Logged.File), Logged.Line, Logged.Column};
}

std::string DeviceBuild::shortageBehind(const BuildResult &Result) const {
  // More than PoCL writes for a small kernel.
  constexpr size_t LeastRoom = 4 << 20;
  if (Result.Status != BuildStatus::Failed ||
      any_of(Result.Findings, [](const Finding &Found) {
        return Found.Level == Severity::Error && Found.At.Line;
      }))
    return "";
  Error Failed = writeFile(Folder + "/room", std::string(LeastRoom, ' '));
  [[maybe_unused]] std::error_code Kept = sys::fs::remove(Folder + "/room");
  if (!Failed)
    return "";
  return formatv(
      "failed, and cannot write in {0}: {1}; free some room, or set TMPDIR",
      sys::path::parent_path(Folder), toString(std::move(Failed)));
}

std::optional<BuildResult> DeviceBuild::interpret(const BuildReply &Reply,
                                                  StringRef Output) {
  if (std::exchange(ForcesWarnings, false) && Reply.Status == BuildFailure) {
    ForcedLog = Reply.Log;
    return std::nullopt;
  }
  // The specification has no such value, and NVIDIA and PoCL refuse it.
  if (Standard == "CL1.0" && Reply.FailedCall == "clBuildProgram") {
    Standard = "CL1.1";
    return std::nullopt;
  }
  BuildResult Result =
      judgeBuild(Reply.FailedCall, Reply.Status,
                 Reply.Log + "\n" + ForcedLog + "\n" + Output.str(), AllSource);
  if (std::string Shortage = shortageBehind(Result); !Shortage.empty())
    return BuildResult{.Target = Device->Name,
                       .Status = BuildStatus::Crashed,
                       .Trouble = Shortage};
  Result.Target = Device->Name;
  if (Result.Status < BuildStatus::Failed && !Standard.empty() &&
      Standard != Source->language().Standard)
    Result.Deviation = formatv("refuses -cl-std={0}, so it was given {1}",
                               Source->language().Standard, Standard);
  Result.Output = Reply.Binary;
  // PoCL gives the same figure for every kernel.
  if (familyOf(*Device) != DriverFamily::Pocl)
    for (const KernelInfo &Kernel : Reply.Kernels)
      Result.Kernels.push_back(
          {.Kernel = Kernel.Name, .Private = Kernel.PrivateMemory});
  readPtxasFigures(Reply.Log, Result.Kernels);
  for (Finding &Found : Result.Findings) {
    Found.At = translate(Found.At);
    for (Note &Added : Found.Notes)
      Added.At = translate(Added.At);
    // These point into the driver's own headers.
    erase_if(Found.Notes, [&](const Note &Added) {
      return Added.At.Line == 0 ||
             (Added.At.File != Source->File && !sys::fs::exists(Added.At.File));
    });
    if (Reply.Status == InvalidOptions)
      Found.note(Found.At,
                 "clBuildProgram returned {0}; choose another --device, or "
                 "lint only with --no-build",
                 statusName(Reply.Status));
  }
  return Result;
}

} // namespace clcheck
