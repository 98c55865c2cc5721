#include "Lint/Lint.h"
#include "Analysis/Kernel/Footprint.h"
#include "Analysis/Source/LeftOutKernels.h"
#include "Core/Merge.h"
#include "Frontend/Amalgamate.h"
#include "Frontend/Lowering.h"
#include "Frontend/Salvage.h"
#include "Lint/CompilerFindings.h"
#include "Lint/Kernels.h"
#include "Lint/LintHost.h"
#include "Lint/Reuse.h"
#include "Lint/RuleRunner.h"
#include "Lint/TrialFixes.h"
#include "Support/JobPool.h"
#include "Support/Limits.h"
#include "Support/Wire.h"

using namespace clang;

namespace clcheck {

static constexpr std::pair<Property, Verdict Verdicts::*> Properties[] = {
    {Property::RaceFree, &Verdicts::DataRace},
    {Property::Convergent, &Verdicts::BarrierDivergence},
    {Property::InBounds, &Verdicts::OutOfBounds}};

namespace {

/// What became of one kernel.
struct KernelOutcome {
  std::vector<Finding> Findings;
  std::vector<Gap> Gaps;
  std::vector<Note> Reasons;
  /// Proved stands for what a proof has yet to confirm.
  Verdicts Hoped;
  bool IsAnalysed = false;
  Resources Needs;
  std::string Trouble;

  auto fields() {
    return std::tie(Findings, Gaps, Reasons, Hoped, IsAnalysed, Needs, Trouble);
  }
};

class Linter {
public:
  Linter(const Task &Asked, std::unique_ptr<ParsedProgram> Read,
         const LintSettings &Settings)
      : Asked(Asked), Settings(Settings), Parsed(std::move(Read)),
        Source(*Parsed, Asked.Facts, Asked.Checks.Kernel),
        Runner(Asked.Checks.Rules, Source) {}

  LintResult run();
  const Program &source() const { return Parsed->source(); }
  /// Follows run. Whether a body that was skipped might change the result.
  bool lacksBodies() const {
    return Source.keepsAll() && Parsed->hasSkippedBodies();
  }
  /// Follows run. With Only, the other verdicts mean nothing.
  Verdicts prove(size_t Kernel, std::optional<Property> Only);
  /// Follows run.
  Contract contractOf(size_t Kernel);

private:
  bool isKnownClean(const FunctionDecl &Kernel) {
    return Earlier && Earlier->isKnownClean(Kernel);
  }
  /// Readies the kernels for the rules. Returns why that fails, or empty.
  std::string prepareKernels(StringRef Trouble);
  void prepareRest();
  /// Who analyses a kernel, and its declaration there.
  std::pair<Linter *, const FunctionDecl *> ownerOf(const FunctionDecl &Kernel);
  KernelOutcome checkKernel(const FunctionDecl &Kernel, StringRef Obstacle);
  /// In the order of the kernels. One is empty if it is left to this process.
  std::vector<std::optional<KernelOutcome>> checkInChildren();

  const Task &Asked;
  LintSettings Settings;
  std::unique_ptr<ParsedProgram> Parsed;
  SourceFacts Source;
  RuleRunner Runner;
  std::optional<Reuse> Earlier;
  std::unique_ptr<LoweredProgram> Lowered;
  std::optional<KernelWalker> Walker;
  /// For the kernels that the program's errors do not touch. May be null.
  std::unique_ptr<Linter> Rest;
  /// In the order of the kernels, without their findings.
  std::vector<KernelOutcome> Outcomes;
};

} // namespace

static Resources resourcesOf(const KernelModel &Model) {
  auto BytesIn = [&](AddressSpace Space) -> int64_t {
    return std::min<uint64_t>(footprintIn(Model, Space).Bytes, INT64_MAX);
  };
  return {.Local = BytesIn(AddressSpace::Local),
          .Constant = BytesIn(AddressSpace::Constant)};
}

/// Of several launches, one makes a fault, and it takes all to make a proof.
static void addLaunch(KernelFacts &Facts, bool IsFirst, Verdicts &Hoped) {
  for (auto [Wanted, Field] : Properties) {
    Verdict Next = Facts.verdictOfSearch(Wanted).value_or(
        Facts.model().Kernel.Facts.IsPartial ? Verdict::Undecided
                                             : Verdict::Proved);
    if (IsFirst || Next == Verdict::Fault || Hoped.*Field == Verdict::Proved)
      Hoped.*Field = Next;
  }
}

std::string Linter::prepareKernels(StringRef Trouble) {
  if (Parsed->hasErrors())
    return "the program does not compile";
  if (!Trouble.empty())
    return "the launch facts are refused";
  Earlier.emplace(Source, Asked, Settings);
  if (!Runner.needsKernels() || Source.kernels().empty())
    return "";
  std::vector<const FunctionDecl *> Kernels = Source.kernels().vec();
  llvm::erase_if(Kernels, [&](const FunctionDecl *Kernel) {
    return isKnownClean(*Kernel);
  });
  Lowered = lower(*Parsed, Kernels);
  if (!Lowered)
    return "Clang cannot generate code for the program";
  Walker.emplace(Source, *Lowered, Asked.Recorded.get());
  return "";
}

void Linter::prepareRest() {
  std::unique_ptr<ParsedProgram> Left =
      Runner.needsKernels() && !Source.kernels().empty() ? salvage(*Parsed)
                                                         : nullptr;
  if (!Left)
    return;
  Rest = std::make_unique<Linter>(Asked, std::move(Left), Settings);
  if (!Rest->prepareKernels(toString(Rest->Source.readLaunchFacts())).empty())
    Rest.reset();
}

std::pair<Linter *, const FunctionDecl *>
Linter::ownerOf(const FunctionDecl &Kernel) {
  if (Rest)
    for (const FunctionDecl *Intact : Rest->Source.kernels())
      if (Rest->Source.locate(Intact->getLocation()).place() ==
              Source.locate(Kernel.getLocation()).place() &&
          Intact->getNameAsString() == Kernel.getNameAsString())
        return {Rest.get(), Intact};
  return {this, &Kernel};
}

KernelOutcome Linter::checkKernel(const FunctionDecl &Kernel,
                                  StringRef Obstacle) {
  auto Unanalysed = [&](StringRef Reason) {
    return std::vector<Gap>{{Gap::Kind::Unanalysed,
                             Source.locate(Kernel.getLocation()), Reason.str(),
                             Kernel.getNameAsString()}};
  };
  if (!Obstacle.empty())
    return {.Gaps = Unanalysed(Obstacle)};
  if (!Runner.needsKernels() || isKnownClean(Kernel))
    return {};
  KernelOutcome Outcome;
  bool IsFirst = true;
  Outcome.Gaps = Walker->visit(Kernel, [&](KernelFacts &Facts) {
    if (Facts.assumesTheImpossible()) {
      Outcome.Trouble =
          llvm::formatv("launch facts for kernel '{0}': its assumptions "
                        "contradict each other or the stated facts",
                        Kernel.getNameAsString());
      return;
    }
    if (Settings.WantsReproducers)
      Facts.wantReproducers();
    Outcome.IsAnalysed = true;
    Outcome.Needs = resourcesOf(Facts.model());
    llvm::append_range(Outcome.Findings, Runner.checkKernel(Facts));
    if (Settings.WantsReasons)
      llvm::append_range(Outcome.Reasons, Facts.reasons());
    if (Settings.WantsVerdicts)
      addLaunch(Facts, std::exchange(IsFirst, false), Outcome.Hoped);
  });
  if (!Outcome.Trouble.empty()) {
    Outcome.Gaps = Unanalysed("its assumptions contradict each other");
    Outcome.Hoped = {};
    Outcome.IsAnalysed = false;
  }
  return Outcome;
}

std::vector<std::optional<KernelOutcome>> Linter::checkInChildren() {
  // Less than this is checked in about the time that it takes to fork.
  constexpr unsigned LeastInstructions = 1500;
  // Kernels differ much in cost, so each process gets several turns.
  constexpr size_t SharesForEach = 4;
  ArrayRef<const FunctionDecl *> Kernels = Source.kernels();
  std::vector<std::optional<KernelOutcome>> Done(Kernels.size());
  if (Settings.Jobs < 2 || Kernels.size() < 2 || !Walker ||
      Lowered->Module->getInstructionCount() < LeastInstructions)
    return Done;
  size_t Shares = std::min(Kernels.size(), SharesForEach * Settings.Jobs);
  std::vector<ChildJob> Jobs;
  for (size_t First : llvm::seq(Shares)) {
    auto Body = [&, First](int Socket) {
      for (size_t Next = First; Next < Kernels.size(); Next += Shares)
        wire::send(Socket, wire::encode(checkKernel(*Kernels[Next], "")));
    };
    // What ends a child will end this process too, and is then reported.
    auto Receive = [&, Next = First](Expected<std::string> Said) mutable {
      std::optional<std::string> Bytes =
          llvm::expectedToOptional(std::move(Said));
      if (Bytes)
        Done[Next] = wire::decode<KernelOutcome>(*Bytes);
      return Bytes && (Next += Shares) < Kernels.size();
    };
    Jobs.push_back({Body, Receive});
  }
  runJobs(Jobs, Settings.Jobs, LintTimeLimit);
  return Done;
}

/// A kernel's coverage follows from its gaps alone, so none can fall short
/// without a word.
static KernelReport reportOf(const FunctionDecl &Kernel, Location At,
                             const KernelOutcome &Outcome) {
  KernelReport Report{Kernel.getNameAsString(), std::move(At),
                      Coverage::Complete, Outcome.Hoped, Outcome.Needs};
  for (const Gap &Next : Outcome.Gaps)
    Report.Analysis = std::min(Report.Analysis, Next.Is == Gap::Kind::Partial
                                                    ? Coverage::Partial
                                                    : Coverage::None);
  for (auto [Wanted, Field] : Properties)
    if (Report.Judged.*Field == Verdict::Proved)
      Report.Judged.*Field = Verdict::Undecided;
  return Report;
}

/// The kernels that the compiler never saw. Wanted is the value of --kernel.
static std::vector<Gap> absentKernels(const SourceFacts &Source,
                                      StringRef Wanted) {
  std::vector<Gap> Gaps;
  for (const LeftOutKernel &Kernel : findLeftOutKernels(Source))
    if (Wanted.empty() || Kernel.Name == Wanted)
      Gaps.push_back({Gap::Kind::LeftOut, Source.locate(Kernel.At),
                      Kernel.Condition, Kernel.Name});
  if (!Wanted.empty() || !Source.kernels().empty())
    return Gaps;
  const Program &Checked = Source.parsed().source();
  std::string Reason;
  if (Source.parsed().hasErrors())
    Reason = "the program does not compile";
  else if (!Gaps.empty())
    Reason = "'" + Gaps.front().Kernel + "' " + Gaps.front().Reason;
  else if (StringRef(Checked.Text).trim().empty())
    Reason = "the source is empty";
  Gaps.push_back({Gap::Kind::NoKernel, {Checked.File}, Reason});
  return Gaps;
}

/// All of a result that takes no rule.
static LintResult outlineOf(const SourceFacts &Source) {
  const ParsedProgram &Parsed = Source.parsed();
  LintResult Result{.Inactive = Parsed.inactiveLines(),
                    .HasCompileErrors = Parsed.hasErrors(),
                    .NeedsLaterLanguage =
                        !Parsed.errorsInDefaultLanguage().empty(),
                    .Suppressions = Parsed.suppressions(),
                    .Dependencies = Parsed.dependencies()};
  for (const FunctionDecl *Function : Source.functions()) {
    if (isKernel(*Function))
      for (const ParmVarDecl *Parameter : Function->parameters())
        Result.Parameters.push_back(Parameter->getNameAsString());
    if (!Source.isSkipped(*Function))
      continue;
    Location Begin = Source.locate(Function->getBeginLoc());
    Result.Skipped.push_back(
        {Begin.File, Begin.Line, Source.locate(Function->getEndLoc()).Line});
  }
  for (const CompilerDiagnostic &Said : llvm::reverse(Parsed.diagnostics()))
    if (Said.isMissingHeader())
      Result.MissingHeader = Said.Found.Message;
  return Result;
}

LintResult Linter::run() {
  LintResult Result = outlineOf(Source);
  Result.Gaps = absentKernels(Source, Asked.Checks.Kernel);
  Result.Trouble = toString(Source.readLaunchFacts());
  Result.Findings = Runner.checkSyntax();

  std::string Obstacle = prepareKernels(Result.Trouble);
  if (Parsed->hasErrors() && Result.Trouble.empty())
    prepareRest();
  std::vector<const FunctionDecl *> CleanKernels;
  for (auto [Kernel, Done] :
       llvm::zip_equal(Source.kernels(), checkInChildren())) {
    auto [Owner, Intact] = ownerOf(*Kernel);
    KernelOutcome Outcome =
        Done ? std::move(*Done)
             : Owner->checkKernel(*Intact, Owner == this ? Obstacle : "");
    // Its edits would be for a text with holes.
    for (Finding &Found : Outcome.Findings)
      if (Owner != this)
        Found.Fixes.clear();
    Result.Kernels.push_back(
        reportOf(*Kernel, Source.locate(Kernel->getLocation()), Outcome));
    Outcomes.push_back(
        {.Hoped = Outcome.Hoped, .IsAnalysed = Outcome.IsAnalysed});
    if (Outcome.Findings.empty() && Outcome.Gaps.empty())
      CleanKernels.push_back(Kernel);
    if (!Outcome.Trouble.empty())
      Result.Trouble = Outcome.Trouble;
    llvm::append_range(Result.Findings, Outcome.Findings);
    llvm::append_range(Result.Gaps, Outcome.Gaps);
    llvm::append_range(Result.Reasons, Outcome.Reasons);
  }

  if (Obstacle.empty())
    Result.Clean = Earlier->cleanCode(CleanKernels);

  std::vector<MissingName> Missing = findMissingNames(*Parsed);
  for (const MissingName &Next : Missing)
    Result.MissingNames.push_back(Next.Name);
  for (Finding &Found : compilerFindings(*Parsed, Missing))
    if (Asked.Checks.Rules.contains(Found.Rule) && !Result.isSkipped(Found))
      mergeCompilerFinding(Result.Findings, std::move(Found));
  // The program was read as if the device had these. That it does not compile
  // is reported whichever rules are selected.
  for (Rejection Next : Parsed->rejections()) {
    Next.Error.RestsOnProfile = true;
    if (!Source.profile().tolerates(Next.Lacks.Of->Extension) &&
        !Result.isSkipped(Next.Error))
      mergeCompilerFinding(Result.Findings, std::move(Next.Error));
  }
  sortAndUnique(Result.Findings);
  return Result;
}

Verdicts Linter::prove(size_t Kernel, std::optional<Property> Only) {
  Verdicts Judged = Outcomes[Kernel].Hoped;
  if (llvm::none_of(Properties, [&](const auto &Next) {
        return Judged.*Next.second == Verdict::Proved;
      }))
    return Judged;
  bool WasVisited = false;
  auto [Owner, Intact] = ownerOf(*Source.kernels()[Kernel]);
  Owner->Walker->visit(*Intact, [&](KernelFacts &Facts) {
    WasVisited = true;
    for (auto [Wanted, Field] : Properties)
      if (Judged.*Field == Verdict::Proved && Only.value_or(Wanted) == Wanted &&
          !Facts.prove(Wanted))
        Judged.*Field = Verdict::Undecided;
  });
  return WasVisited ? Judged : Verdicts();
}

/// The search for faults is not repeated: run has told which there are.
Contract Linter::contractOf(size_t Kernel) {
  Contract Offered;
  SmallVector<Property, 3> Wanted;
  for (auto [Next, Field] : Properties)
    if (Outcomes[Kernel].Hoped.*Field != Verdict::Fault)
      Wanted.push_back(Next);
  auto [Owner, Intact] = ownerOf(*Source.kernels()[Kernel]);
  if (Outcomes[Kernel].IsAnalysed)
    Owner->Walker->visitWith(*Intact, nullptr, [&](KernelFacts &Facts) {
      Offered = Facts.contractFor(Wanted);
    });
  return Offered;
}

static void addSource(Reproducer &Shown, const Program &Source) {
  if (Shown.Launch.empty())
    return;
  Expected<std::string> Whole = amalgamate(Source);
  if (!Whole) {
    Shown = {.Obstacle = toString(Whole.takeError())};
    return;
  }
  Shown.Source = std::move(*Whole);
  // Oclgrind 21.10 builds nothing as 3.0, and 2.0 has its optional features.
  StringRef Standard = Source.language().Standard;
  if (Standard.starts_with("CL3."))
    Standard = "CL2.0";
  // An optimiser may do away with what is undefined.
  Shown.Options +=
      llvm::formatv(" --build-options '-cl-std={0} -cl-opt-disable'", Standard);
}

/// Only the verdict on barriers is proved, which is mostly quick.
static LintResult relint(const Profile &Device, const Task &Changed) {
  auto Parsed = ParsedProgram::parse(Changed.Source, Device);
  if (!Parsed)
    return {.Trouble = toString(Parsed.takeError())};
  Linter Again(Changed, std::move(*Parsed), {.WantsVerdicts = true});
  LintResult Result = Again.run();
  for (auto [Index, Kernel] : llvm::enumerate(Result.Kernels))
    Kernel.Judged = Again.prove(Index, Property::Convergent);
  return Result;
}

Linted lint(const Task &Asked, const Profile &Device,
            const LintSettings &Settings) {
  if (Asked.Host)
    return {lintHost(Asked)};
  Language Lang = Asked.Source.language();
  if (Asked.On.Pinned && !Device.takesLanguage(Lang.Version))
    return {
        {.Trouble = llvm::formatv(
             "-cl-std={0} is too new for the profile {1}, which is OpenCL {2}",
             Lang.Standard, Device.Name, versionName(Device.DeviceVersion))}};
  auto Parsed = Reuse::parse(Asked, Device, Settings);
  if (!Parsed)
    return {{.Trouble = toString(Parsed.takeError())}};
  auto State = std::make_shared<Linter>(Asked, std::move(*Parsed), Settings);
  LintResult Result = State->run();
  if (State->lacksBodies()) {
    LintSettings Afresh = Settings;
    Afresh.Clean.clear();
    return lint(Asked, Device, Afresh);
  }
  if (Settings.WantsTrialFixes)
    tryFixes(Asked, Result.Findings,
             std::bind_front(relint, std::cref(Device)));
  for (Finding &Found : Result.Findings) {
    llvm::erase_if(Found.Fixes, [](const Fix &Offered) {
      return Offered.Is == Safety::OnTrial;
    });
    addSource(Found.Shown, State->source());
  }
  return {std::move(Result), [State, WantsContract = Settings.WantsContracts](
                                 size_t Kernel, KernelReport Report) {
            Report.Judged = State->prove(Kernel, std::nullopt);
            if (WantsContract)
              Report.Offered = State->contractOf(Kernel);
            return Report;
          }};
}

} // namespace clcheck
