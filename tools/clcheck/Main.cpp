#include "Check/Fixes.h"
#include "Compile.h"
#include "Device/Devices.h"
#include "Device/Diagnosis.h"
#include "Device/DriverProcess.h"
#include "Device/ProfileFile.h"
#include "Options.h"
#include "Output/Depfile.h"
#include "Output/DeviceList.h"
#include "Output/Explain.h"
#include "Output/GitHub.h"
#include "Output/Json.h"
#include "Output/Progress.h"
#include "Output/Sarif.h"
#include "Output/Text.h"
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
    return printSarif(Outcome, CLCHECK_VERSION, OS);
  case Format::GitHub:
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

static ExitStatus runCheck(const Options &Given) {
  Report Outcome =
      Given.Fixes ? checkAndFix(Given) : checkOnce(Given, Given.Baselines);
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
    errs() << "clcheck: "
           << (Given.Running.Extras.Wanted == Product::Nothing
                   ? "the offline compiler stands in for a device: "
                   : "there is no device: ")
           << printable(Outcome.NotBuilt)
           << "; 'clcheck devices' says what to install\n";
  for (const std::string &Notice : Outcome.Notices)
    errs() << "clcheck: " << printable(Notice) << '\n';
  printReport(Outcome, Given.Style, Given.Output == "-" ? errs() : outs());
  for (const std::string &Trouble : Outcome.Troubles)
    complain(Trouble);
  return statusOf(Outcome, Given.FailOn);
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
  std::string Source = formatv("Reported by {0}, driver {1}",
                               Device.PlatformName, Device.DriverVersion);
  if (Error Failed =
          writeOutput(Given.Output, formatProfile(profileOf(Device), Source)))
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
  const char *NoColor = std::getenv("NO_COLOR");
  outs().enable_colors(
      Given.UsesColor.value_or(outs().has_colors() && !(NoColor && *NoColor)));
  switch (Given.Action) {
  case Command::Check:
  case Command::Compile:
    return runCheck(Given);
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
  ExitStatus Status =
      Given ? run(*Given) : complain(toString(Given.takeError()));
  outs().flush();
  if (std::error_code Failed = outs().error()) {
    outs().clear_error();
    return complain("cannot write the report: " + Failed.message());
  }
  return Status;
}
