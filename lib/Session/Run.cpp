#include "Session/Run.h"
#include "Device/BuildPool.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/InventoryCache.h"
#include "Session/LintPool.h"
#include "Session/OfflineBuild.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Checks programs that all name the same device.
class Run {
public:
  Run(ArrayRef<Task> Tasks, StringRef Choice, const RunSettings &Settings)
      : Tasks(Tasks), Settings(Settings), Choice(Choice) {
    if (Settings.UsesCache && Settings.Builds && !Tasks.front().Source.Unsaved)
      Cache.emplace();
  }

  /// False if the user interrupts.
  bool work(function_ref<void(size_t Done)> OnProgress);
  /// Follows work. Empty if the user interrupts.
  std::optional<RunResult> finish();

private:
  /// Has no programs. With NotBuilt, the offline compiler is to stand in.
  RunResult reportDevices() const;
  CheckedProgram take(size_t Index);
  /// The cache holds diagnostics only.
  ResultCache *cacheForBuilds() {
    return Cache && !Settings.Extras.any() ? &*Cache : nullptr;
  }
  std::optional<Profile> expectedProfile() const;
  std::optional<BuildResult> recall(size_t Index, const DeviceInfo &Device);

  ArrayRef<Task> Tasks;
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

std::optional<Profile> rememberedProfile(const Destination &On) {
  if (On.Pinned || On.Device == NoDevice)
    return On.Pinned.value_or(Profile::generic());
  if (std::optional<Inventory> Cached = loadCachedInventory())
    if (auto Devices = expectedToOptional(selectDevices(*Cached, On.Device)))
      return profileFor(*Devices);
  return std::nullopt;
}

/// Final once the driver has answered; until then a guess from the cache.
std::optional<Profile> Run::expectedProfile() const {
  const Task *Unpinned =
      find_if(Tasks, [](const Task &Asked) { return !Asked.On.Pinned; });
  if (Unpinned == Tasks.end())
    return Profile::generic();
  if (Builds && Builds->hasChosen())
    return profileFor(Builds->devices());
  std::optional<Profile> Guess =
      Settings.UsesCache ? rememberedProfile(Unpinned->On) : std::nullopt;
  return Builds ? Guess : Guess.value_or(Profile::generic());
}

std::optional<BuildResult> Run::recall(size_t Index, const DeviceInfo &Device) {
  if (!cacheForBuilds())
    return std::nullopt;
  std::string Key = Cache->keyOfBuild(Tasks[Index].Source, Device);
  std::optional<BuildResult> Known = Cache->findBuild(Key);
  if (!Known)
    Missed[{Index, Device.Index}] = Key;
  return Known;
}

bool Run::work(function_ref<void(size_t)> OnProgress) {
  auto Sources =
      map_range(Tasks, [](const Task &Asked) { return &Asked.Source; });
  if (Choice != NoDevice && Choice != OfflineDevice && Settings.Builds)
    Builds.emplace(std::vector(Sources.begin(), Sources.end()),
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
        Lints.emplace(Tasks, *Expected, Settings.Lint, Settings.Jobs,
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
    while (Lints && Done < Tasks.size() && Lints->isDone(Done) &&
           (!Builds || Builds->isDone(Done)))
      ++Done;
    OnProgress(Done);
    if (Children.empty())
      return true;
    if (!ChildProcess::waitForAny(Children))
      return false;
  }
}

RunResult Run::reportDevices() const {
  if (!Builds)
    return {};
  const std::optional<Inventory> &Found = Builds->inventory();
  if (Found && Settings.UsesCache)
    storeCachedInventory(*Found);
  if (!Builds->trouble().empty())
    return {.Troubles = {Builds->trouble()}};
  if (!Found || !Builds->devices().empty())
    return {};
  if (Tasks.front().On.NeedsDevice)
    return {.Troubles = {"there is no device: " + whyNoDevice(*Found) +
                         "; 'clcheck devices' says what to install"}};
  return {.NotBuilt = whyNoDevice(*Found)};
}

CheckedProgram Run::take(size_t Index) {
  CheckedProgram Result{Tasks[Index],
                        std::move(Lints->resultOf(Index)),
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
                          Tasks[Index].Source);
    }
    Result.Builds.push_back(std::move(Build));
  }
  return Result;
}

/// Nobody asked for that target, so what its compiler cannot do fails nothing.
static void forgiveStandIn(CheckedProgram &Checked) {
  erase_if(Checked.Builds, [&](const BuildResult &Build) {
    if (Build.Status == BuildStatus::Crashed)
      Checked.Linted.Gaps.push_back({Gap::Kind::Build,
                                     {Checked.Asked.Source.File},
                                     formatv("it is not built: {0} {1}",
                                             Build.speaker(), Build.Trouble)});
    return Build.Status == BuildStatus::Crashed;
  });
}

std::optional<RunResult> Run::finish() {
  RunResult Result = reportDevices();
  bool StandsIn = !Result.NotBuilt.empty();
  for (size_t Index = 0; Index < Tasks.size(); ++Index)
    Result.Programs.push_back(take(Index));
  if ((StandsIn || (Choice == OfflineDevice && Settings.Builds)) &&
      !buildOffline(Result.Programs, Settings, cacheForBuilds()))
    return std::nullopt;
  if (StandsIn)
    for_each(Result.Programs, forgiveStandIn);
  return Result;
}

RunResult run(std::vector<Task> Tasks, const RunSettings &Settings) {
  DeferredInterrupts Interrupts;
  RunResult All;
  MapVector<std::string, std::vector<size_t>, StringMap<unsigned>> ByDevice;
  for (Task &Asked : Tasks) {
    ByDevice[Asked.Host ? NoDevice.str() : Asked.On.Device].push_back(
        All.Programs.size());
    All.Programs.push_back({std::move(Asked), {.Trouble = "interrupted"}});
  }
  size_t Earlier = 0;
  for (const auto &[Device, Indices] : ByDevice) {
    std::vector<Task> Members;
    for (size_t Index : Indices)
      Members.push_back(All.Programs[Index].Asked);
    Run Group(Members, Device, Settings);
    auto OnProgress = [&](size_t Done) {
      if (Settings.OnProgress)
        Settings.OnProgress(Earlier + Done, All.Programs.size());
    };
    std::optional<RunResult> Finished =
        Group.work(OnProgress) ? Group.finish() : std::nullopt;
    if (!Finished)
      break;
    for (auto [Index, Checked] : zip_equal(Indices, Finished->Programs))
      All.Programs[Index] = std::move(Checked);
    append_range(All.Troubles, Finished->Troubles);
    if (All.NotBuilt.empty())
      All.NotBuilt = Finished->NotBuilt;
    Earlier += Indices.size();
  }
  return All;
}

} // namespace clcheck
