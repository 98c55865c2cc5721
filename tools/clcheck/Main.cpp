#include "Check/Fixes.h"
#include "Device/Devices.h"
#include "Device/DriverProcess.h"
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

static ExitStatus runCheck(const Options &Given) {
  Report Outcome =
      Given.Fixes ? checkAndFix(Given) : checkOnce(Given, Given.Baselines);
  if (!Given.Depfile.empty())
    if (Error Failed = writeDepfile(Outcome, Given.Depfile))
      Outcome.Troubles.push_back(toString(std::move(Failed)));
  if (Given.IsVerbose)
    printOrigins(Outcome, errs());
  for (const std::string &Notice : Outcome.Notices)
    errs() << "clcheck: " << printable(Notice) << '\n';

  if (!Outcome.NotBuilt.empty())
    errs() << "clcheck: nothing was built: " << printable(Outcome.NotBuilt)
           << "; 'clcheck devices' says what to install\n";
  switch (Given.Style) {
  case Format::Text:
    printText(Outcome, outs());
    break;
  case Format::Json:
    printJson(Outcome, outs());
    break;
  case Format::Sarif:
    printSarif(Outcome, CLCHECK_VERSION, outs());
    break;
  case Format::GitHub:
    printGitHub(Outcome, outs());
    break;
  }
  for (const std::string &Trouble : Outcome.Troubles)
    complain(Trouble);
  if (!Outcome.Troubles.empty())
    return CouldNotCheck;
  return any_of(
             Outcome.Findings,
             [&](const Finding &Found) { return Found.Level >= Given.FailOn; })
             ? HasFindings
             : Clean;
}

static ExitStatus runDevices(const Options &Given) {
  Expected<Inventory> Found = queryInventory(Given.Running.BuildTimeLimit);
  if (!Found)
    return complain(toString(Found.takeError()));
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
