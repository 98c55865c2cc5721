#include "Session/Embedded.h"
#include "Frontend/Strings/FindStrings.h"
#include "Frontend/Strings/Templates.h"
#include "Lint/LintHost.h"
#include "Session/Relocate.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

using OptionsAre = EmbeddedProgram::OptionsAre;

/// A macro that the source defines only if the options do not; empty if none.
static StringRef macroWithDefault(const Program &Source,
                                  function_ref<bool(StringRef)> MayBePassed) {
  static const Regex Default(
      "#[ \t]*if(ndef[ \t]+|[ \t]*![ \t]*defined[ \t(]+)"
      "([A-Za-z0-9_]+)[ \t)]*[\r\n][[:space:]]*"
      "#[ \t]*define[ \t]+[A-Za-z0-9_]+[ \t]+[^[:space:]]");
  SmallVector<StringRef, 3> Parts;
  for (StringRef Rest = Source.Text; Default.match(Rest, &Parts);
       Rest = Rest.drop_front(Parts[0].end() - Rest.begin()))
    if (MayBePassed(Parts[2]) &&
        none_of(Source.Options.Macros,
                [&](const Macro &Given) { return Given.Name == Parts[2]; }))
      return Parts[2];
  return "";
}

static const Finding *firstError(const LintResult &Linted) {
  auto Found = find_if(Linted.Findings, [](const Finding &Next) {
    return Next.Level == Severity::Error;
  });
  return Found == Linted.Findings.end() ? nullptr : &*Found;
}

/// What is not in the text of the host may be all that the program lacks. The
/// result is the sign of that, or empty.
static std::string whatMayBeLacking(const CheckedProgram &Checked) {
  const LintResult &Linted = Checked.Linted;
  const Finding *Error = firstError(Linted);
  const Embedding &Within = *Checked.Asked.Within;
  OptionsAre Given = Within.String.Given;
  if (Given == OptionsAre::Stated)
    return "";
  if (Given == OptionsAre::Known)
    return Linted.MissingHeader;
  // With no build in sight it is taken like a file of kernels, so a slip in its
  // syntax is an error.
  bool IsComputed = Given == OptionsAre::Computed;
  if (Error && (IsComputed || !Linted.MissingNames.empty() ||
                !Linted.MissingHeader.empty() || !Linted.HasCompileErrors ||
                StringRef(Checked.Asked.Source.Text).contains("#error")))
    return Error->Message;
  if (IsComputed && Linted.NeedsLaterLanguage)
    return "it needs a later OpenCL C than 1.2";
  auto MayBePassed = [&](StringRef Macro) {
    return IsComputed || Regex(("(-D *|[\"'])" + Macro + "[\"'= ]").str())
                             .match(Within.HostFile.Text);
  };
  StringRef Name = Linted.Findings.empty()
                       ? ""
                       : macroWithDefault(Checked.Asked.Source, MayBePassed);
  return Name.empty() ? "" : formatv("'{0}' has only its default", Name).str();
}

std::optional<Gap> templateGap(const MappedText &Source) {
  size_t At = Source.Text.find(Hole);
  if (At == std::string::npos)
    return std::nullopt;
  Location Place = Source.placeOf(At);
  return Gap{Gap::Kind::Source, Place.Line ? Place : Source.placeOf(0),
             "the host fills this part in as it runs; use 'clcheck record'"};
}

/// The higher, the more is known of how the host builds it.
static unsigned rankOf(const EmbeddedProgram &String) {
  if (String.Given == OptionsAre::Stated)
    return 3;
  // Only one that was followed from a call has no name.
  if (String.Name.empty())
    return 2;
  return !templateGap(String.Source);
}

EmbeddedTasks embeddedTasks(ArrayRef<CheckedProgram> Programs) {
  std::map<std::tuple<std::string, unsigned, unsigned>, unsigned> BestRanks;
  auto Note = [&](const EmbeddedProgram &String) {
    for (const Location &Kernel : kernelPlaces(String.Source)) {
      unsigned &Best = BestRanks[Kernel.place()];
      Best = std::max(Best, rankOf(String));
    }
  };
  for (const CheckedProgram &Checked : Programs) {
    for_each(Checked.Linted.Embedded, Note);
    if (Checked.Asked.Within)
      Note(Checked.Asked.Within->String);
  }
  EmbeddedTasks Result;
  for (const CheckedProgram &HostFile : Programs) {
    for (auto [Index, String] : enumerate(HostFile.Linted.Embedded)) {
      std::vector<Location> Kernels = kernelPlaces(String.Source);
      if (!Kernels.empty() && all_of(Kernels, [&](const Location &Kernel) {
            return BestRanks[Kernel.place()] > rankOf(String);
          }))
        continue;
      if (std::optional<Gap> Open = templateGap(String.Source)) {
        Result.Gaps.push_back(std::move(*Open));
        continue;
      }
      Result.Tasks.push_back(taskFor(String, HostFile.Asked, Index + 1));
      Result.Tasks.back().Within = std::make_shared<Embedding>(Embedding{
          String, HostFile.Asked.Source, HostFile.Linted.Suppressions});
    }
  }
  return Result;
}

CheckedProgram placeInHost(CheckedProgram Checked) {
  std::shared_ptr<const Embedding> Within = Checked.Asked.Within;
  assert(Within && "the program comes from no string");
  const EmbeddedProgram &String = Within->String;
  LintResult &Linted = Checked.Linted;
  bool IsUnseen = String.Given == OptionsAre::Unseen;
  if (IsUnseen && Linted.HasCompileErrors &&
      seemsUnfinished(String.Source.Text))
    return CheckedProgram::skipped(
        std::move(Checked.Asked),
        {Gap::Kind::Source, String.At,
         "it seems to be a template, or a piece of a longer text; use 'clcheck "
         "record'"});
  if (std::string Sign = whatMayBeLacking(Checked); !Sign.empty()) {
    Gap Lacking{
        Gap::Kind::Source, String.At,
        formatv("it may need options that the host gives as it runs ({0}); "
                "state them with -D and -I, or use 'clcheck init' or 'clcheck "
                "record'",
                Sign)};
    if (!IsUnseen || !firstError(Linted) ||
        none_of(Linted.Kernels, [](const KernelReport &Kernel) {
          return Kernel.Analysis != Coverage::None;
        }))
      return CheckedProgram::skipped(std::move(Checked.Asked), Lacking);
    // The kernels that no error touches have been analysed.
    erase_if(Linted.Findings, [](const Finding &Found) {
      return Found.Level == Severity::Error;
    });
    Linted.Gaps.push_back(std::move(Lacking));
    Checked.Builds.clear();
  }
  // The host may well ask for the later language.
  if (IsUnseen)
    erase_if(Linted.Findings, [](const Finding &Found) {
      return Found.Rule == "language-version";
    });
  TextMap Places(Checked.Asked.Source.File, String.Source, String.At);
  Checked = relocate(std::move(Checked), Places);
  append_range(Checked.Linted.Suppressions, Within->Suppressions);
  Checked.Asked.Source.File = Within->HostFile.File;
  Checked.Asked.Source.Text = Within->HostFile.Text;
  return Checked;
}

} // namespace clcheck
