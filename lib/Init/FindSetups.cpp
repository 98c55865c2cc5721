#include "Init/FindSetups.h"
#include "Analysis/Source/LeftOutKernels.h"
#include "Analysis/Source/SourceFacts.h"
#include "Device/ProfileFile.h"
#include "Frontend/Salvage.h"
#include "Init/Repair.h"
#include "Lint/CompilerFindings.h"

using namespace llvm;

namespace clcheck {

/// Not those of its fragments, which have setups of their own.
static std::vector<std::string> kernelsOf(ParsedProgram &Parsed,
                                          const Setup &Tried) {
  SourceFacts Source(Parsed);
  std::vector<std::string> Names;
  for (const clang::FunctionDecl *Kernel : Source.kernels())
    if (!is_contained(Tried.Fragments,
                      Source.locate(Kernel->getLocation()).File))
      Names.push_back(Kernel->getNameAsString());
  return Names;
}

static Setup conclude(const Attempt &Done) {
  Setup Result = Done.Tried;
  Result.Problem.clear();
  if (!Done.Parsed) {
    Result.Problem = "Clang does not start";
    return Result;
  }
  Result.Analysed = kernelsOf(*Done.Parsed, Result);
  if (!Done.Errors)
    return Result;
  for (const Finding &Found : compilerFindings(*Done.Parsed, Done.Missing))
    if (Result.Problem.empty() && Found.Level == Severity::Error)
      Result.Problem = Found.Message;
  Result.Unanalysed = std::exchange(Result.Analysed, {});
  if (std::unique_ptr<ParsedProgram> Rest = salvage(*Done.Parsed))
    Result.Analysed = kernelsOf(*Rest, Result);
  return Result;
}

/// A real device that has the extensions tells more than a list of them.
static Setup withProfile(const Setup &Found, Repairer &Builder) {
  for (StringRef Name : profileNames()) {
    Profile Device = cantFail(loadProfile(Name));
    if (Found.Extensions.empty() ||
        !all_of(Found.Extensions, std::bind_front(&Profile::has, &Device)))
      continue;
    Setup Next = Found;
    Next.Profile = Name;
    Next.Extensions.clear();
    if (Attempt Done = Builder.parse(Next);
        !Done.Errors && kernelsOf(*Done.Parsed, Next) == Found.Analysed)
      return Next;
  }
  return Found;
}

std::vector<Setup> findSetups(const ProjectIndex &Project, StringRef Root,
                              const std::string &File) {
  constexpr size_t MostVariants = 12;
  constexpr size_t MostWays = 2;
  Repairer Builder(Project, Root.str());
  Attempt Base = Builder.repair({.File = File});
  std::vector<Setup> All = {conclude(Base)};
  if (!Base.Parsed)
    return All;
  auto IsAnalysed = [&](const std::string &Kernel) {
    return any_of(All, [&](const Setup &Next) {
      return is_contained(Next.Analysed, Kernel);
    });
  };
  SourceFacts Source(*Base.Parsed);
  std::vector<std::string> LeftOut;
  std::set<std::vector<std::string>> Started;
  for (const LeftOutKernel &Kernel : findLeftOutKernels(Source)) {
    if (is_contained(Base.Tried.Fragments, Source.locate(Kernel.At).File))
      continue;
    LeftOut.push_back(Kernel.Name);
    std::vector<Setup> Starts = Builder.reaching(Base, Kernel.At);
    for (const Setup &Start : ArrayRef(Starts).take_front(MostWays)) {
      if (IsAnalysed(Kernel.Name) || All.size() > MostVariants ||
          !Started.insert(Start.options()).second)
        continue;
      Setup Variant = conclude(Builder.repair(Start));
      if (!all_of(Variant.Analysed, IsAnalysed))
        All.push_back(std::move(Variant));
    }
  }
  std::vector<std::string> Unanalysed = All.front().Unanalysed;
  append_range(Unanalysed, LeftOut);
  erase_if(Unanalysed, IsAnalysed);

  // The later ones are built on the earlier, and often cover them.
  for (size_t Index = 0; Index < All.size() && All.size() > 1;) {
    Setup Removed = All[Index];
    All.erase(All.begin() + static_cast<ptrdiff_t>(Index));
    if (!all_of(Removed.Analysed, IsAnalysed))
      All.insert(All.begin() + static_cast<ptrdiff_t>(Index++), Removed);
  }
  for (Setup &Next : All) {
    if (Next.Problem.empty())
      Next = withProfile(Next, Builder);
    // Guesses that get no kernel analysed would only hide what is missing.
    if (Next.Analysed.empty() && !Next.Problem.empty()) {
      erase_if(Next.Macros, [](const MacroChoice &Macro) {
        return Macro.Is == MacroChoice::Source::Guess;
      });
      std::string Obstacle = Next.Problem;
      Next = conclude(Builder.parse(Next));
      Next.Problem = Obstacle;
    }
    Next.Unanalysed = Unanalysed;
  }
  return All;
}

} // namespace clcheck
