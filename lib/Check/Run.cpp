#include "Check/Run.h"
#include "Check/LintPool.h"
#include "Check/OfflineBuild.h"
#include "Device/BuildPool.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/InventoryCache.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Checks programs that all name the same device.
class Run {
public:
  Run(ArrayRef<Program> Programs, StringRef Choice, const RunSettings &Settings)
      : Programs(Programs), Settings(Settings), Choice(Choice) {
    if (Settings.UsesCache && Settings.Builds && !Programs.front().Unsaved)
      Cache.emplace();
  }

  /// False if the user interrupts.
  bool work(function_ref<void(size_t Done)> OnProgress);
  /// Follows work. Empty if the user interrupts.
  std::vector<CheckedProgram> finish(Report &Outcome);

private:
  /// False if there is none, and the offline compiler is to stand in.
  bool reportDevices(Report &Outcome) const;
  CheckedProgram take(size_t Index);
  /// The cache holds diagnostics only.
  ResultCache *cacheForBuilds() {
    return Cache && !Settings.Extras.any() ? &*Cache : nullptr;
  }
  std::optional<Profile> expectedProfile() const;
  std::optional<BuildResult> recall(size_t Index, const DeviceInfo &Device);

  ArrayRef<Program> Programs;
  const RunSettings &Settings;
  std::string Choice;
  std::optional<ResultCache> Cache;
  std::optional<BuildPool> Builds;
  std::optional<LintPool> Lints;
  /// The keys of the builds that the cache lacks, by program and device.
  std::map<std::pair<size_t, uint32_t>, std::string> Missed;
};

} // namespace

static Profile profileFor(ArrayRef<DeviceInfo> Devices) {
  return Devices.empty() ? Profile::generic() : profileOf(Devices.front());
}

std::optional<Profile> rememberedProfile(const Program &Source) {
  if (Source.Pinned || Source.Device == NoDevice)
    return Source.Pinned.value_or(Profile::generic());
  if (std::optional<Inventory> Cached = loadCachedInventory())
    if (auto Devices =
            expectedToOptional(selectDevices(*Cached, Source.Device)))
      return profileFor(*Devices);
  return std::nullopt;
}

/// Final once the driver has answered; until then a guess from the cache.
std::optional<Profile> Run::expectedProfile() const {
  const Program *Unpinned =
      find_if(Programs, [](const Program &Source) { return !Source.Pinned; });
  if (Unpinned == Programs.end())
    return Profile::generic();
  if (Builds && Builds->hasChosen())
    return profileFor(Builds->devices());
  std::optional<Profile> Guess =
      Settings.UsesCache ? rememberedProfile(*Unpinned) : std::nullopt;
  return Builds ? Guess : Guess.value_or(Profile::generic());
}

std::optional<BuildResult> Run::recall(size_t Index, const DeviceInfo &Device) {
  if (!cacheForBuilds())
    return std::nullopt;
  std::string Key = Cache->keyOfBuild(Programs[Index], Device);
  std::optional<BuildResult> Known = Cache->findBuild(Key);
  if (!Known)
    Missed[{Index, Device.Index}] = Key;
  return Known;
}

bool Run::work(function_ref<void(size_t)> OnProgress) {
  if (Choice != NoDevice && Choice != OfflineDevice && Settings.Builds)
    Builds.emplace(Programs,
                   BuildSettings{Choice, Settings.BuildTimeLimit,
                                 Settings.Extras,
                                 std::bind_front(&Run::recall, this)},
                   Settings.Jobs);
  size_t Done = 0;
  for (bool IsSettled = false;;) {
    if (Builds)
      Builds->advance();
    if (!IsSettled) {
      std::optional<Profile> Expected = expectedProfile();
      if (Expected && (!Lints || Lints->profile() != *Expected))
        Lints.emplace(Programs, *Expected, Settings.Lint, Settings.Jobs,
                      Cache ? &*Cache : nullptr);
      IsSettled = !Builds || Builds->hasChosen();
    }
    SmallVector<ChildProcess *> Children;
    if (Lints) {
      Lints->advance();
      Children = Lints->children();
    }
    if (Builds) {
      // A driver has no limits, and would labour on until its time is up.
      for (size_t Index : Lints ? Lints->refused() : ArrayRef<size_t>())
        Builds->withdraw(Index);
      append_range(Children, Builds->children());
    }
    while (Lints && Done < Programs.size() && Lints->isDone(Done) &&
           (!Builds || Builds->isDone(Done)))
      ++Done;
    OnProgress(Done);
    if (Children.empty())
      return true;
    if (!ChildProcess::waitForAny(Children))
      return false;
  }
}

bool Run::reportDevices(Report &Outcome) const {
  if (!Builds)
    return true;
  const std::optional<Inventory> &Found = Builds->inventory();
  if (Found && Settings.UsesCache)
    storeCachedInventory(*Found);
  if (!Builds->trouble().empty()) {
    Outcome.Troubles.push_back(Builds->trouble());
  } else if (Found && Builds->devices().empty()) {
    if (Programs.front().NeedsDevice) {
      Outcome.Troubles.push_back("there is no device: " + whyNoDevice(*Found) +
                                 "; 'clcheck devices' says what to install");
      return true;
    }
    Outcome.NotBuilt = whyNoDevice(*Found);
    return false;
  }
  return true;
}

CheckedProgram Run::take(size_t Index) {
  CheckedProgram Result{std::move(Lints->resultOf(Index)),
                        {},
                        Lints->profileOf(Index).Name,
                        Lints->isCached(Index)};
  if (!Builds || is_contained(Lints->refused(), Index))
    return Result;
  Result.IsCached &= !Settings.Extras.any();
  for (auto [Device, Build] :
       zip(Builds->devices(), Builds->resultsOf(Index))) {
    if (auto Key = Missed.find({Index, Device.Index}); Key != Missed.end()) {
      Result.IsCached = false;
      if (Result.Linted.Trouble.empty())
        Cache->storeBuild(Key->second, Build, Result.Linted.Dependencies,
                          Programs[Index]);
    }
    Result.Builds.push_back(std::move(Build));
  }
  return Result;
}

/// Nobody asked for that target, so what its compiler cannot do fails nothing.
static void forgiveStandIn(const Program &Source, CheckedProgram &Checked,
                           Report &Outcome) {
  erase_if(Checked.Builds, [&](const BuildResult &Build) {
    if (Build.Status != BuildStatus::Crashed)
      return false;
    Outcome.Notices.push_back(formatv("{0} is not built: {1} {2}",
                                      displayPath(Source.File), Build.speaker(),
                                      Build.Trouble));
    Outcome.LacksCode = true;
    return true;
  });
}

std::vector<CheckedProgram> Run::finish(Report &Outcome) {
  bool StandsIn = !reportDevices(Outcome);
  std::vector<CheckedProgram> Results;
  Results.reserve(Programs.size());
  for (size_t Index = 0; Index < Programs.size(); ++Index)
    Results.push_back(take(Index));
  if ((StandsIn || (Choice == OfflineDevice && Settings.Builds)) &&
      !buildOffline(Programs, Results, Settings, cacheForBuilds()))
    return {};
  if (StandsIn)
    for (auto [Source, Checked] : zip(Programs, Results))
      forgiveStandIn(Source, Checked, Outcome);
  return Results;
}

std::vector<CheckedProgram> run(ArrayRef<Program> Programs,
                                const RunSettings &Settings, Report &Outcome) {
  DeferredInterrupts Interrupts;
  MapVector<StringRef, std::vector<size_t>> ByDevice;
  for (auto [Index, Source] : enumerate(Programs))
    ByDevice[Source.isHost() ? StringRef(NoDevice) : StringRef(Source.Device)]
        .push_back(Index);
  std::vector<CheckedProgram> Results(Programs.size());
  size_t Earlier = 0;
  for (const auto &[Device, Indices] : ByDevice) {
    std::vector<Program> Members;
    for (size_t Index : Indices)
      Members.push_back(Programs[Index]);
    Run Group(Members, Device, Settings);
    std::vector<CheckedProgram> Finished;
    if (Group.work([&](size_t Done) {
          if (Settings.OnProgress)
            Settings.OnProgress(Earlier + Done, Programs.size());
        }))
      Finished = Group.finish(Outcome);
    if (Finished.empty()) {
      Outcome.Troubles.emplace_back("interrupted");
      break;
    }
    for (auto [Index, Checked] : zip(Indices, Finished))
      Results[Index] = std::move(Checked);
    Earlier += Indices.size();
  }
  return Results;
}

} // namespace clcheck
