#include "Compile.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/DriverProcess.h"
#include "Device/ProfileFile.h"
#include "Device/Status.h"
#include "Init/Init.h"
#include "Options.h"
#include "Output/Depfile.h"
#include "Output/DeviceList.h"
#include "Output/Explain.h"
#include "Output/GitHub.h"
#include "Output/Json.h"
#include "Output/Progress.h"
#include "Output/RecordedRuns.h"
#include "Output/Reproducers.h"
#include "Output/Sarif.h"
#include "Output/Text.h"
#include "Record/Folder.h"
#include "Server/Server.h"
#include "Session/Fixes.h"
#include "Session/Replay.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "llvm/Config/llvm-config.h"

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

static Report checkOnce(const Options &Given) {
  ProgressLine Progress;
  RunSettings Running = Given.Running;
  Running.OnProgress = std::bind_front(&ProgressLine::show, &Progress);
  Running.SearchesProject = true;
  Workspace Project(Given.CommandLine, Given.BuildFolder);
  return check(Project, Given.Operands, Running, Given.Baselines);
}

static void printReport(const Report &Outcome, const Options &Given,
                        raw_ostream &OS) {
  switch (Given.Style) {
  case Format::Text:
    return printText(Outcome, Given.IsVerbose, OS);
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

static ExitStatus statusOf(const Report &Outcome, FailOn Threshold) {
  if (!Outcome.Troubles.empty())
    return CouldNotCheck;
  bool Fails =
      (Threshold == FailOn::Gap && !Outcome.Gaps.empty()) ||
      any_of(Outcome.Findings, [&](const Finding &Found) {
        return Threshold != FailOn::Error || Found.Level == Severity::Error;
      });
  return Fails ? HasFindings : Clean;
}

static ExitStatus conclude(const Options &Given, Report Outcome,
                           raw_ostream &OS) {
  if (!Given.Depfile.empty())
    if (Error Failed = writeDepfile(Outcome, Given.Depfile))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  if (Given.Action == Command::Compile &&
      statusOf(Outcome, Given.Threshold) == Clean)
    if (Error Failed = writeProduct(Given, Outcome))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  if (Given.Running.Lint.WantsReproducers)
    if (Error Failed =
            writeReproducers(Outcome.Findings, Given.ReproducerFolder))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  Outcome.HasContracts = Given.Running.Lint.WantsContracts;
  if (Given.Style != Format::Text)
    printReasons(Outcome, errs());
  if (Given.Style != Format::Text && Given.Style != Format::Json)
    printContracts(Outcome, errs());
  if (Given.IsVerbose)
    printOrigins(Outcome, errs());
  if (!Outcome.NotBuilt.empty())
    errs() << "clcheck: the offline compiler stands in for a device: "
           << printable(Outcome.NotBuilt)
           << "; 'clcheck devices' says what to install\n";
  for (const std::string &Notice : Outcome.Notices)
    errs() << "clcheck: " << printable(Notice) << '\n';
  printReport(Outcome, Given, OS);
  for (const std::string &Trouble : Outcome.Troubles)
    complain(Trouble);
  return statusOf(Outcome, Given.Threshold);
}

static ExitStatus runCheck(const Options &Given) {
  raw_ostream &OS = Given.Output == "-" ? errs() : outs();
  OS.enable_colors(usesColor(Given, OS));
  auto Check = [&] { return checkOnce(Given); };
  return conclude(Given, Given.Fixes ? checkAndFix(Check) : Check(), OS);
}

static Expected<std::string> save(const Journal &Seen,
                                  const RecordingPlace &Place) {
  if (Seen.Programs.empty())
    return failure(
        "nothing was recorded: {0}",
        Seen.Run.Opaque
            ? "no program was built from source"
            : "the application built no program, or its OpenCL loader "
              "has no layers (ocl-icd has them from 2.3); 'clcheck "
              "devices' shows whether there is a device");
  Expected<std::string> Folder = Place.save(Seen);
  if (!Folder)
    return failure("cannot save the recording: {0}",
                   toString(Folder.takeError()));
  return Folder;
}

static Report checkRecording(Options Given, const Journal &Seen,
                             const RecordingPlace &Place) {
  Expected<std::string> Folder = save(Seen, Place);
  if (!Folder) {
    Recording Unsaved = Recording::of(Seen.Run, Given.BuildFolder);
    Unsaved.Troubles.insert(Unsaved.Troubles.begin(),
                            toString(Folder.takeError()));
    return {
        .Gaps = Unsaved.Gaps, .Troubles = Unsaved.Troubles, .Runs = {Seen.Run}};
  }
  std::string Wanted = std::exchange(Given.BuildFolder, *Folder);
  Given.Operands.clear();
  Report Outcome = checkOnce(Given);
  if (*Folder != Wanted)
    Outcome.Notices.push_back(
        formatv("{0} holds other files now, so the recording is in {1}",
                displayPath(Wanted), displayPath(*Folder)));
  Outcome.Notices.push_back(formatv(
      "'clcheck -p {0}' checks this recording again", displayPath(*Folder)));
  // The folder keeps no times.
  Outcome.Runs = {Seen.Run};
  return Outcome;
}

static ExitStatus runRecord(const Options &Given) {
  // Both are tried first, since the application may run for long.
  Expected<RecordingPlace> Place = RecordingPlace::reserve(Given.BuildFolder);
  if (!Place)
    return complain(toString(Place.takeError()));
  bool HasFile = !Given.ReportFile.empty();
  if (Error Failed = HasFile ? checkOutput(Given.ReportFile) : Error::success())
    return complain(toString(std::move(Failed)));
  Expected<Journal> Seen = observe(Given.Operands, Given.Observed);
  if (!Seen)
    return complain(toString(Seen.takeError()));
  std::string Text;
  raw_string_ostream Buffer(Text);
  raw_ostream &OS = HasFile ? static_cast<raw_ostream &>(Buffer) : errs();
  OS.enable_colors(usesColor(Given, OS));
  for (const CallEvent &Call : Seen->Calls)
    (Given.Style == Format::Text ? OS : errs())
        << printable(Call.Text) + " = " +
               statusName(static_cast<int32_t>(Call.Number)) + "\n";
  ExitStatus Status = conclude(Given, checkRecording(Given, *Seen, *Place), OS);
  if (Error Failed =
          HasFile ? writeOutput(Given.ReportFile, Text) : Error::success())
    return complain(toString(std::move(Failed)));
  return flush(errs(), Status);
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

static ExitStatus runInit(const Options &Given) {
  Expected<std::string> Summary = [&] {
    ProgressLine Progress;
    return initialize(
        normalPath(Given.Operands.empty() ? "." : Given.Operands[0]),
        Given.Running.Jobs, std::bind_front(&ProgressLine::show, &Progress));
  }();
  if (!Summary)
    return complain(toString(Summary.takeError()));
  outs() << *Summary;
  return Clean;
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
  case Command::Init:
    return runInit(Given);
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
  if (Error Failed = resetInheritedState())
    return complain(toString(std::move(Failed)));
  Expected<Options> Given =
      parseOptions(ArrayRef<char *>(Arguments + 1, ArgumentCount - 1));
  return flush(outs(),
               Given ? run(*Given) : complain(toString(Given.takeError())));
}
