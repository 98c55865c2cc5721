#include "Check/LintHost.h"
#include "Analysis/Host/Strings.h"
#include "Check/KernelIndex.h"
#include "Core/Merge.h"
#include "Core/Rule.h"

using namespace llvm;

namespace clcheck {

/// Otherwise "no findings" would seem to speak of the kernels too.
static void noteUnseenSource(const Program &Source, const HostFacts &Host,
                             LintResult &Result) {
  if (!Result.Embedded.empty() || (Source.Peers && !Source.Peers->empty()))
    return;
  if (any_of(Host.calls(), [](const ApiCall *Call) {
        return Call->Name == "clCreateProgramWithSource";
      }))
    Result.Notices.emplace_back(
        "its kernel source is not in its strings, and is not checked; name the "
        "kernel files too, or use 'clcheck record'");
}

LintResult lintHost(const Program &Source) {
  auto Parsed = ParsedHost::parse(Source);
  if (!Parsed)
    return {.Trouble = toString(Parsed.takeError()) +
                       "; host code needs its options, from "
                       "compile_commands.json or as -I and -D"};
  LintResult Result;
  HostFacts Host(**Parsed);
  Result.Embedded = embeddedPrograms(Host);
  noteUnseenSource(Source, Host, Result);
  KernelIndex Kernels(Source, Host, Result.Embedded);
  Host.FindKernels = std::bind_front(&KernelIndex::find, &Kernels);
  for (const RuleInfo &Info : allRules()) {
    if (Info.Group != RuleGroup::Host || !Source.Rules.contains(Info.Name))
      continue;
    Reporter Report(Info.Name, Result.Findings);
    Info.Create()->checkHost(Host, Report);
  }
  sortAndUnique(Result.Findings);
  Result.Suppressions = (*Parsed)->suppressions();
  Result.Dependencies = (*Parsed)->dependencies();
  append_range(Result.Dependencies, Kernels.Dependencies);
  return Result;
}

} // namespace clcheck
