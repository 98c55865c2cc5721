#include "Project/ResultCache.h"
#include "Solver/Solver.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>
#include <utime.h>

using namespace llvm;

namespace clcheck {

// Entries are spread over shards, and a write trims only its own. So the cache
// stays within 128 MiB, and no run has to list all of it.
static constexpr unsigned Shards = 64;
static constexpr uint64_t ShardBytes = 2 << 20;
static constexpr uint64_t BlockBytes = 4096;

namespace {

struct Entry {
  std::vector<Dependency> Dependencies;
  std::string Payload;

  auto fields() { return std::tie(Dependencies, Payload); }
};

class KeyBuilder {
public:
  template <typename... Ts> KeyBuilder &add(Ts... Values) {
    (Hasher.update(wire::encode(std::move(Values))), ...);
    return *this;
  }

  KeyBuilder &addProgram(const Program &Source) {
    const BuildOptions &Options = Source.Options;
    add(Options.Macros.size());
    for (const Macro &Given : Options.Macros)
      add(Given.Name, Given.Value.has_value(), Given.Value.value_or(""));
    return add(Source.File, Source.Text, Source.language().Standard.str(),
               Options.IncludeFolders, Options.ForcedIncludes, Options.Flags,
               Options.Warnings, normalPath(".", Options.Folder));
  }

  std::string finish() { return toHex(Hasher.final<16>(), /*LowerCase=*/true); }

private:
  BLAKE3 Hasher;
};

} // namespace

ResultCache::ResultCache()
    : Folder(cachePath("results-1")),
      Identity(stampOf("/proc/self/exe") + stampOf(Solver::libraryPath())) {}

std::string ResultCache::keyOfLint(const Program &Source, const Profile &Device,
                                   bool WantsVerdicts) const {
  KeyBuilder Key;
  if (Source.Peers)
    for (const Program &Peer : *Source.Peers)
      Key.addProgram(Peer);
  if (Source.Recorded)
    Key.add(*Source.Recorded);
  return Key.add(Source.HostCommand)
      .add(Identity, WantsVerdicts, Source.Kernel, Source.Facts.spelled(),
           join(Source.Rules.names(), ","))
      .add(Device.Name, Device.DeviceVersion, join(Device.Capabilities, " "),
           Device.Macros, Device.Processor, Device.MaxGroupSize,
           Device.MaxItemSizes, Device.LocalMemory, Device.ConstantMemory,
           Device.ParameterBytes)
      .addProgram(Source)
      .finish();
}

/// Drivers take extra build options from variables such as these.
static std::vector<std::string> driverEnvironment() {
  std::vector<std::string> Settings;
  for (char **Next = environ; *Next; ++Next)
    for (StringRef Prefix :
         {"POCL_", "OCL", "RUSTICL_", "AMD_OCL_", "IGC_", "CL_CONFIG_"})
      if (StringRef(*Next).starts_with(Prefix))
        Settings.emplace_back(*Next);
  sort(Settings);
  return Settings;
}

std::string ResultCache::keyOfBuild(const Program &Source,
                                    const DeviceInfo &Device) {
  DeviceInfo Stable = Device;
  // Some drivers report the memory that is free just now.
  Stable.GlobalMemory = 0;
  return KeyBuilder()
      .add(Identity, Stable, driverEnvironment(), Before.reachOf(Source))
      .addProgram(Source)
      .finish();
}

std::string ResultCache::keyOfCompile(const Program &Source,
                                      const Profile &Device) {
  return KeyBuilder()
      .add(keyOfLint(Source, Device, /*WantsVerdicts=*/false),
           Before.reachOf(Source))
      .finish();
}

std::string ResultCache::pathOf(StringRef Key) const {
  return formatv("{0}/{1}/{2}", Folder, hashOf(Key) % Shards, Key);
}

std::optional<std::string> ResultCache::load(StringRef Key) {
  std::string Path = pathOf(Key);
  if (Folder.empty() || !sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto Stored = MemoryBuffer::getFile(Path);
  std::string_view Bytes = Stored ? (*Stored)->getBuffer() : "";
  uint64_t Checksum = 0;
  if (!wire::read(Bytes, Checksum) || Checksum != (hashOf(Bytes) ^ hashOf(Key)))
    return std::nullopt;
  std::optional<Entry> Found = wire::decode<Entry>(Bytes);
  if (!Found || any_of(Found->Dependencies, [&](const Dependency &Then) {
        return Then != Before.stateOf(Then.Path);
      }))
    return std::nullopt;
  // The least recently used go first.
  utime(Path.c_str(), nullptr);
  return std::move(Found->Payload);
}

/// This also clears away the drafts of runs that were killed.
static void trim(StringRef Shard) {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Files;
  std::error_code Failed;
  for (sys::fs::directory_iterator Next(Shard, Failed), End;
       !Failed && Next != End; Next.increment(Failed))
    if (auto State = Next->status())
      Files.emplace_back(State->getLastModificationTime(),
                         alignTo(State->getSize() + 1, BlockBytes),
                         Next->path());
  sort(Files, std::greater());
  uint64_t Total = 0;
  for (const auto &[Used, Size, Path] : Files)
    if (Total += Size; Total > ShardBytes)
      Failed = sys::fs::remove(Path);
}

void ResultCache::store(StringRef Key, std::vector<Dependency> Dependencies,
                        std::string Payload) const {
  std::string Path = pathOf(Key);
  StringRef Shard = sys::path::parent_path(Path);
  if (Folder.empty() || sys::fs::create_directories(Shard))
    return;
  std::string Bytes =
      wire::encode(Entry{std::move(Dependencies), std::move(Payload)});
  consumeError(
      writeFile(Path, wire::encode(hashOf(Bytes) ^ hashOf(Key)) + Bytes));
  trim(Shard);
}

std::optional<LintResult> ResultCache::findLint(StringRef Key) {
  std::optional<std::string> Payload = load(Key);
  return Payload ? wire::decode<LintResult>(*Payload) : std::nullopt;
}

std::optional<BuildResult> ResultCache::findBuild(StringRef Key) {
  std::optional<std::string> Payload = load(Key);
  return Payload ? wire::decode<BuildResult>(*Payload) : std::nullopt;
}

void ResultCache::storeLint(StringRef Key, const LintResult &Result) const {
  if (Result.Trouble.empty())
    store(Key, Result.Dependencies, wire::encode(Result));
}

void ResultCache::storeBuild(StringRef Key, const BuildResult &Result,
                             std::vector<Dependency> Read,
                             const Program &Source) {
  // A failure with no place may be the machine's, such as a full disk.
  bool IsDoubtful = Result.Status == BuildStatus::Failed &&
                    none_of(Result.Findings,
                            [](const Finding &Found) { return Found.At.Line; });
  if (Result.Status != BuildStatus::Crashed && !IsDoubtful &&
      Before.reachOf(Source) == After.reachOf(Source) &&
      all_of(Read, [&](const Dependency &Then) {
        return Then == After.stateOf(Then.Path);
      }))
    store(Key, std::move(Read), wire::encode(Result));
}

} // namespace clcheck
