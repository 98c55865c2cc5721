#include "Options.h"
#include "Device/ProfileFile.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::opt;

namespace clcheck {

namespace {

enum OptionId : uint8_t {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info Infos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct OptionTable final : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Infos) {}
};

} // namespace

template <typename T>
static Error choose(const Arg &Given, T &Into,
                    std::initializer_list<std::pair<StringRef, T>> Choices) {
  std::vector<std::string> Names;
  for (const auto &[Name, Value] : Choices) {
    if (Name == Given.getValue()) {
      Into = Value;
      return Error::success();
    }
    Names.push_back(Name.str());
  }
  return failure("{0}{1} is not known; the choices are: {2}",
                 Given.getOption().getPrefixedName(), Given.getValue(),
                 join(Names, ", "));
}

static Error readCount(const Arg &Given, unsigned &Into) {
  if (StringRef(Given.getValue()).getAsInteger(10, Into) || Into == 0)
    return failure("{0} takes a positive number, not '{1}'",
                   Given.getOption().getPrefixedName().rtrim('='),
                   Given.getValue());
  return Error::success();
}

static Error unknownOption(StringRef Spelling) {
  std::string Nearest;
  if (OptionTable().findNearest(Spelling, Nearest) <= 2)
    return failure("unknown option '{0}'; did you mean '{1}'?", Spelling,
                   Nearest);
  return failure("unknown option '{0}'; see 'clcheck --help'", Spelling);
}

static Error addTargets(StringRef Names, Settings &Into) {
  for (StringRef Name : split(Names, ',')) {
    if (Name == DeviceTarget)
      Into.TargetsDevice = true;
    else if (none_of(Into.Targets, [&](const OfflineTarget &Known) {
               return Known.Name == Name;
             }))
      if (Error Bad =
              OfflineTarget::named(Name).moveInto(Into.Targets.emplace_back()))
        return Bad;
  }
  return Error::success();
}

static Error apply(const Arg &Given, Options &Result) {
  const Option &Known = Given.getOption();
  StringRef Value = Given.getNumValues() ? Given.getValue() : "";
  if (Value.empty() && Known.getPrefixedName().ends_with("="))
    return failure("{0} needs a value", Known.getPrefixedName());
  if (Known.matches(OPT_build_group))
    return Result.CommandLine.Options.add(Known.getPrefixedName(), Value);
  if (Known.matches(OPT_facts_group))
    return Result.CommandLine.Facts.add(Known.getName().rtrim('='), Value);
  switch (Known.getID()) {
  case OPT_UNKNOWN:
    return unknownOption(Given.getSpelling());
  case OPT_INPUT:
  case OPT_end_of_options:
    append_range(Result.Operands, Given.getValues());
    break;
  case OPT_cl_std_separate:
    return Result.CommandLine.Options.add("-cl-", ("std=" + Value).str());
  case OPT_device:
    Result.CommandLine.Device = Value;
    break;
  case OPT_profile:
    return loadProfile(Value).moveInto(Result.CommandLine.Pinned);
  case OPT_target:
    return addTargets(Value, Result.CommandLine);
  case OPT_o:
  case OPT_save_profile:
    Result.Output = Value;
    break;
  case OPT_emit:
    Result.EmitsSource = Value == "source";
    return choose(Given, Result.Running.Extras.Wanted,
                  {{"llvm", Product::Llvm},
                   {"asm", Product::Assembly},
                   {"source", Product::Nothing}});
  case OPT_output:
    Result.ReportFile = Value;
    break;
  case OPT_log_calls:
    Result.Observed.Calls = true;
    break;
  case OPT_timing:
    Result.Observed.Timing = true;
    break;
  case OPT_report:
    Result.Running.Extras.WantsResources = true;
    break;
  case OPT_build_timeout: {
    unsigned Seconds = 0;
    Error Bad = readCount(Given, Seconds);
    Result.Running.BuildTimeLimit = std::chrono::seconds(Seconds);
    return Bad;
  }
  case OPT_format:
    return choose(Given, Result.Style,
                  {{"text", Format::Text},
                   {"json", Format::Json},
                   {"sarif", Format::Sarif},
                   {"github", Format::GitHub}});
  case OPT_color:
    return choose(Given, Result.UsesColor,
                  {{"auto", std::nullopt}, {"always", true}, {"never", false}});
  case OPT_fail_on:
    return choose(Given, Result.Threshold,
                  {{"warning", FailOn::Warning},
                   {"error", FailOn::Error},
                   {"gap", FailOn::Gap}});
  case OPT_enable:
    return Result.CommandLine.Rules.enable(Value);
  case OPT_disable:
    return Result.CommandLine.Rules.disable(Value);
  case OPT_skip_unrelated:
    Result.CommandLine.SkipsUnrelated = true;
    break;
  case OPT_strict:
    return Result.CommandLine.Rules.enable(UndecidedRule);
  case OPT_p:
    Result.BuildFolder = normalPath(Value.empty() ? "." : Value);
    break;
  case OPT_baseline:
    Result.CommandLine.Baseline = normalPath(Value);
    break;
  case OPT_update_baseline:
    Result.Baselines = BaselineUse::Update;
    break;
  case OPT_depfile:
    // With its value forgotten, it would overwrite the first kernel.
    if (!Value.ends_with(".d"))
      return failure("--depfile takes a name that ends in .d, not '{0}'",
                     Value);
    Result.Depfile = Value;
    break;
  case OPT_verbose:
    Result.IsVerbose = true;
    break;
  case OPT_fix:
    Result.Fixes = true;
    break;
  case OPT_contracts:
    Result.Running.Lint.WantsContracts = true;
    break;
  case OPT_why:
    Result.Running.Lint.WantsReasons = true;
    break;
  case OPT_repro:
    Result.Running.Lint.WantsReproducers = true;
    Result.ReproducerFolder = Value;
    break;
  case OPT_kernel:
    Result.CommandLine.Kernel = Value;
    break;
  case OPT_jobs:
    return readCount(Given, Result.Running.Jobs);
  case OPT_no_cache:
    Result.Running.UsesCache = false;
    break;
  default:
    // Among these is -w: hiding warnings is the habit that clcheck breaks.
    break;
  }
  return Error::success();
}

/// Options may stand before it. A file of such a name is written ./lsp.
static Command commandOf(const InputArgList &Parsed) {
  if (!Parsed.hasArg(OPT_INPUT))
    return Command::Check;
  return StringSwitch<Command>(
             (*Parsed.filtered(OPT_INPUT).begin())->getValue())
      .Case("devices", Command::Devices)
      .Case("compile", Command::Compile)
      .Case("record", Command::Record)
      .Case("lsp", Command::Lsp)
      .Case("init", Command::Init)
      .Default(Command::Check);
}

static Error checkCompileUsage(const InputArgList &Parsed, Options &Given) {
  const Settings &Stated = Given.CommandLine;
  if (Given.Operands.size() != 1)
    return failure("'clcheck compile' takes one file");
  if (const Arg *Odd = Parsed.getLastArg(OPT_kernel, OPT_update_baseline))
    return failure("'clcheck compile' does not take {0}",
                   Odd->getSpelling().rtrim('='));
  if (Given.Output.empty() && Parsed.hasArg(OPT_emit))
    Given.Output = "-";
  if (Given.Output.empty())
    return failure("'clcheck compile' needs a file to write: -o OUT");
  Given.CommandLine.PrefersOwnProgram = true;
  if (Given.EmitsSource)
    return Error::success();
  if (Stated.Targets.size() + Stated.TargetsDevice != 1)
    return failure("'clcheck compile' needs one --target: spirv64, sm_NN, "
                   "gfxNNNN, an Intel GPU or device");
  if (Parsed.hasArg(OPT_no_build) || Stated.Device == NoDevice ||
      Stated.Device == "all" ||
      (!Stated.TargetsDevice && !Stated.Device.empty()))
    return failure("'clcheck compile' builds for its --target alone; --device "
                   "chooses the one for --target=device");
  if (!Stated.TargetsDevice && Stated.Targets[0].Triple.empty() &&
      Parsed.hasArg(OPT_emit))
    return failure(
        "Intel's compiler shows no stages; --emit needs another --target");
  if (Stated.TargetsDevice && Parsed.hasArg(OPT_emit))
    return failure(
        "a driver shows no stages; --emit needs an offline --target");
  if (!Parsed.hasArg(OPT_emit))
    Given.Running.Extras.Wanted = Product::Binary;
  return Error::success();
}

static Error checkRecordUsage(const InputArgList &Parsed, Options &Given) {
  // Otherwise clcheck would take the application's options for its own.
  if (range_size(Parsed.filtered(OPT_INPUT)) > 1 || Given.Operands.empty())
    return failure(
        "put the application after '--': clcheck record -- ./app ARGS");
  if (const Arg *Odd = Parsed.getLastArg(OPT_fix, OPT_p, OPT_facts_group))
    return failure("'clcheck record' does not take {0}",
                   Odd->getSpelling().rtrim('='));
  Given.BuildFolder =
      normalPath(Given.Output.empty() ? "clcheck-recording" : Given.Output);
  Given.Output.clear();
  return Error::success();
}

static Error checkUsage(const InputArgList &Parsed, Options &Given) {
  bool Updates = Given.Baselines == BaselineUse::Update;
  bool ReadsInput = is_contained(Given.Operands, "-");
  if (const Arg *Odd = Given.Action == Command::Record
                           ? Parsed.getLastArg(OPT_emit)
                           : Parsed.getLastArg(OPT_o, OPT_emit);
      Odd && Given.Action != Command::Compile)
    return failure("{0} goes with 'clcheck compile'",
                   Odd->getSpelling().rtrim('='));
  if (const Arg *Odd = Parsed.getLastArg(OPT_record_group);
      Odd && Given.Action != Command::Record)
    return failure("{0} goes with 'clcheck record'",
                   Odd->getSpelling().rtrim('='));
  if (Parsed.hasArg(OPT_save_profile) && Given.Action != Command::Devices)
    return failure("--save-profile goes with 'clcheck devices'");
  if (Given.Running.Extras.WantsResources && Given.Style != Format::Text &&
      Given.Style != Format::Json)
    return failure("--report needs --format=text or json");
  if (Given.Action == Command::Devices)
    return Given.Operands.empty() ? Error::success()
                                  : failure("'clcheck devices' takes no files");
  if (Given.Action == Command::Init) {
    for (const Arg *Odd : Parsed)
      if (!is_contained({OPT_INPUT, OPT_end_of_options, OPT_jobs},
                        Odd->getOption().getID()))
        return failure("'clcheck init' does not take {0}",
                       Odd->getSpelling().rtrim('='));
    return Given.Operands.size() < 2
               ? Error::success()
               : failure("'clcheck init' takes one folder");
  }
  if (Given.Action == Command::Record)
    return checkRecordUsage(Parsed, Given);
  if (Given.Action == Command::Lsp)
    return Given.Operands.empty() && !Given.Fixes && !Updates
               ? Error::success()
               : failure("'clcheck lsp' takes no files, and rewrites none");
  if (Given.Operands.empty() && Given.BuildFolder.empty())
    return failure("no file to check; see 'clcheck --help'");
  if (Given.Fixes && ReadsInput)
    return failure("--fix rewrites files, so it cannot take standard input");
  if (Updates && (ReadsInput || !Given.CommandLine.Kernel.empty()))
    return failure("--update-baseline needs whole files, so it takes neither "
                   "standard input nor --kernel");
  if (Given.Fixes && Updates)
    return failure("run --fix first, and then --update-baseline");
  return Given.Action == Command::Compile ? checkCompileUsage(Parsed, Given)
                                          : Error::success();
}

Expected<Options> parseOptions(ArrayRef<const char *> Arguments) {
  Options Result;
  StringRef First = Arguments.empty() ? "" : Arguments.front();
  OptionTable Table;
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  InputArgList Parsed = Table.ParseArgs(Arguments, MissingIndex, MissingCount);
  if (Parsed.hasArg(OPT_help, OPT_version)) {
    Result.Action = Parsed.hasArg(OPT_help) ? Command::Help : Command::Version;
    return Result;
  }
  // A status such as -1001 is no option.
  if (First == "explain") {
    Result.Action = Command::Explain;
    std::copy_if(Arguments.begin() + 1, Arguments.end(),
                 std::back_inserter(Result.Operands),
                 [](StringRef Topic) { return Topic != "--"; });
    return Result;
  }
  if (MissingCount)
    return failure("{0} needs a value", Parsed.getArgString(MissingIndex));

  // --enable and --disable adjust --only wherever they stand.
  if (Parsed.hasArg(OPT_only))
    if (Error Bad = Result.CommandLine.Rules.keepOnly(
            join(Parsed.getAllArgValues(OPT_only), ",")))
      return Bad;
  Result.Running.Jobs = hardware_concurrency().compute_thread_count();
  for (const Arg *Given : Parsed)
    if (Error Bad = apply(*Given, Result))
      return Bad;
  Result.Running.Lint.WantsVerdicts =
      Result.Style == Format::Json || Result.Running.Lint.WantsContracts;

  Result.Action = commandOf(Parsed);
  Result.Running.Lint.WantsTrialFixes =
      Result.Fixes || Result.Action == Command::Lsp;
  if (Result.Action != Command::Check)
    Result.Operands.erase(Result.Operands.begin());
  if (Error Bad = checkUsage(Parsed, Result))
    return Bad;
  if (Parsed.hasArg(OPT_no_build))
    Result.CommandLine.Device = NoDevice;
  return Result;
}

void printHelp(raw_ostream &OS) {
  OptionTable().printHelp(
      OS,
      "clcheck [options] FILE|DIR...   lint, then build; "
      "'-' is standard input\n"
      "       clcheck init [DIR]              write a .clcheck.yaml for the "
      "kernels there\n"
      "       clcheck compile --target=T FILE -o OUT\n"
      "                                       lint, then compile offline\n"
      "       clcheck devices                 list "
      "devices, or say why there are none\n"
      "       clcheck explain [RULE|STATUS]   show a "
      "rule's page, or explain e.g. -1001\n"
      "       clcheck record [-o DIR] -- APP ARGS...\n"
      "                                       check what an application runs\n"
      "       clcheck lsp [options]           serve an "
      "editor on standard input and output",
      "Lints OpenCL kernels, builds them on the device, "
      "and fails on warnings.");
  OS << "\nExit status: 0 clean, 1 findings, 2 could not check.\n";
}

} // namespace clcheck
