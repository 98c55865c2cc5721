#include "Check/Embedded.h"
#include "Check/Relocate.h"
#include "Support/Paths.h"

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

static bool hasErrors(const CheckedProgram &Checked) {
  return any_of(Checked.Linted.Findings, [](const Finding &Found) {
    return Found.Level == Severity::Error;
  });
}

/// What is not in the text of the host may be all that the program lacks.
static bool mayLackSomething(const EmbeddedProgram &Embedded,
                             const CheckedProgram &Checked) {
  return hasErrors(Checked) &&
         (!Embedded.KnowsOptions ||
          any_of(Checked.Linted.Findings, [](const Finding &Found) {
            return StringRef(Found.Message).contains("file not found");
          }));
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
    if (mayLackSomething(Embedded, Checked)) {
      const Finding &First =
          *find_if(Checked.Linted.Findings, [](const Finding &Found) {
            return Found.Level == Severity::Error;
          });
      Outcome.Notices.push_back(formatv(
          "{0}:{1}: this kernel source is not checked, since it may need "
          "options that the "
          "host gives as it runs ({2}); state them with -D and -I, or use "
          "'clcheck record'",
          displayPath(Embedded.At.File), Embedded.At.Line, First.Message));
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
