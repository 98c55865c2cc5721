#include "Lint/LintHost.h"
#include "Analysis/Host/Strings.h"
#include "Core/ApiNames.h"
#include "Core/FileNames.h"
#include "Core/Merge.h"
#include "Core/Rule.h"
#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Strings/FindStrings.h"
#include "Lint/KernelIndex.h"

using namespace llvm;

namespace clcheck {

Task taskFor(const EmbeddedProgram &Embedded, const Task &HostFile,
             size_t Number) {
  const BuildOptions &Given = HostFile.Source.Options;
  Task Inner = HostFile;
  Inner.Host.reset();
  Inner.Source.File = formatv("{0}#{1}", HostFile.Source.File, Number);
  Inner.Source.Text = Embedded.Source.Text;
  Inner.Source.Options = {.Default = Given.Default, .Folder = Given.Folder};
  Inner.Source.Options.addFromHost(Embedded.Options);
  Inner.Source.Options.append(Given);
  return Inner;
}

/// Otherwise "no findings" would seem to speak of those kernels too.
static std::vector<Gap> unseenSource(const Task &HostFile,
                                     const HostFacts &Host) {
  std::vector<Gap> Gaps;
  // Kernel files in the same run are most likely what the calls take.
  if (HostFile.Host->Peers && !HostFile.Host->Peers->empty())
    return Gaps;
  for (const ApiCall *Call : unresolvedSources(Host))
    Gaps.push_back({Gap::Kind::Source, Host.locate(*Call->Node),
                    "it is not in this file's strings; name the kernel files "
                    "too, or use 'clcheck record'"});
  return Gaps;
}

static LintResult lintCalls(const Task &HostFile) {
  auto Parsed = ParsedHost::parse(HostFile.Source, HostFile.Host->Command);
  if (!Parsed)
    return {.Trouble = toString(Parsed.takeError()) +
                       "; host code needs its options, from "
                       "compile_commands.json or as -I and -D",
            .HasCompileErrors = true};
  LintResult Result;
  HostFacts Host(**Parsed);
  Result.Embedded = embeddedPrograms(Host);
  Result.Gaps = unseenSource(HostFile, Host);
  KernelIndex Kernels(HostFile, Host, Result.Embedded);
  Host.Kernels = &Kernels;
  for (const RuleInfo &Info : allRules()) {
    if (Info.Group != RuleGroup::Host ||
        !HostFile.Checks.Rules.contains(Info.Name))
      continue;
    Reporter Report(Info.Name, Result.Findings);
    Info.Create()->checkHost(Host, Report);
  }
  sortAndUnique(Result.Findings);
  for (const clang::FunctionDecl *Function : Host.unfinished())
    Result.Gaps.push_back(
        {Gap::Kind::Partial, Host.locate(*Function),
         formatv("'{0}' is too long to be followed to its end",
                 Function->getNameAsString())});
  Result.Suppressions = (*Parsed)->suppressions();
  Result.Dependencies = (*Parsed)->dependencies();
  append_range(Result.Dependencies, Kernels.Dependencies);
  return Result;
}

LintResult lintHost(const Task &HostFile) {
  const Program &File = HostFile.Source;
  HostStrings Strings =
      mayDefineKernel(File.Text) ? findStrings(File) : HostStrings();
  LintResult Result;
  // A file that only holds strings is spared the need for its headers.
  if (isHostFile(File.File) &&
      (!mayDefineKernel(File.Text) || mentionsApi(File.Text))) {
    Result = lintCalls(HostFile);
  } else if (Strings.Programs.empty()) {
    Result.Gaps.push_back(
        {Gap::Kind::File, {File.File}, "none of its strings defines a kernel"});
  }
  if (Result.Suppressions.empty())
    Result.Suppressions = std::move(Strings.Suppressions);
  // A string whose way to OpenCL is not seen is most likely what a call takes.
  if (Strings.Programs.size() > Result.Embedded.size())
    erase_if(Result.Gaps,
             [](const Gap &Next) { return Next.Is == Gap::Kind::Source; });
  append_range(Result.Embedded, Strings.Programs);
  append_range(Result.Dependencies, Strings.Dependencies);
  return Result;
}

} // namespace clcheck
