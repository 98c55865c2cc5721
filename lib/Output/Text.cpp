#include "Output/Text.h"
#include "Output/RecordedRuns.h"
#include "Output/ResourceTable.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Unicode.h"
#include <set>

using namespace llvm;

namespace clcheck {

namespace {

class TextPrinter {
public:
  TextPrinter(const Report &Outcome, raw_ostream &OS)
      : Outcome(Outcome), OS(OS) {}

  void print();

private:
  void printLine(const Location &At, StringRef Label, raw_ostream::Colors Color,
                 const Twine &Message);
  void printSnippet(const Location &At);

  const Report &Outcome;
  raw_ostream &OS;
  SourceFiles Files{Outcome.Sources};
};

} // namespace

/// As a terminal should show it.
static std::string visible(StringRef Text) {
  Text.consume_front(Bom);
  std::vector<std::string> Pieces;
  for (StringRef Piece : split(Text, '\t'))
    Pieces.push_back(printable(Piece));
  return join(Pieces, "    ");
}

void TextPrinter::printSnippet(const Location &At) {
  constexpr size_t MostBefore = 120;
  constexpr size_t MostInAll = 240;
  std::optional<StringRef> Whole = Files[At.File].line(At.Line);
  if (!Whole || At.Column == 0)
    return;
  // Generated code can have very long lines.
  size_t Skipped = At.Column > MostInAll ? At.Column - MostBefore : 0;
  StringRef Line = Whole->substr(Skipped, MostInAll);
  auto WidthBefore = [&](size_t Column) -> size_t {
    size_t Bytes = Column > Skipped ? Column - 1 - Skipped : 0;
    return std::max(
        0, sys::unicode::columnWidthUTF8(visible(Line.take_front(Bytes))));
  };
  size_t Caret = WidthBefore(At.Column);
  std::string Marks(WidthBefore(At.SpanBegin), ' ');
  Marks.resize(WidthBefore(At.SpanEnd), '~');
  Marks.resize(std::max(Marks.size(), Caret + 1), ' ');
  Marks[Caret] = '^';

  std::string Number = formatv("{0,5}", At.Line);
  OS << Number << " | " << visible(Line) << '\n';
  OS.indent(Number.size()) << " | ";
  OS.changeColor(raw_ostream::GREEN, /*Bold=*/true) << Marks;
  OS.resetColor() << '\n';
}

void TextPrinter::printLine(const Location &At, StringRef Label,
                            raw_ostream::Colors Color, const Twine &Message) {
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(displayPath(At.File));
  if (At.Line)
    OS << ':' << At.Line << ':' << At.Column;
  OS << ": ";
  OS.changeColor(Color, /*Bold=*/true) << Label << ": ";
  OS.resetColor() << printable(Message.str()) << '\n';
}

static std::string countFindings(const Report &Outcome) {
  size_t Errors = count_if(Outcome.Findings, [](const Finding &Found) {
    return Found.Level == Severity::Error;
  });
  std::vector<std::string> Counts;
  if (Errors)
    Counts.push_back(counted(Errors, "error"));
  if (Outcome.Findings.size() > Errors)
    Counts.push_back(counted(Outcome.Findings.size() - Errors, "warning"));
  size_t Fixable = count_if(Outcome.Findings, std::mem_fn(&Finding::safeFix));
  std::set<StringRef> Files;
  std::set<std::pair<StringRef, StringRef>> Variants;
  for (const ProgramReport &Entry : Outcome.Programs) {
    Files.insert(Entry.File);
    Variants.emplace(Entry.File, Entry.Variant);
  }
  std::vector<std::string> Remarks;
  if (Files.size() < Variants.size())
    Remarks.push_back(counted(Variants.size(), "variant"));
  if (Outcome.Known)
    Remarks.push_back(formatv("{0} more in the baseline", Outcome.Known));
  if (Fixable)
    Remarks.push_back(formatv("--fix mends {0}", Fixable));
  return (Counts.empty() ? "no findings" : listed(Counts)) + " in " +
         counted(Files.size(), "file") +
         (Remarks.empty() ? "" : " (" + join(Remarks, ", ") + ")");
}

/// Each device is named once, under the worst that happened on it.
static std::string describeBuilds(const Report &Outcome) {
  MapVector<std::pair<StringRef, unsigned>, BuildStatus> Worst;
  for (const ProgramReport &Entry : Outcome.Programs) {
    for (const BuildResult &Build : Entry.Builds) {
      BuildStatus &Reached = Worst[{Build.Target, Build.IsOffline}];
      Reached = std::max(Reached, Build.Status);
    }
  }
  if (Worst.empty())
    return Outcome.NotBuilt.empty() ? "; not built"
                                    : "; nothing was built: no OpenCL device";
  static constexpr std::tuple<BuildStatus, bool, StringRef> Phrases[] = {
      {BuildStatus::Passed, false, "built on"},
      {BuildStatus::Passed, true, "compiled for"},
      {BuildStatus::Warned, false, "built with warnings on"},
      {BuildStatus::Warned, true, "compiled with warnings for"},
      {BuildStatus::Failed, false, "build failed on"},
      {BuildStatus::Failed, true, "compilation failed for"},
      {BuildStatus::Crashed, false, "driver failed on"},
      {BuildStatus::Crashed, true, "could not be compiled for"}};
  std::string Text;
  for (auto [Status, IsOffline, Phrase] : Phrases) {
    std::vector<std::string> Targets;
    for (const auto &[Target, Reached] : Worst)
      if (Reached == Status && Target.second == IsOffline)
        Targets.push_back(Target.first.str());
    if (!Targets.empty())
      Text += formatv("; {0} {1}", Phrase, listed(Targets));
  }
  return Outcome.LacksCode ? Text + "; some kernels got no code" : Text;
}

std::string summaryOf(const Report &Outcome) {
  return printable(countFindings(Outcome) + describeBuilds(Outcome)) +
         (Outcome.Troubles.empty() ? "" : "; the check is incomplete");
}

void TextPrinter::print() {
  for (const Finding &Found : Outcome.Findings) {
    printLine(Found.At, nameOf(Found.Level),
              Found.Level == Severity::Error ? raw_ostream::RED
                                             : raw_ostream::MAGENTA,
              Found.Message + " [" + Found.Rule + "]");
    printSnippet(Found.At);
    const Location *Shown = &Found.At;
    for (const Note &Added : Found.Notes) {
      printLine(Added.At, "note", raw_ostream::CYAN, Added.Message);
      if (!Added.At.sharesLineWith(Found.At) &&
          !Added.At.sharesLineWith(*Shown))
        printSnippet(Added.At);
      Shown = &Added.At;
    }
  }
  std::set<StringRef> Waiting;
  for (const ProgramReport &Entry : Outcome.Programs) {
    if (Entry.AwaitsCompilation && Waiting.insert(Entry.File).second)
      printLine(
          {Entry.File}, "note", raw_ostream::CYAN,
          "races, barriers and indices are not checked until it compiles");
    for (const BuildResult &Build : Entry.Builds)
      for (const std::string &Remark : Build.Remarks)
        printLine({Entry.File}, "note", raw_ostream::CYAN,
                  Build.speaker() + " says: " + Remark);
  }
  printResources(Outcome, OS);
  printRuns(Outcome, OS);
  if (!Outcome.Programs.empty())
    OS << summaryOf(Outcome) << '\n';
}

void printOrigins(const Report &Outcome, raw_ostream &OS) {
  for (const ProgramReport &Entry : Outcome.Programs) {
    OS << printable(
              formatv("{0}{1}: profile {2}{3}", displayPath(Entry.File),
                      Entry.Variant.empty() ? "" : " (" + Entry.Variant + ")",
                      Entry.Profile, Entry.IsCached ? "; from the cache" : "")
                  .str())
       << '\n';
    for (const Origin &From : Entry.Origins) {
      std::string Place =
          From.File.empty() ? "command line" : displayPath(From.File);
      if (From.Line)
        Place += ":" + utostr(From.Line);
      if (!From.Words.empty())
        OS << "  " << printable(Place + ": " + join(From.Words, " ")) << '\n';
    }
  }
}

void printText(const Report &Outcome, raw_ostream &OS) {
  TextPrinter(Outcome, OS).print();
}

} // namespace clcheck
