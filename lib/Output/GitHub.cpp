#include "Output/GitHub.h"
#include "Output/SummaryLine.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral InMessage = "%\r\n";
static constexpr StringLiteral InProperty = "%\r\n:,";

static std::string escaped(StringRef Text, StringRef Special) {
  std::string Result;
  for (char Next : Text)
    Result += Special.contains(Next) ? "%" + toHex(StringRef(&Next, 1))
                                     : std::string(1, Next);
  return printable(Result);
}

/// GitHub wants paths from the root of the repository.
static std::string pathOf(StringRef File) {
  const char *Root = std::getenv("GITHUB_WORKSPACE");
  std::string Real = realPath(File);
  StringRef Below = Root && *Root ? pathBelow(Real, realPath(Root)) : "";
  return Below.empty() ? displayPath(File) : Below.str();
}

void printGitHub(const Report &Outcome, raw_ostream &OS) {
  SourceFiles Files(Outcome.Sources);
  auto Annotate = [&](StringRef Level, const Location &At, StringRef Title,
                      StringRef Message) {
    OS << "::" << Level << " file=" << escaped(pathOf(At.File), InProperty);
    if (At.Line)
      OS << ",line=" << At.Line
         << ",col=" << Files[At.File].unitsBefore(At.Line, At.Column) + 1;
    OS << ",title=" << Title << "::" << escaped(Message, InMessage) << '\n';
  };
  for (const Finding &Found : Outcome.Findings) {
    const Location &At = Found.At;
    std::string Message = Found.Message;
    for (const Note &Added : Found.Notes)
      Message += Added.At.sharesLineWith(At)
                     ? "\nnote: " + Added.Message
                     : formatv("\n{0}:{1}: note: {2}", pathOf(Added.At.File),
                               Added.At.Line, Added.Message)
                           .str();
    Annotate(nameOf(Found.Level), At, Found.Rule, Message);
  }
  for (const Gap &Next : Outcome.Gaps)
    if (!Next.IsTrouble)
      Annotate("notice", Next.At, "clcheck", Next.message());
  for (const std::string &Trouble : Outcome.Troubles)
    OS << "::error title=clcheck::" << escaped(Trouble, InMessage) << '\n';
  printSummaryLine(Outcome, OS);
}

} // namespace clcheck
