#include "Check/Run.h"
#include "Check/LintPool.h"
#include "Core/Merge.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/InventoryCache.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

namespace {

class Run {
public:
  Run(ArrayRef<Program> Programs, const RunSettings &Settings)
      : Programs(Programs), Settings(Settings) {}

  Report execute();

private:
  std::optional<Profile> expectedProfile() const;
  bool work();
  void addProgram(size_t Index);
  void addBuild(const Program &Source, LintResult &Linted, BuildResult &Build);
  void checkNamesWereUsed();

  ArrayRef<Program> Programs;
  const RunSettings &Settings;
  std::optional<BuildPool> Builds;
  std::optional<LintPool> Lints;
  Report Result;
};

} // namespace

static Profile profileFor(ArrayRef<DeviceInfo> Devices) {
  return Devices.empty() ? Profile::generic() : profileOf(Devices.front());
}

/// Final once the driver has answered; until then a guess from the cache.
std::optional<Profile> Run::expectedProfile() const {
  if (Settings.Pinned)
    return Settings.Pinned;
  if (!Builds)
    return Profile::generic();
  if (Builds->hasChosen())
    return profileFor(Builds->devices());
  if (Settings.UsesCache)
    if (std::optional<Inventory> Cached = loadCachedInventory())
      if (auto Devices = expectedToOptional(
              selectDevices(*Cached, Settings.Build->Choice)))
        return profileFor(*Devices);
  return std::nullopt;
}

/// False if the user interrupts.
bool Run::work() {
  if (Settings.Build)
    Builds.emplace(Programs, *Settings.Build, Settings.Jobs);
  for (bool IsSettled = false;;) {
    SmallVector<ChildProcess *> Children;
    if (Builds) {
      Builds->advance();
      Children = Builds->children();
    }
    if (!IsSettled) {
      std::optional<Profile> Expected = expectedProfile();
      if (Expected && (!Lints || Lints->profile() != *Expected))
        Lints.emplace(Programs, *Expected, Settings.Lint, Settings.Jobs);
      IsSettled = !Builds || Builds->hasChosen();
    }
    if (Lints) {
      Lints->advance();
      append_range(Children, Lints->children());
    }
    if (Children.empty())
      return true;
    if (!ChildProcess::waitForAny(Children))
      return false;
  }
}

void Run::addBuild(const Program &Source, LintResult &Linted,
                   BuildResult &Build) {
  if (Build.Status == BuildStatus::Crashed)
    Result.Troubles.push_back(formatv("{0}: the driver of {1} {2}",
                                      displayPath(Source.File), Build.Target,
                                      Build.Trouble));
  for (Finding &Found : Build.Findings)
    if (Settings.Lint.Rules.contains(Found.Rule) && !Linted.isSkipped(Found))
      mergeDriverFinding(Linted.Findings, std::move(Found), Build.Target);
  Build.Findings.clear();
}

void Run::addProgram(size_t Index) {
  const Program &Source = Programs[Index];
  LintResult &Linted = Lints->resultOf(Index);
  if (!Linted.Trouble.empty())
    Result.Troubles.push_back(displayPath(Source.File) + ": " + Linted.Trouble);
  ProgramReport Entry{Source.File,           Source.Options.Spelled,
                      Lints->profile().Name, {},
                      Linted.Kernels,        Linted.AwaitsCompilation};
  if (Builds) {
    for (BuildResult &Build : Builds->resultsOf(Index)) {
      addBuild(Source, Linted, Build);
      Entry.Builds.push_back(std::move(Build));
    }
  }
  append_range(Result.Findings, Linted.Findings);
  Result.Programs.push_back(std::move(Entry));
  Result.Sources[Source.File] = Source.Text;
}

/// A misspelt --kernel, --arg or --buffer would otherwise pass in silence.
void Run::checkNamesWereUsed() {
  const Program &Any = Programs.front();
  std::vector<StringRef> Parameters;
  bool HasKernel = false;
  for (size_t Index = 0; Index < Programs.size(); ++Index) {
    const LintResult &Linted = Lints->resultOf(Index);
    if (!Linted.Trouble.empty())
      return;
    HasKernel |= !Linted.Kernels.empty();
    append_range(Parameters, Linted.Parameters);
  }
  if (!Any.Kernel.empty() && !HasKernel) {
    Result.Troubles.push_back(
        formatv("there is no kernel named '{0}'", Any.Kernel));
    return;
  }
  auto Check = [&](StringRef Flag, StringRef Name) {
    if (!is_contained(Parameters, Name))
      Result.Troubles.push_back(
          formatv("{0}: no kernel has a parameter '{1}'{2}", Flag, Name,
                  didYouMean(Name, Parameters)));
  };
  for (const auto &[Name, Value] : Any.Facts.Arguments)
    Check("--arg", Name);
  for (const auto &[Name, Length] : Any.Facts.Buffers)
    Check("--buffer", Name);
}

Report Run::execute() {
  if (Programs.empty() || !work())
    return std::move(Result);
  if (Builds) {
    const std::optional<Inventory> &Found = Builds->inventory();
    if (Found && Settings.UsesCache)
      storeCachedInventory(*Found);
    if (!Builds->trouble().empty())
      Result.Troubles.push_back(Builds->trouble());
    else if (Found && Builds->devices().empty())
      Result.NotBuilt = whyNoDevice(*Found);
  }
  for (size_t Index = 0; Index < Programs.size(); ++Index)
    addProgram(Index);
  checkNamesWereUsed();
  sortAndUnique(Result.Findings);
  return std::move(Result);
}

Report check(ArrayRef<Program> Programs, const RunSettings &Settings) {
  DeferredInterrupts Interrupts;
  return Run(Programs, Settings).execute();
}

} // namespace clcheck
