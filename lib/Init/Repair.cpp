#include "Init/Repair.h"
#include "Core/FileNames.h"
#include "Device/ProfileFile.h"
#include "Init/Guesses.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace clcheck {

using Source = MacroChoice::Source;

static bool isAny(const Attempt &) { return true; }

static bool lacks(const Attempt &Now, StringRef Name) {
  return any_of(Now.Missing,
                [&](const MissingName &Next) { return Next.Name == Name; });
}

/// The message begins with the name in quotes.
static StringRef headerOf(const CompilerDiagnostic &Said) {
  return StringRef(Said.Found.Message).drop_front().split('\'').first;
}

static Setup with(Setup Tried, const Way &Changes) {
  for (const auto &[Name, Value, IsSwitch] : Changes) {
    bool IsCapability = StringRef(Name).starts_with("cl_") ||
                        StringRef(Name).starts_with("__opencl_c_");
    if (!Value) {
      erase_if(Tried.Macros,
               [&](const MacroChoice &Next) { return Next.Name == Name; });
      erase(Tried.Extensions, Name);
    } else if (IsCapability) {
      if (!Profile::generic().has(Name) &&
          !is_contained(Tried.Extensions, Name))
        Tried.Extensions.push_back(Name);
    } else if (Name == "__OPENCL_C_VERSION__") {
      Tried.Standard = "CL3.0";
    } else if (!(IsSwitch && Tried.macro(Name)) &&
               Name != "__OPENCL_VERSION__") {
      MacroChoice Chosen = {Name, *Value, Source::Condition};
      if (!IsSwitch)
        Chosen.Alternatives = {*Value};
      Tried.set(std::move(Chosen));
    }
  }
  return Tried;
}

std::pair<Program, Profile> Repairer::programOf(const Setup &Tried) const {
  Program Built{.File = Tried.File,
                .Text = Project.sources().at(Tried.File).Lines.text().str()};
  Built.Options.Folder = Root;
  consumeError(Built.Options.addAll(Tried.options()));
  Built.Options.IncludeFolders = Tried.IncludeFolders;
  Built.Options.ForcedIncludes = Tried.Fragments;
  auto Strings = std::make_shared<TextByFile>();
  for (const std::string &Path : Tried.Fragments)
    if (!splitStringName(Path).second.empty())
      (*Strings)[realPath(Path)] = Project.sources().at(Path).Lines.text();
  Built.Unsaved = std::move(Strings);
  return {Built, Tried.Profile.empty() ? Profile::generic()
                                       : cantFail(loadProfile(Tried.Profile))};
}

Attempt Repairer::parse(Setup Tried) {
  auto [Built, Device] = programOf(Tried);
  Attempt Done = {std::move(Tried),
                  expectedToOptional(ParsedProgram::parseAsGiven(Built, Device))
                      .value_or(nullptr)};
  if (!Done.Parsed)
    return Done;
  Done.Missing = findMissingNames(*Done.Parsed);
  Done.Errors =
      count_if(Done.Parsed->diagnostics(), [](const CompilerDiagnostic &Said) {
        return Said.Found.Level == Severity::Error;
      });
  return Done;
}

Repairer::Step
Repairer::firstOf(ArrayRef<Setup> Candidates,
                  function_ref<bool(const Attempt &)> IsAcceptable) {
  for (const Setup &Next : Candidates) {
    std::string Key =
        join(concat<const std::string>(ArrayRef(Next.Fragments),
                                       ArrayRef(Next.IncludeFolders)),
             "\n") +
        "\n" + Next.Profile + "\n" + join(Next.options(), "\n");
    if (!ParsesLeft || !Seen.insert(Key).second)
      continue;
    --ParsesLeft;
    if (Attempt Done = parse(Next); Done.Parsed && IsAcceptable(Done))
      return Done;
  }
  return std::nullopt;
}

const Outline &Repairer::outlineOf(StringRef Text) {
  return Outlines.try_emplace(hashOf(Text), Text).first->second;
}

bool Repairer::isPassedByHost(StringRef Name, StringRef File) const {
  return any_of(Project.settingsOf(Name, File),
                std::mem_fn(&ProjectIndex::Setting::IsOption));
}

std::vector<Setup> Repairer::reaching(const Attempt &From,
                                      clang::SourceLocation At) {
  const clang::SourceManager &Sources =
      From.Parsed->compiler().getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(At);
  const Outline &Parts = outlineOf(Sources.getBufferData(File));
  std::vector<Setup> All;
  if (std::optional<size_t> Branch = Parts.branchAt(Offset))
    for (const Way &Next : waysInto(Parts, *Branch))
      All.push_back(with(From.Tried, Next));
  return All;
}

Repairer::Step Repairer::addIncludeFolder(const Attempt &Now) {
  for (const CompilerDiagnostic &Said : Now.Parsed->diagnostics()) {
    if (!Said.isMissingHeader())
      continue;
    Setup Next = Now.Tried;
    Next.IncludeFolders.push_back(
        Project.folderWith(headerOf(Said), Next.File));
    if (!Next.IncludeFolders.back().empty() &&
        !is_contained(Now.Tried.IncludeFolders, Next.IncludeFolders.back()))
      return firstOf(Next, isAny);
  }
  return std::nullopt;
}

Repairer::Step Repairer::addFacility(const Attempt &Now) {
  Setup Next = Now.Tried;
  unsigned Version = Now.Parsed->source().language().Version;
  const Profile &Device = Now.Parsed->profile();
  auto Add = [&](StringRef Name) {
    if (!Name.empty() && !Device.has(Name) &&
        !is_contained(Next.Extensions, Name))
      Next.Extensions.push_back(Name.str());
  };
  for (const CompilerDiagnostic &Said : Now.Parsed->diagnostics()) {
    if (!Said.Lacks.Of || Said.Found.Level != Severity::Error)
      continue;
    if (Version < Said.Lacks.Of->Since)
      Next.Standard = "CL3.0";
    Add(Said.Lacks.Of->Extension);
  }
  for (const ExtensionPragma &Pragma : Now.Parsed->pragmas())
    if (Pragma.Enables && StringRef(Pragma.Name).starts_with("cl_"))
      Add(Pragma.Name);
  return Next.options() == Now.Tried.options() ? Step() : firstOf(Next, isAny);
}

/// A vendor's compiler defines the name, as NVIDIA's does "asm".
Repairer::Step Repairer::chooseVendor(const Attempt &Now) {
  if (!Now.Tried.Profile.empty())
    return std::nullopt;
  for (StringRef Name : profileNames())
    for (Profile Device = cantFail(loadProfile(Name));
         StringRef Macro : Device.Macros)
      if (lacks(Now, Macro.split('=').first)) {
        Setup Next = Now.Tried;
        Next.Profile = Name;
        return firstOf(Next, isAny);
      }
  return std::nullopt;
}

Repairer::Step Repairer::avoidErrorDirective(const Attempt &Now) {
  auto IsDirective = [](const CompilerDiagnostic &Said) {
    return Said.Id == clang::diag::err_pp_hash_error;
  };
  const clang::SourceManager &Sources =
      Now.Parsed->compiler().getSourceManager();
  for (const CompilerDiagnostic &Said :
       make_filter_range(Now.Parsed->diagnostics(), IsDirective)) {
    auto [File, Offset] = Sources.getDecomposedLoc(Said.At);
    const Outline &Parts = outlineOf(Sources.getBufferData(File));
    std::vector<Setup> Candidates;
    // The #if that matters may be one further out.
    for (std::optional<size_t> Branch = Parts.branchAt(Offset); Branch;
         Branch = Parts.Branches[*Branch].Parent)
      for (const Way &Next : waysAround(Parts, *Branch))
        Candidates.push_back(with(Now.Tried, Next));
    if (Step Done = firstOf(Candidates, [&](const Attempt &After) {
          return none_of(After.Parsed->diagnostics(), [&](const auto &Again) {
            return IsDirective(Again) &&
                   Again.Found.At.sharesLineWith(Said.Found.At);
          });
        }))
      return Done;
  }
  return std::nullopt;
}

/// The program defines the name itself, under a condition that is false.
Repairer::Step Repairer::reachDefinition(const Attempt &Now) {
  constexpr size_t MostCandidates = 4;
  for (const MissingName &Wanted : Now.Missing) {
    std::vector<Setup> Candidates;
    for (const auto &[Path, Text] : Now.Parsed->userFiles()) {
      const Outline &Parts = outlineOf(Text);
      for (const Outline::Definition &Defined : Parts.Definitions)
        if (std::optional<size_t> Branch = Defined.Name == Wanted.Name
                                               ? Parts.branchAt(Defined.Offset)
                                               : std::nullopt)
          for (const Way &Next : waysInto(Parts, *Branch))
            Candidates.push_back(with(Now.Tried, Next));
    }
    // A kernel that was asked for must not be given up for it.
    erase_if(Candidates, [&](Setup &Next) {
      return any_of(Now.Tried.Macros, [&](const MacroChoice &Before) {
        const MacroChoice *After = Next.macro(Before.Name);
        return Before.Is == Source::Condition &&
               (!After || After->Value != Before.Value);
      });
    });
    if (Step Done = firstOf(
            ArrayRef(Candidates).take_front(MostCandidates),
            [&](const Attempt &After) { return !lacks(After, Wanted.Name); }))
      return Done;
  }
  return std::nullopt;
}

/// Files with kernels define the same few names each for itself, so one of
/// those counts only for a name that is rare.
Repairer::Step Repairer::addFragment(const Attempt &Now) {
  constexpr size_t MostDefiners = 2;
  constexpr size_t MostCandidates = 3;
  const Setup &Tried = Now.Tried;
  MapVector<const ProjectIndex::Source *,
            SmallSetVector<const MissingName *, 8>>
      Offers;
  std::set<const ProjectIndex::Source *> WithCode;
  for (const MissingName &Wanted : Now.Missing) {
    auto Found = Project.definitionsOf(Wanted.Name, Tried.File);
    SmallPtrSet<const ProjectIndex::Source *, 4> Definers(
        from_range, make_first_range(Found));
    if (isPassedByHost(Wanted.Name, Tried.File) && Definers.size() != 1)
      continue;
    for (auto [File, Defined] : Found) {
      if (Now.Parsed->userFiles().contains(File->Path) ||
          (File->Parts.MentionsKernel && Definers.size() > MostDefiners))
        continue;
      Offers[File].insert(&Wanted);
      // A string of a few macros may be meant for any one of the kernels.
      if (!Defined->IsMacro || (!File->Parts.MentionsKernel &&
                                splitStringName(File->Path).second.empty()))
        WithCode.insert(File);
    }
  }
  auto Ranked = Offers.takeVector();
  erase_if(Ranked, [&](const auto &Next) {
    return !WithCode.contains(Next.first) && Next.second.size() < 3;
  });
  stable_sort(Ranked, [](const auto &Left, const auto &Right) {
    return std::pair(!Left.first->Parts.MentionsKernel, Left.second.size()) >
           std::pair(!Right.first->Parts.MentionsKernel, Right.second.size());
  });
  for (const auto &[File, Names] :
       ArrayRef(Ranked).take_front(MostCandidates)) {
    Setup Next = Tried;
    Next.Fragments.insert(
        find(Next.Fragments, Names.front()->First->Found.At.File), File->Path);
    if (Step Done = firstOf(Next, [&](const Attempt &After) {
          // A definition under an #if is for the next step to reach.
          return none_of(After.Parsed->diagnostics(),
                         [&](const auto &Said) {
                           return Said.isMissingHeader() &&
                                  Project.folderWith(headerOf(Said), Tried.File)
                                      .empty();
                         }) &&
                 (!lacks(After, Names.front()->Name) ||
                  After.Missing.size() <= Now.Missing.size());
        }))
      return Done;
  }
  return std::nullopt;
}

Repairer::Step Repairer::defineMacros(const Attempt &Now) {
  Setup Next = Now.Tried;
  for (const MissingName &Wanted : Now.Missing)
    if (!Next.macro(Wanted.Name))
      if (std::optional<MacroChoice> Chosen =
              valueFor(Wanted, Next.Macros.size(), Project, Next.File))
        Next.set(std::move(*Chosen));
  return Next.Macros.size() == Now.Tried.Macros.size() ? Step()
                                                       : firstOf(Next, isAny);
}

Repairer::Step Repairer::varyValues(const Attempt &Now) {
  // Where a name is still missing, no value will help.
  if (any_of(Now.Missing, [](const MissingName &Next) {
        return Next.Is != MissingName::Kind::Pasted;
      }))
    return std::nullopt;
  // The macros on the lines of the errors go first.
  std::string Lines;
  for (const CompilerDiagnostic &Said : Now.Parsed->diagnostics())
    if (auto File = Project.sources().find(Said.Found.At.File);
        File != Project.sources().end() && Said.Found.Level == Severity::Error)
      Lines +=
          File->second.Lines.line(Said.Found.At.Line).value_or("").str() + "\n";
  std::vector<RawToken> Words = rawTokens(Lines);
  std::vector<MacroChoice> Macros = Now.Tried.Macros;
  std::stable_partition(
      Macros.begin(), Macros.end(),
      [&](const MacroChoice &Next) { return is_contained(Words, Next.Name); });
  std::vector<Setup> Candidates;
  for (size_t Rank = 0; Rank < 6; Rank += 3)
    for (const MacroChoice &Macro : Macros)
      for (const std::string &Value :
           ArrayRef(Macro.Alternatives)
               .drop_front(std::min(Rank, Macro.Alternatives.size()))
               .take_front(3))
        if (Value != Macro.Value)
          Candidates.emplace_back(Now.Tried).set({Macro.Name,
                                                  Value,
                                                  Source::Guess,
                                                  {},
                                                  Macro.Alternatives,
                                                  Macro.IsLength});
  return firstOf(Candidates, [&](const Attempt &After) {
    return After.Errors < Now.Errors;
  });
}

Repairer::Step Repairer::raiseLanguage(const Attempt &Now) {
  if (!Now.Tried.Standard.empty() || Now.Parsed->source().language().IsCpp)
    return std::nullopt;
  Setup Next = Now.Tried;
  Next.Standard = "CL3.0";
  return firstOf(
      Next, [&](const Attempt &After) { return After.Errors < Now.Errors; });
}

Attempt Repairer::repair(Setup Start) {
  constexpr unsigned MostParses = 50;
  ParsesLeft = MostParses;
  Seen.clear();
  Attempt Now = parse(std::move(Start));
  for (bool Moved = true; Moved && Now.Parsed && Now.Errors;) {
    Moved = false;
    for (auto Take : {&Repairer::addIncludeFolder,
                      &Repairer::avoidErrorDirective, &Repairer::addFacility,
                      &Repairer::chooseVendor, &Repairer::reachDefinition,
                      &Repairer::addFragment, &Repairer::defineMacros,
                      &Repairer::raiseLanguage, &Repairer::varyValues}) {
      if (Step Next = (this->*Take)(Now)) {
        Now = std::move(*Next);
        Moved = true;
        break;
      }
    }
  }
  return Now;
}

} // namespace clcheck
