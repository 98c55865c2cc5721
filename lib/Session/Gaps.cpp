#include "Session/Gaps.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace clcheck {

std::vector<std::string> unreadFiles(std::vector<std::string> Files,
                                     ArrayRef<CheckedProgram> Programs) {
  StringSet<> Read;
  for (const CheckedProgram &Checked : Programs) {
    Read.insert(Checked.Asked.Source.File);
    for (const Dependency &Next : Checked.Linted.Dependencies)
      if (Next.Is == Dependency::Kind::File)
        Read.insert(Next.Path);
  }
  erase_if(Files, [&](const std::string &File) { return Read.contains(File); });
  if (Files.empty())
    return Files;
  StringSet<> Real;
  for (StringRef Path : Read.keys())
    Real.insert(realPath(Path));
  erase_if(Files, [&](const std::string &File) {
    return Real.contains(realPath(File));
  });
  return Files;
}

static std::vector<Gap> ownGapsOf(const CheckedProgram &Checked) {
  const LintResult &Linted = Checked.Linted;
  Location Whole = Checked.Asked.Within ? Checked.Asked.Within->String.At
                                        : Location{Checked.Asked.Source.File};
  std::vector<Gap> Gaps = Linted.Gaps;
  // Otherwise each kernel has a gap of its own.
  if (!Linted.Trouble.empty() && Linted.Kernels.empty())
    Gaps.push_back({Checked.Asked.Within ? Gap::Kind::Source : Gap::Kind::File,
                    Whole, Linted.Trouble, "", /*IsTrouble=*/true});
  for (const BuildResult &Build : Checked.Builds) {
    if (Build.Status == BuildStatus::Crashed)
      Gaps.push_back(
          {Gap::Kind::Build, Whole,
           "it is not built: " + Build.speaker() + " " + Build.Trouble, "",
           /*IsTrouble=*/true});
    if (Build.IsPartial)
      Gaps.push_back({Gap::Kind::Build, Whole,
                      Build.speaker() +
                          " lacks built-ins that it needs, so some "
                          "kernels got no code"});
    if (!Build.Deviation.empty())
      Gaps.push_back(
          {Gap::Kind::Build, Whole, Build.speaker() + " " + Build.Deviation});
  }
  return Gaps;
}

namespace {

/// The kernels that are compiled in anywhere in a run.
class CompiledKernels {
public:
  explicit CompiledKernels(ArrayRef<CheckedProgram> Programs) {
    for (const CheckedProgram &Checked : Programs) {
      for (const KernelReport &Kernel : Checked.Linted.Kernels) {
        Files.insert(Checked.Asked.Source.File);
        Lines.emplace(Kernel.At.File, Kernel.At.Line);
        Names.emplace(Checked.Asked.Source.File, Kernel.Name);
        Names.emplace(Kernel.At.File, Kernel.Name);
      }
    }
  }

  bool fill(const Gap &Absent, StringRef ProgramFile) const {
    if (Absent.Is == Gap::Kind::NoKernel)
      return Files.contains(ProgramFile);
    return Absent.Is == Gap::Kind::LeftOut &&
           (Lines.contains({Absent.At.File, Absent.At.Line}) ||
            Names.contains({Absent.At.File, Absent.Kernel}) ||
            Names.contains({ProgramFile, Absent.Kernel}));
  }

private:
  std::set<StringRef> Files;
  std::set<std::pair<StringRef, unsigned>> Lines;
  std::set<std::pair<StringRef, StringRef>> Names;
};

} // namespace

std::vector<Gap> gapsOf(const Selection &Chosen,
                        ArrayRef<CheckedProgram> Programs) {
  std::vector<Gap> Gaps = Chosen.Gaps;
  CompiledKernels Compiled(Programs);
  for (const CheckedProgram &Checked : Programs) {
    std::vector<Gap> Own = ownGapsOf(Checked);
    erase_if(Own, [&](const Gap &Next) {
      return Compiled.fill(Next, Checked.Asked.Source.File);
    });
    // That gap speaks for all of the file's kernels.
    if (any_of(Own,
               [](const Gap &Next) { return Next.Is == Gap::Kind::NoKernel; }))
      erase_if(Own,
               [](const Gap &Next) { return Next.Is == Gap::Kind::LeftOut; });
    append_range(Gaps, Own);
  }
  StringSet<> Explained;
  for (const Gap &Next : Gaps)
    Explained.insert(Next.At.File);
  for (const std::string &File : unreadFiles(Chosen.Files, Programs))
    if (!Explained.contains(File))
      Gaps.push_back(
          {Gap::Kind::File, {File}, "no program that was checked reads it"});
  for (const std::string &File : unreadFiles(Chosen.Foreign, Programs))
    Gaps.push_back(
        {Gap::Kind::Source,
         {File},
         "this file seems to hold some, and no program reads it; use "
         "'clcheck record'"});
  sortAndUnique(Gaps);
  return Gaps;
}

} // namespace clcheck
