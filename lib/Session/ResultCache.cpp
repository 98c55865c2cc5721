#include "Session/ResultCache.h"
#include "Solver/Solver.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "Support/WriteFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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
               Options.Warnings, Options.Verbatim, Options.Stated.has_value(),
               Source.HeaderRoot, normalPath(".", Options.Folder));
  }

  std::string finish() { return toHex(Hasher.final<16>(), /*LowerCase=*/true); }

private:
  BLAKE3 Hasher;
};

} // namespace

/// Nobody can list what every driver and every library below it reads, so all
/// count but those that describe a shell, a terminal, Git, Make or a CI job.
static std::vector<std::string> relevantEnvironment() {
  static constexpr StringRef Irrelevant[] = {"_=",
                                             "OLDPWD=",
                                             "PWD=",
                                             "SHLVL=",
                                             "TERM",
                                             "COLUMNS=",
                                             "LINES=",
                                             "NO_COLOR=",
                                             "TMUX",
                                             "WINDOWID=",
                                             "SSH_",
                                             "XDG_SESSION_",
                                             "DBUS_",
                                             "GIT_",
                                             "MAKE",
                                             "MFLAGS=",
                                             "PRE_COMMIT",
                                             "VSCODE_",
                                             "CI_",
                                             "GITHUB_",
                                             "RUNNER_",
                                             "ACTIONS_",
                                             "HOSTNAME=",
                                             "INVOCATION_ID=",
                                             "JOURNAL_STREAM=",
                                             "SYSTEMD_EXEC_PID=",
                                             "CLCHECK_JOURNAL="};
  std::vector<std::string> Settings = environment();
  erase_if(Settings, [](StringRef Setting) {
    return any_of(Irrelevant,
                  [&](StringRef Start) { return Setting.starts_with(Start); });
  });
  sort(Settings);
  return Settings;
}

ResultCache::ResultCache()
    : Folder(cachePath("results-1")), Identity(stampOf(Solver::libraryPath())),
      Environment(relevantEnvironment()) {
  for (StringRef Helper : {"clcheck-backend", "clcheck-driver"})
    Identity += stampOf(expectedToOptional(helperPath(Helper)).value_or(""));
  Identity += stampOf("/proc/self/exe");
}

std::string ResultCache::keyOfLint(const Task &Asked, const Profile &Device,
                                   const LintSettings &Settings) const {
  KeyBuilder Key;
  if (Asked.Host)
    Key.add(Asked.Host->Command, Environment);
  if (Asked.Host && Asked.Host->Peers)
    for (const Task &Peer : *Asked.Host->Peers)
      Key.addProgram(Peer.Source);
  if (Asked.Recorded)
    Key.add(*Asked.Recorded);
  return Key
      .add(Settings.WantsVerdicts, Settings.WantsContracts,
           Settings.WantsReasons, Settings.WantsReproducers,
           Settings.WantsTrialFixes)
      .add(Identity, Asked.Checks.Kernel, Asked.Facts.spelled(),
           join(Asked.Checks.Rules.names(), ","))
      .add(Device.Name, Device.DeviceVersion, join(Device.Capabilities, " "),
           Device.Macros, Device.Processor, Device.MaxGroupSize,
           Device.MaxItemSizes, Device.LocalMemory, Device.ConstantMemory,
           Device.ParameterBytes, Device.ConstantArguments)
      .addProgram(Asked.Source)
      .finish();
}

std::string ResultCache::keyOfBuild(const Program &Source,
                                    const DeviceInfo &Device) {
  DeviceInfo Stable = Device;
  // Some drivers report the memory that is free just now.
  Stable.GlobalMemory = 0;
  return KeyBuilder()
      .add(Identity, Stable, Environment, Before.reachOf(Source).Paths)
      .addProgram(Source)
      .finish();
}

std::string ResultCache::keyOfCompile(const Task &Asked,
                                      const Profile &Device) {
  return KeyBuilder()
      .add(keyOfLint(Asked, Device, {}), Before.reachOf(Asked.Source).Paths)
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
  touch(Path);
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
      Before.reachOf(Source).IsComplete &&
      Before.reachOf(Source) == After.reachOf(Source) &&
      all_of(Read, [&](const Dependency &Then) {
        return Then == After.stateOf(Then.Path);
      }))
    store(Key, std::move(Read), wire::encode(Result));
}

} // namespace clcheck
