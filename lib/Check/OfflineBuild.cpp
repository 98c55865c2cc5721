#include "Check/OfflineBuild.h"
#include "Analysis/Source/SourceFacts.h"
#include "Device/OfflineTarget.h"
#include "Frontend/Lowering.h"
#include "Offline/Protocol.h"
#include "Support/JobPool.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral BackendName = "clcheck-backend";

/// Replaces this process, and returns only if that fails.
static Error becomeBackend(CompileRequest Request, int Socket) {
  Expected<std::string> Path = helperPath(BackendName);
  if (!Path)
    return Path.takeError();
  int Input = memfd_create("request", MFD_CLOEXEC);
  if (Input < 0)
    return errorCodeToError(errnoAsErrorCode());
  raw_fd_ostream(Input, /*shouldClose=*/false)
      << wire::encode(std::move(Request));
  lseek(Input, 0, SEEK_SET);
  dup2(Input, STDIN_FILENO);
  // Back ends print on their own.
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  dup2(fcntl(Socket, F_DUPFD_CLOEXEC, BackendSocket + 1), BackendSocket);
  execl(Path->c_str(), Path->c_str(), nullptr);
  return createFileError(*Path, errnoAsErrorCode());
}

/// The front end's half. It returns only what ends the build before the back
/// end, and leaves warnings to lint.
static Expected<BuildResult> compile(const Program &Source,
                                     const OfflineTarget &Target,
                                     const Profile &Device, Product Wanted,
                                     int Socket) {
  auto Parsed = ParsedProgram::parse(Source, Device, Target.Triple);
  if (!Parsed)
    return Parsed.takeError();
  SourceFacts Facts(**Parsed);
  std::unique_ptr<LoweredProgram> Lowered =
      (*Parsed)->hasErrors() ? nullptr : lower(**Parsed, Facts.kernels());
  if (!Lowered) {
    BuildResult Result{.Status = BuildStatus::Failed};
    for (const CompilerDiagnostic &Said : (*Parsed)->diagnostics())
      if (Said.Found.Level == Severity::Error)
        Result.Findings.emplace_back(Said.Found).Rule = BuildErrorRule;
    return Result;
  }
  CompileRequest Request{Target.Name,
                         Device.Processor,
                         Source.File,
                         "",
                         !is_contained(Source.Options.Flags, "-cl-opt-disable"),
                         Wanted};
  raw_string_ostream OS(Request.Bitcode);
  WriteBitcodeToFile(*Lowered->Module, OS);
  return becomeBackend(std::move(Request), Socket);
}

static bool compiles(const LintResult &Linted) {
  return none_of(Linted.Findings, [](const Finding &Found) {
    return Found.Level == Severity::Error;
  });
}

bool buildOffline(ArrayRef<Program> Programs,
                  MutableArrayRef<CheckedProgram> Results,
                  const RunSettings &Settings, ResultCache *Cache) {
  std::vector<ChildJob> Jobs;
  for (auto [Source, Checked] : zip(Programs, Results)) {
    if (!Checked.Linted.Trouble.empty())
      continue;
    Profile Assumed = Source.Pinned.value_or(Profile::generic());
    OfflineTarget Target = Source.Target.empty()
                               ? OfflineTarget::standingInFor(Assumed)
                               : cantFail(OfflineTarget::named(Source.Target));
    Profile Device = Source.Target.empty() ? Target.profile(Assumed) : Assumed;
    auto Add = [Into = &Checked, Name = Target.Name](BuildResult Result) {
      Result.Target = Name;
      Result.IsOffline = true;
      Into->Builds.push_back(std::move(Result));
    };
    std::string Key = Cache ? Cache->keyOfCompile(Source, Device) : "";
    if (!compiles(Checked.Linted)) {
      Add({.Status = BuildStatus::Failed});
      continue;
    }
    if (auto Known = Cache ? Cache->findBuild(Key) : std::nullopt) {
      Add(std::move(*Known));
      continue;
    }
    Checked.IsCached = false;
    Jobs.push_back(
        {[=, Source = &Source, &Settings](int Socket) {
           Expected<BuildResult> Early =
               compile(*Source, Target, Device, Settings.Extras.Wanted, Socket);
           wire::send(Socket,
                      wire::encode(
                          Early ? std::move(*Early)
                                : troubledBuild("could not be started: " +
                                                toString(Early.takeError()))));
         },
         [=, Source = &Source, Checked = &Checked](Expected<std::string> Said) {
           BuildResult Result = decodeBuild(std::move(Said));
           if (Cache)
             Cache->storeBuild(Key, Result, Checked->Linted.Dependencies,
                               *Source);
           Add(std::move(Result));
         }});
  }
  return runJobs(Jobs, Settings.Jobs, Settings.BuildTimeLimit);
}

} // namespace clcheck
