#include "Check/Lint.h"
#include "Analysis/Kernel/Footprint.h"
#include "Analysis/Source/Fingerprints.h"
#include "Check/Kernels.h"
#include "Check/LintHost.h"
#include "Core/Merge.h"
#include "Core/Rule.h"
#include "Frontend/Lowering.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;

namespace clcheck {

namespace {

/// Runs the selected rules over one program.
class RuleRunner final : public SyntaxListener {
public:
  RuleRunner(const RuleSelection &Selection, SourceFacts &Source,
             std::vector<Finding> &Findings)
      : Source(Source) {
    for (const RuleInfo &Info : allRules()) {
      if (!Info.Create || !Selection.contains(Info.Name))
        continue;
      Active.emplace_back(Info.Create(), Reporter(Info.Name, Findings));
      NeedsKernels |= Info.ChecksKernels;
    }
  }

  bool needsKernels() const { return NeedsKernels; }

  void checkSyntax() {
    Source.traverse(*this);
    for (auto &[Judge, Report] : Active)
      Judge->checkProgram(Source, Report);
  }
  void checkKernel(KernelFacts &Kernel) {
    for (auto &[Judge, Report] : Active)
      Judge->checkKernel(Kernel, Report);
  }

  void onDecl(const Decl &Declared) override {
    for (auto &[Judge, Report] : Active)
      Judge->checkDecl(Declared, Source, Report);
  }
  void onStmt(const Stmt &Node) override {
    for (auto &[Judge, Report] : Active)
      Judge->checkStmt(Node, Source, Report);
  }

private:
  SourceFacts &Source;
  std::vector<std::pair<std::unique_ptr<Rule>, Reporter>> Active;
  bool NeedsKernels = false;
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
static void addVerdicts(KernelFacts &Facts, bool IsFirst,
                        KernelReport &Report) {
  for (auto [Wanted, Known] :
       {std::pair(Property::RaceFree, &Report.DataRace),
        {Property::Convergent, &Report.BarrierDivergence},
        {Property::InBounds, &Report.OutOfBounds}}) {
    Verdict Next = Facts.verdict(Wanted);
    if (Next == Verdict::Proved && Facts.model().Kernel.Facts.IsPartial)
      Next = Verdict::Undecided;
    if (IsFirst || Next == Verdict::Fault || *Known == Verdict::Proved)
      *Known = Next;
  }
}

static void checkKernels(ParsedProgram &Parsed, SourceFacts &Source,
                         RuleRunner &Runner, const LintSettings &Settings,
                         LintResult &Result) {
  std::vector<const FunctionDecl *> Kernels = Source.kernels().vec();
  // C++ has ways to call that fingerprints do not follow.
  std::optional<Fingerprints> Prints;
  if (Settings.CleanKernels && !Parsed.source().Recorded &&
      !Parsed.source().language().IsCpp)
    Prints.emplace(Source);
  llvm::erase_if(Kernels, [&](const FunctionDecl *Kernel) {
    if (!Prints || !Settings.CleanKernels->contains(Prints->of(*Kernel)))
      return false;
    Result.CleanKernels.push_back(Prints->of(*Kernel));
    return true;
  });
  std::unique_ptr<LoweredProgram> Lowered = lower(Parsed, Kernels);
  if (!Lowered)
    return;
  llvm::DenseSet<const FunctionDecl *> Seen;
  auto Check = [&](const FunctionDecl &Declared, KernelFacts &Facts) {
    KernelReport &Report =
        Result.Kernels[llvm::find(Source.kernels(), &Declared) -
                       Source.kernels().begin()];
    if (Facts.assumesTheImpossible()) {
      Result.Trouble = llvm::formatv("launch facts for kernel '{0}': its "
                                     "__builtin_assume calls contradict "
                                     "each other or the stated facts",
                                     Report.Name);
      return;
    }
    Report.Needs = resourcesOf(Facts.model());
    size_t Before = Result.Findings.size();
    Runner.checkKernel(Facts);
    if (Prints && Result.Findings.size() == Before)
      Result.CleanKernels.push_back(Prints->of(Declared));
    if (Settings.WantsVerdicts)
      addVerdicts(Facts, Seen.insert(&Declared).second, Report);
  };
  Result.Notices = forEachKernel(Source, *Lowered, Kernels, Check);
  if (!Settings.FreesMemory)
    llvm::BuryPointer(std::move(Lowered));
}

static void listFunctions(const SourceFacts &Source, LintResult &Result) {
  for (const FunctionDecl *Kernel : Source.kernels())
    Result.Kernels.push_back({Kernel->getNameAsString()});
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
}

LintResult lint(const Program &Source, const Profile &Device,
                const LintSettings &Settings) {
  if (Source.isHost())
    return lintHost(Source);
  const RuleSelection &Rules = Source.Rules;
  LintResult Result;
  if (Source.Pinned && Source.language().Version > Device.DeviceVersion)
    return {
        .Trouble = llvm::formatv(
            "-cl-std={0} is too new for the profile {1}, which is OpenCL {2}",
            Source.language().Standard, Device.Name,
            versionName(Device.DeviceVersion))};
  auto Parsed = ParsedProgram::parse(Source, Device);
  if (!Parsed) {
    Result.Trouble = toString(Parsed.takeError());
    return Result;
  }
  SourceFacts Facts(**Parsed);
  listFunctions(Facts, Result);
  if (llvm::Error Bad = Facts.readLaunchFacts())
    Result.Trouble = toString(std::move(Bad));

  RuleRunner Runner(Rules, Facts, Result.Findings);
  Runner.checkSyntax();
  if (Runner.needsKernels() && !Facts.kernels().empty()) {
    if (!(*Parsed)->hasErrors() && Result.Trouble.empty())
      checkKernels(**Parsed, Facts, Runner, Settings, Result);
    Result.AwaitsCompilation = (*Parsed)->hasErrors();
  }

  for (const CompilerDiagnostic &Said : (*Parsed)->diagnostics())
    if (Rules.contains(Said.Found.Rule) && !Result.isSkipped(Said.Found))
      mergeCompilerFinding(Result.Findings, Said.Found);
  sortAndUnique(Result.Findings);
  Result.Suppressions = (*Parsed)->suppressions();
  Result.Dependencies = (*Parsed)->dependencies();
  if (!Settings.FreesMemory)
    llvm::BuryPointer(std::move(*Parsed));
  return Result;
}

bool isMissingHeader(const Finding &Found) {
  return Found.Rule == CompileErrorRule &&
         StringRef(Found.Message).contains("file not found");
}

} // namespace clcheck
