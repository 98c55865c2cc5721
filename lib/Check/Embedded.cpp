#include "Check/Embedded.h"
#include "Check/Relocate.h"
#include "Support/Paths.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

Program programFor(const EmbeddedProgram &Embedded, const Program &HostFile,
                   size_t Number) {
  Program Source = HostFile;
  Source.HostCommand.clear();
  Source.Peers.reset();
  Source.File = formatv("{0}#{1}", HostFile.File, Number);
  Source.Text = Embedded.Source.Text;
  Source.Options = {.Folder = HostFile.Options.Folder};
  Source.Options.addFromHost(Embedded.Options);
  Source.Options.append(HostFile.Options);
  return Source;
}

/// A macro that the source defines only if the options do not; empty if none.
static StringRef macroWithDefault(const Program &Source) {
  static const Regex Default(
      "#[ \t]*if(ndef[ \t]+|[ \t]*![ \t]*defined[ \t(]+)"
      "([A-Za-z0-9_]+)[ \t)]*[\r\n][[:space:]]*"
      "#[ \t]*define[ \t]+[A-Za-z0-9_]+[ \t]+[^[:space:]]");
  SmallVector<StringRef, 3> Parts;
  for (StringRef Rest = Source.Text; Default.match(Rest, &Parts);
       Rest = Rest.drop_front(Parts[0].end() - Rest.begin()))
    if (none_of(Source.Options.Macros,
                [&](const Macro &Given) { return Given.Name == Parts[2]; }))
      return Parts[2];
  return "";
}

/// What is not in the text of the host may be all that the program lacks. The
/// result is the sign of that, or empty.
static std::string whatMayBeLacking(const EmbeddedProgram &Embedded,
                                    const Program &Source,
                                    ArrayRef<Finding> Findings) {
  for (const Finding &Found : Findings)
    if (Found.Level == Severity::Error &&
        (!Embedded.KnowsOptions || isMissingHeader(Found)))
      return Found.Message;
  StringRef Name =
      Embedded.KnowsOptions || Findings.empty() ? "" : macroWithDefault(Source);
  return Name.empty() ? "" : formatv("'{0}' has only its default", Name).str();
}

void checkEmbedded(std::vector<Program> &Programs,
                   std::vector<CheckedProgram> &Results,
                   const RunSettings &Settings, Report &Outcome) {
  std::vector<Program> Inner;
  std::vector<std::pair<size_t, EmbeddedProgram>> Owners;
  for (auto [Index, Checked] : enumerate(Results))
    for (auto [Number, Embedded] : enumerate(Checked.Linted.Embedded)) {
      Inner.push_back(programFor(Embedded, Programs[Index], Number + 1));
      Owners.emplace_back(Index, std::move(Embedded));
    }
  std::vector<CheckedProgram> InnerResults = run(Inner, Settings, Outcome);
  for (auto [Source, Checked, Owner] : zip(Inner, InnerResults, Owners)) {
    const auto &[Index, Embedded] = Owner;
    Relocator Places(Source.File, Embedded.Source);
    Places.Whole = Embedded.At;
    Places.move(Checked);
    if (std::string Sign =
            whatMayBeLacking(Embedded, Source, Checked.Linted.Findings);
        !Sign.empty()) {
      Outcome.Notices.push_back(formatv(
          "{0}:{1}: this kernel source is not checked, since it may need "
          "options that the host gives as it runs ({2}); state them with -D "
          "and -I, or use 'clcheck record'",
          displayPath(Embedded.At.File), Embedded.At.Line, Sign));
      continue;
    }
    append_range(Checked.Linted.Suppressions,
                 Results[Index].Linted.Suppressions);
    Source.File = Programs[Index].File;
    Source.Text = Programs[Index].Text;
    Programs.push_back(std::move(Source));
    Results.push_back(std::move(Checked));
  }
}

} // namespace clcheck
