// The source that the driver gets is a few lines of preprocessor directives,
// ending in an #include of the user's file. That way the log names true files
// and lines on every driver (#line is ignored by some), and -D, -U and -include
// need not survive each driver's own way of splitting options.

#include "Device/DeviceBuild.h"
#include "Device/Devices.h"
#include "Device/Status.h"
#include "Project/IncludeScan.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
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
Error DeviceBuild::mirrorIfEncoded() {
  std::map<std::string, std::string> Texts;
  bool Differs = false;
  for (const Dependency &Reached : IncludeScan().reachOf(*Source))
    if (Reached.Is == Dependency::Kind::File &&
        !Reached.Path.starts_with("/dev/"))
      if (auto Bytes = expectedToOptional(readSourceBytes(Reached.Path))) {
        Texts[Reached.Path] = decodeSource(*Bytes);
        Differs |= Texts[Reached.Path] != *Bytes;
      }
  if (!Differs)
    return Error::success();
  Mirror = formatv("{0}/{1}-mirror", Folder, Unique);
  StandIns.emplace_back(Mirror, "");
  for (const auto &[Path, Contents] : Texts) {
    if (std::error_code Failed =
            sys::fs::create_directories(sys::path::parent_path(Mirror + Path)))
      return createFileError(Mirror, Failed);
    if (Error Failed = writeFile(Mirror + Path, Contents))
      return Failed;
  }
  return Error::success();
}

/// No spelling of a path with a space works on every driver; a link does.
Error DeviceBuild::addIncludeFolder(StringRef Path) {
  std::string Link = formatv("{0}/{1}-{2}", Folder, Unique, StandIns.size());
  std::string Seen = Mirror + Path.str();
  std::error_code Failed =
      Mirror.empty() ? std::error_code() : sys::fs::create_directories(Seen);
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
      if (Error Failed = addIncludeFolder(sys::path::parent_path(File)))
        return Failed;
  }
  Text += "#include \"" + Named + "\"\n";
  return Error::success();
}

Error DeviceBuild::stage() {
  const BuildOptions &Given = Source->Options;
  DriverFamily Family = familyOf(*Device);
  // rusticl logs warnings only when the build fails.
  ForcesWarnings = Family == DriverFamily::Rusticl;

  // A cached build replays a stale log on PoCL and an empty one on NVIDIA.
  std::random_device Entropy;
  Unique = utohexstr(uint64_t(Entropy()) << 32 | Entropy());
  Language Lang = Source->language();
  Options = formatv("-cl-std={0} -DCLCHECK_BUILD_{1}",
                    Lang.Version == 100 ? "CL1.1" : Lang.Standard, Unique);
  for (const std::string &Flag : Given.Flags)
    if (StringRef(Device->PlatformName).contains_insensitive(vendorOf(Flag)))
      Options += " " + Flag;

  for (StringRef Warning : Given.Warnings)
    if (Warning.consume_front("-Wno-") && !Warning.starts_with("error") &&
        !Warning.contains_insensitive('"'))
      Text += formatv(
          "#pragma clang diagnostic ignored \"-Wunknown-warning-option\"\n"
          "#pragma clang diagnostic ignored \"-W{0}\"\n",
          Warning);
  Text += Given.macrosAsDirectives();
  if (Error Failed = mirrorIfEncoded())
    return Failed;
  for (const std::string &File : Given.ForcedIncludes)
    if (Error Failed = addInclude(File, nullptr))
      return Failed;
  if (Error Failed = addInclude(Source->File, &Source->Text))
    return Failed;
  for (const std::string &Path : Given.IncludeFolders)
    if (Error Failed = addIncludeFolder(Path))
      return Failed;
  return addIncludeFolder(normalPath(".", Given.Folder));
}

BuildRequest DeviceBuild::request(BuildExtras Extras) const {
  DriverFamily Family = familyOf(*Device);
  // Oclgrind hands out kernels that crash when they are asked for their names.
  BuildRequest Request{
      Device->Index, Text, Options, Extras.Wanted == Product::Binary,
      Extras.WantsResources && Family != DriverFamily::Oclgrind};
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

std::optional<BuildResult> DeviceBuild::interpret(const BuildReply &Reply,
                                                  StringRef Output) {
  if (std::exchange(ForcesWarnings, false) && Reply.Status == BuildFailure) {
    ForcedLog = Reply.Log;
    return std::nullopt;
  }
  BuildResult Result =
      judgeBuild(Reply.FailedCall, Reply.Status,
                 Reply.Log + "\n" + ForcedLog + "\n" + Output.str());
  Result.Target = Device->Name;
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
