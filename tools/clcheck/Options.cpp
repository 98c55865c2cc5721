#include "Options.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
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
    return Profile::named(Value).moveInto(Result.CommandLine.Pinned);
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
    return choose(Given, Result.FailOn,
                  {{"warning", Severity::Warning}, {"error", Severity::Error}});
  case OPT_enable:
    return Result.CommandLine.Rules.enable(Value);
  case OPT_disable:
    return Result.CommandLine.Rules.disable(Value);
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

Expected<Options> parseOptions(ArrayRef<const char *> Arguments) {
  Options Result;
  StringRef First = Arguments.empty() ? "" : Arguments.front();
  if (is_contained<StringRef>({"compile", "record"}, First))
    return failure("there is no command '{0}'; for a file or folder of that "
                   "name, write ./{0}",
                   First);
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
  Result.Running.Lint.WantsVerdicts = Result.Style == Format::Json;

  const Arg *FirstInput =
      Parsed.hasArg(OPT_INPUT) ? *Parsed.filtered(OPT_INPUT).begin() : nullptr;
  if (FirstInput && StringRef(FirstInput->getValue()) == "devices") {
    Result.Action = Command::Devices;
    if (Result.Operands.size() > 1)
      return failure("'clcheck devices' takes no files");
  } else if (First == "lsp") {
    Result.Action = Command::Lsp;
    if (Result.Operands.size() > 1 || Result.Fixes ||
        Result.Baselines == BaselineUse::Update)
      return failure("'clcheck lsp' takes no files, and rewrites none");
  } else if (Result.Operands.empty() && Result.BuildFolder.empty()) {
    return failure("no file to check; see 'clcheck --help'");
  } else if (Result.Fixes && is_contained(Result.Operands, "-")) {
    return failure("--fix rewrites files, so it cannot take standard input");
  } else if (Result.Baselines == BaselineUse::Update &&
             (is_contained(Result.Operands, "-") ||
              !Result.CommandLine.Kernel.empty())) {
    return failure("--update-baseline needs whole files, so it takes neither "
                   "standard input nor --kernel");
  } else if (Result.Fixes && Result.Baselines == BaselineUse::Update) {
    return failure("run --fix first, and then --update-baseline");
  }
  if (Parsed.hasArg(OPT_no_build))
    Result.CommandLine.Device = NoDevice;
  return Result;
}

void printHelp(raw_ostream &OS) {
  OptionTable().printHelp(OS,
                          "clcheck [options] FILE|DIR...   lint, then build; "
                          "'-' is standard input\n"
                          "       clcheck devices                 list "
                          "devices, or say why there are none\n"
                          "       clcheck explain [RULE|STATUS]   show a "
                          "rule's page, or explain e.g. -1001\n"
                          "       clcheck lsp [options]           serve an "
                          "editor on standard input and output",
                          "Lints OpenCL kernels, builds them on the device, "
                          "and fails on warnings.");
  OS << "\nExit status: 0 clean, 1 findings, 2 could not check.\n";
}

} // namespace clcheck
