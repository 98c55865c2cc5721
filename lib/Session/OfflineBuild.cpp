#include "Session/OfflineBuild.h"
#include "Device/Ocloc.h"
#include "Device/OfflineTarget.h"
#include "Offline/Frontend/Compile.h"
#include "Offline/Protocol.h"
#include "Support/JobPool.h"

using namespace llvm;

namespace clcheck {

static bool compiles(const LintResult &Linted) {
  return none_of(Linted.Findings, [](const Finding &Found) {
    return Found.Level == Severity::Error;
  });
}

static CompileSettings settingsFor(const Destination &On, Product Wanted) {
  Profile Assumed = On.Pinned.value_or(Profile::generic());
  if (!On.Target.empty())
    return {On.Target, cantFail(OfflineTarget::named(On.Target)).Triple,
            Assumed, Wanted};
  OfflineTarget StandIn = OfflineTarget::standingInFor(Assumed);
  return {StandIn.Name, StandIn.Triple, StandIn.profile(Assumed), Wanted};
}

bool buildOffline(MutableArrayRef<CheckedProgram> Programs,
                  const RunSettings &Settings, ResultCache *Cache) {
  std::vector<ChildJob> Jobs;
  for (CheckedProgram &Checked : Programs) {
    if (!Checked.Linted.Trouble.empty())
      continue;
    const Program &Source = Checked.Asked.Source;
    CompileSettings How = settingsFor(Checked.Asked.On, Settings.Extras.Wanted);
    auto Add = [&Checked, Name = How.Target](BuildResult Result) {
      Result.Target = Name;
      Result.IsOffline = true;
      Checked.Builds.push_back(std::move(Result));
    };
    std::string Key =
        Cache ? Cache->keyOfCompile(Checked.Asked, How.Device) : "";
    if (!compiles(Checked.Linted)) {
      Add({.Status = BuildStatus::Failed});
      continue;
    }
    // The cache would not notice a new ocloc.
    if (How.Triple.empty()) {
      Checked.IsCached = false;
      auto Prepared = OclocBuild::prepare(Source, How.Target);
      if (!Prepared) {
        Add(resultOrTrouble(Prepared.takeError()));
        continue;
      }
      std::shared_ptr<OclocBuild> Build = std::move(*Prepared);
      Jobs.push_back(
          {[Build](int Socket) { Build->run(Socket); },
           [=](Expected<std::string> Said) {
             Add(Build->finish(toString(Said.takeError()), How.Wanted));
             return false;
           }});
      continue;
    }
    if (auto Known = Cache ? Cache->findBuild(Key) : std::nullopt) {
      Add(std::move(*Known));
      continue;
    }
    Checked.IsCached = false;
    Jobs.push_back(
        {[&Source, How](int Socket) { compileInChild(Source, How, Socket); },
         [=, &Checked, &Source](Expected<std::string> Said) {
           BuildResult Result = decodeBuild(std::move(Said));
           if (Cache)
             Cache->storeBuild(Key, Result, Checked.Linted.Dependencies,
                               Source);
           Add(std::move(Result));
           return false;
         }});
  }
  return runJobs(Jobs, Settings.Jobs, Settings.BuildTimeLimit);
}

} // namespace clcheck
