#include "Check/Fixes.h"
#include "Compile.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/DriverProcess.h"
#include "Device/ProfileFile.h"
#include "Device/Status.h"
#include "Options.h"
#include "Output/Depfile.h"
#include "Output/DeviceList.h"
#include "Output/Explain.h"
#include "Output/GitHub.h"
#include "Output/Json.h"
#include "Output/Progress.h"
#include "Output/RecordedRuns.h"
#include "Output/Sarif.h"
#include "Output/Text.h"
#include "Record/Folder.h"
#include "Server/Server.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"

using namespace clcheck;
using namespace llvm;

namespace {
enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, CouldNotCheck = 2 };
} // namespace

static ExitStatus complain(StringRef Trouble) {
  outs().flush();
  errs() << "clcheck: error: " << printable(Trouble) << '\n';
  return CouldNotCheck;
}

static ExitStatus flush(raw_fd_ostream &OS, ExitStatus Status) {
  OS.flush();
  std::error_code Failed = OS.error();
  OS.clear_error();
  return Failed ? complain("cannot write the report: " + Failed.message())
                : Status;
}

static bool usesColor(const Options &Given, const raw_ostream &OS) {
  const char *NoColor = std::getenv("NO_COLOR");
  return Given.UsesColor.value_or(OS.has_colors() && !(NoColor && *NoColor));
}

static Report checkOnce(const Options &Given, BaselineUse Use) {
  ProgressLine Progress;
  RunSettings Running = Given.Running;
  Running.OnProgress = std::bind_front(&ProgressLine::show, &Progress);
  Workspace Project(Given.CommandLine, Given.BuildFolder);
  return check(Project, Given.Operands, Running, Use);
}

static size_t countErrors(const Report &Outcome) {
  return count_if(Outcome.Findings, [](const Finding &Found) {
    return Found.Rule == CompileErrorRule;
  });
}

/// One fix can uncover another, as when a pragma lets the file compile.
static Report checkAndFix(const Options &Given) {
  constexpr unsigned MostRounds = 10;
  FixOutcome Fixed;
  Report Outcome = checkOnce(Given, BaselineUse::Filter);
  for (unsigned Round = 0; Round < MostRounds && Fixed.Troubles.empty();
       ++Round) {
    unsigned Before = Fixed.Count;
    applyFixes(Outcome.Findings, Fixed);
    if (Fixed.Count == Before)
      break;
    Report Next = checkOnce(Given, BaselineUse::Filter);
    if (countErrors(Next) <= countErrors(Outcome)) {
      Outcome = std::move(Next);
      continue;
    }
    undoFixes(Fixed);
    Fixed.Troubles.emplace_back(
        "the fixes would break the build, so none was made");
    Outcome = checkOnce(Given, BaselineUse::Filter);
  }
  if (Fixed.Count)
    errs() << "clcheck: fixed " << counted(Fixed.Count, "finding") << " in "
           << counted(Fixed.Originals.size(), "file") << '\n';
  append_range(Outcome.Troubles, Fixed.Troubles);
  return Outcome;
}

static void printReport(const Report &Outcome, Format Style, raw_ostream &OS) {
  switch (Style) {
  case Format::Text:
    return printText(Outcome, OS);
  case Format::Json:
    return printJson(Outcome, OS);
  case Format::Sarif:
    printRuns(Outcome, errs());
    return printSarif(Outcome, CLCHECK_VERSION, OS);
  case Format::GitHub:
    printRuns(Outcome, OS);
    return printGitHub(Outcome, OS);
  }
}

static ExitStatus statusOf(const Report &Outcome, Severity FailOn) {
  if (!Outcome.Troubles.empty())
    return CouldNotCheck;
  return any_of(Outcome.Findings,
                [&](const Finding &Found) { return Found.Level >= FailOn; })
             ? HasFindings
             : Clean;
}

static ExitStatus conclude(const Options &Given, Report Outcome,
                           raw_ostream &OS) {
  if (!Given.Depfile.empty())
    if (Error Failed = writeDepfile(Outcome, Given.Depfile))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  if (Given.Action == Command::Compile &&
      statusOf(Outcome, Given.FailOn) == Clean)
    if (Error Failed = writeProduct(Given, Outcome))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  if (Given.IsVerbose)
    printOrigins(Outcome, errs());
  if (!Outcome.NotBuilt.empty())
    errs() << "clcheck: the offline compiler stands in for a device: "
           << printable(Outcome.NotBuilt)
           << "; 'clcheck devices' says what to install\n";
  for (const std::string &Notice : Outcome.Notices)
    errs() << "clcheck: " << printable(Notice) << '\n';
  printReport(Outcome, Given.Style, OS);
  for (const std::string &Trouble : Outcome.Troubles)
    complain(Trouble);
  return statusOf(Outcome, Given.FailOn);
}

static ExitStatus runCheck(const Options &Given) {
  raw_ostream &OS = Given.Output == "-" ? errs() : outs();
  OS.enable_colors(usesColor(Given, OS));
  return conclude(
      Given,
      Given.Fixes ? checkAndFix(Given) : checkOnce(Given, Given.Baselines), OS);
}

static Report checkRecording(Options Given, const Journal &Seen) {
  Given.Operands.clear();
  Report Outcome;
  if (Seen.Programs.empty())
    Outcome.Troubles.emplace_back(
        Seen.Run.Opaque
            ? "nothing was recorded: no program was built from source"
            : "nothing was recorded: the application built no program, or its "
              "OpenCL loader "
              "has no layers (ocl-icd has them from 2.3); 'clcheck devices' "
              "shows whether there "
              "is a device");
  else if (Error Failed = saveRecording(Seen, Given.BuildFolder))
    Outcome.Troubles.push_back("cannot save the recording: " +
                               toString(std::move(Failed)));
  else
    Outcome = checkOnce(Given, Given.Baselines);
  if (!Outcome.Programs.empty())
    Outcome.Notices.push_back(
        formatv("'clcheck -p {0}' checks this recording again",
                displayPath(Given.BuildFolder)));
  Outcome.Runs = {Seen.Run};
  if (Seen.IsDamaged)
    Outcome.Troubles.emplace_back(
        "a part of the recording is lost; the disk may be full");
  if (Seen.Run.ExitStatus)
    Outcome.Troubles.push_back("the application " + endingOf(Seen.Run));
  return Outcome;
}

static ExitStatus runRecord(const Options &Given) {
  // Both are tried first, since the application may run for long.
  if (Error Taken = checkRecordingPlace(Given.BuildFolder))
    return complain(toString(std::move(Taken)));
  std::error_code Failed;
  std::optional<raw_fd_ostream> File;
  if (!Given.ReportFile.empty())
    File.emplace(Given.ReportFile, Failed);
  if (Failed)
    return complain("cannot write " + Given.ReportFile + ": " +
                    Failed.message());
  Expected<Journal> Seen = observe(Given.Operands, Given.Observed);
  if (!Seen)
    return complain(toString(Seen.takeError()));
  raw_fd_ostream &OS = File ? *File : errs();
  OS.enable_colors(usesColor(Given, OS));
  for (const CallEvent &Call : Seen->Calls)
    (Given.Style == Format::Text ? OS : errs())
        << printable(Call.Text) + " = " +
               statusName(static_cast<int32_t>(Call.Number)) + "\n";
  return flush(OS, conclude(Given, checkRecording(Given, *Seen), OS));
}

static Error saveProfile(const Inventory &Found, const Options &Given) {
  const std::string &Choice = Given.CommandLine.Device;
  auto Chosen = selectDevices(Found, Choice.empty() ? "auto" : Choice);
  if (!Chosen)
    return Chosen.takeError();
  if (Chosen->empty())
    return failure("there is no device to save: {0}", whyNoDevice(Found));
  if (Chosen->size() > 1)
    return failure("a profile is of one device; choose it with --device");
  const DeviceInfo &Device = Chosen->front();
  if (Error Failed = writeOutput(
          Given.Output, formatProfile(profileOf(Device), provenanceOf(Device))))
    return Failed;
  errs() << "clcheck: saved the profile of " << printable(Device.Name) << '\n';
  return Error::success();
}

static ExitStatus runDevices(const Options &Given) {
  Expected<Inventory> Found = queryInventory(Given.Running.BuildTimeLimit);
  if (!Found)
    return complain(toString(Found.takeError()));
  if (!Given.Output.empty()) {
    Error Failed = saveProfile(*Found, Given);
    return Failed ? complain(toString(std::move(Failed))) : Clean;
  }
  if (Given.Style == Format::Json)
    printDevicesJson(*Found, outs());
  else
    printDevicesText(*Found, outs());
  return allDevices(*Found).empty() ? CouldNotCheck : Clean;
}

static ExitStatus runExplain(const Options &Given) {
  if (Given.Operands.empty())
    listRules(outs());
  for (const std::string &Topic : Given.Operands)
    if (Error Unknown = explain(Topic, outs()))
      return complain(toString(std::move(Unknown)));
  return Clean;
}

static ExitStatus run(const Options &Given) {
  outs().enable_colors(usesColor(Given, outs()));
  switch (Given.Action) {
  case Command::Check:
  case Command::Compile:
    return runCheck(Given);
  case Command::Record:
    return runRecord(Given);
  case Command::Devices:
    return runDevices(Given);
  case Command::Explain:
    return runExplain(Given);
  case Command::Lsp:
    // The protocol asks for 1 after an exit with no shutdown.
    return serve({Given.CommandLine, Given.BuildFolder, Given.Running},
                 CLCHECK_VERSION)
               ? Clean
               : HasFindings;
  case Command::Help:
    printHelp(outs());
    return Clean;
  case Command::Version:
    outs() << "clcheck " CLCHECK_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
    return Clean;
  }
  llvm_unreachable("unknown command");
}

int main(int ArgumentCount, char **Arguments) {
  // Otherwise a socket could become a standard stream.
  if (std::error_code Failed = sys::Process::FixupStandardFileDescriptors())
    return complain(Failed.message());
  Expected<Options> Given =
      parseOptions(ArrayRef<char *>(Arguments + 1, ArgumentCount - 1));
  return flush(outs(),
               Given ? run(*Given) : complain(toString(Given.takeError())));
}
