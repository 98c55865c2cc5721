#include "Session/Embedded.h"
#include "Lint/LintHost.h"
#include "Session/Relocate.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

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
static std::string whatMayBeLacking(const CheckedProgram &Checked) {
  const LintResult &Linted = Checked.Linted;
  if (Checked.Asked.Within->String.KnowsOptions)
    return Linted.MissingHeader;
  for (const Finding &Found : Linted.Findings)
    if (Found.Level == Severity::Error)
      return Found.Message;
  if (Linted.NeedsLaterLanguage)
    return "it needs a later OpenCL C than 1.2";
  StringRef Name =
      Linted.Findings.empty() ? "" : macroWithDefault(Checked.Asked.Source);
  return Name.empty() ? "" : formatv("'{0}' has only its default", Name).str();
}

std::vector<Task> embeddedTasks(const CheckedProgram &HostFile) {
  std::vector<Task> Tasks;
  for (const EmbeddedProgram &String : HostFile.Linted.Embedded) {
    Tasks.push_back(taskFor(String, HostFile.Asked, Tasks.size() + 1));
    Tasks.back().Within = std::make_shared<Embedding>(
        Embedding{String, HostFile.Asked.Source, HostFile.Linted.Suppressions});
  }
  return Tasks;
}

CheckedProgram placeInHost(CheckedProgram Checked) {
  std::shared_ptr<const Embedding> Within = Checked.Asked.Within;
  assert(Within && "not the result of one of embeddedTasks");
  const EmbeddedProgram &String = Within->String;
  if (std::string Sign = whatMayBeLacking(Checked); !Sign.empty())
    return CheckedProgram::skipped(
        std::move(Checked.Asked),
        {Gap::Kind::Source, String.At,
         formatv("it may need options that the host gives as it runs ({0}); "
                 "state them with -D and -I, or use 'clcheck record'",
                 Sign)});
  TextMap Places(Checked.Asked.Source.File, String.Source, String.At);
  Checked = relocate(std::move(Checked), Places);
  append_range(Checked.Linted.Suppressions, Within->Suppressions);
  Checked.Asked.Source.File = Within->HostFile.File;
  Checked.Asked.Source.Text = Within->HostFile.Text;
  return Checked;
}

} // namespace clcheck
