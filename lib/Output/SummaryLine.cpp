#include "Output/SummaryLine.h"
#include "Support/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace clcheck {

/// A kernel counts once, however many programs hold it, and at its worst.
static std::vector<Coverage> coverageOfKernels(const Report &Outcome) {
  std::map<std::tuple<StringRef, unsigned, StringRef>, Coverage> Worst;
  for (const ProgramReport &Entry : Outcome.Programs) {
    for (const KernelReport &Kernel : Entry.Kernels) {
      Coverage &Known =
          Worst
              .try_emplace({Kernel.At.File, Kernel.At.Line, Kernel.Name},
                           Kernel.Analysis)
              .first->second;
      Known = std::min(Known, Kernel.Analysis);
    }
  }
  auto All = make_second_range(Worst);
  return {All.begin(), All.end()};
}

static std::vector<std::string> countGaps(const Report &Outcome,
                                          ArrayRef<Coverage> Kernels) {
  auto CountOf = [&](Gap::Kind Wanted) {
    std::set<std::pair<StringRef, unsigned>> Places;
    for (const Gap &Next : Outcome.Gaps)
      if (Next.Is == Wanted)
        Places.emplace(Next.At.File, Next.At.Line);
    return Places.size();
  };
  std::vector<std::string> Phrases;
  auto Add = [&](size_t Count, StringRef Noun, StringRef Rest) {
    if (Count)
      Phrases.push_back((Noun.empty() ? utostr(Count) : counted(Count, Noun)) +
                        " " + Rest.str());
  };
  Add(count(Kernels, Coverage::Partial), "", "partly analysed");
  Add(count(Kernels, Coverage::None), "", "not analysed");
  Add(CountOf(Gap::Kind::LeftOut), "", "more not compiled in");
  Add(CountOf(Gap::Kind::NoKernel), "file", "with no kernel");
  Add(CountOf(Gap::Kind::File), "file", "not checked");
  Add(CountOf(Gap::Kind::Source), "kernel source", "not checked");
  Add(count_if(Outcome.Gaps,
               [](const Gap &Next) {
                 return Next.Is == Gap::Kind::Partial && Next.Kernel.empty();
               }),
      "host function", "partly analysed");
  Add(CountOf(Gap::Kind::Build), "program", "not built as asked");
  return Phrases;
}

static std::string countFindings(const Report &Outcome) {
  size_t Errors = count_if(Outcome.Findings, [](const Finding &Found) {
    return Found.Level == Severity::Error;
  });
  std::vector<std::string> Counts;
  if (Errors)
    Counts.push_back(counted(Errors, "error"));
  if (Outcome.Findings.size() > Errors)
    Counts.push_back(counted(Outcome.Findings.size() - Errors, "warning"));
  size_t Fixable = count_if(Outcome.Findings, std::mem_fn(&Finding::safeFix));
  std::set<StringRef> Files;
  std::set<std::pair<StringRef, StringRef>> Variants;
  for (const ProgramReport &Entry : Outcome.Programs) {
    Files.insert(Entry.File);
    Variants.emplace(Entry.File, Entry.Variant);
  }
  std::vector<Coverage> Kernels = coverageOfKernels(Outcome);
  std::vector<std::string> Remarks = countGaps(Outcome, Kernels);
  if (Files.size() < Variants.size())
    Remarks.push_back(counted(Variants.size(), "variant"));
  if (Outcome.Known)
    Remarks.push_back(formatv("{0} more in the baseline", Outcome.Known));
  if (Fixable)
    Remarks.push_back(formatv("--fix mends {0}", Fixable));
  std::string Aside = Remarks.empty() ? "" : " (" + join(Remarks, ", ") + ")";
  if (Files.empty())
    return "nothing was checked" + Aside;
  return (Counts.empty() ? "no findings" : listed(Counts)) + " in " +
         counted(Kernels.size(), "kernel") + " of " +
         counted(Files.size(), "file") + Aside;
}

/// Each device is named once, under the worst that happened on it.
static std::string describeBuilds(const Report &Outcome) {
  MapVector<std::pair<StringRef, unsigned>, BuildStatus> Worst;
  for (const ProgramReport &Entry : Outcome.Programs) {
    for (const BuildResult &Build : Entry.Builds) {
      BuildStatus &Reached = Worst[{Build.Target, Build.IsOffline}];
      Reached = std::max(Reached, Build.Status);
    }
  }
  if (Worst.empty())
    return Outcome.NotBuilt.empty() ? "; not built"
                                    : "; nothing was built: no OpenCL device";
  static constexpr std::tuple<BuildStatus, bool, StringRef> Phrases[] = {
      {BuildStatus::Passed, false, "built on"},
      {BuildStatus::Passed, true, "compiled for"},
      {BuildStatus::Warned, false, "built with warnings on"},
      {BuildStatus::Warned, true, "compiled with warnings for"},
      {BuildStatus::Failed, false, "build failed on"},
      {BuildStatus::Failed, true, "compilation failed for"},
      {BuildStatus::Crashed, false, "driver failed on"},
      {BuildStatus::Crashed, true, "could not be compiled for"}};
  std::string Text;
  for (auto [Status, IsOffline, Phrase] : Phrases) {
    std::vector<std::string> Targets;
    for (const auto &[Target, Reached] : Worst)
      if (Reached == Status && Target.second == IsOffline)
        Targets.push_back(Target.first.str());
    if (!Targets.empty())
      Text += formatv("; {0} {1}", Phrase, listed(Targets));
  }
  return Text;
}

void printSummaryLine(const Report &Outcome, raw_ostream &OS) {
  if (!Outcome.Programs.empty())
    OS << printable(countFindings(Outcome) + describeBuilds(Outcome))
       << (Outcome.Troubles.empty() ? "\n" : "; the check is incomplete\n");
  else if (Outcome.Troubles.empty())
    OS << countFindings(Outcome) << '\n';
}

} // namespace clcheck
