#include "Output/Text.h"
#include "Output/RecordedRuns.h"
#include "Output/ResourceTable.h"
#include "Output/SummaryLine.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace clcheck {

namespace {

class TextPrinter {
public:
  TextPrinter(const Report &Outcome, bool ShowsAll, raw_ostream &OS)
      : Outcome(Outcome), ShowsAll(ShowsAll), OS(OS) {}

  void print();
  void printReasons();
  void printContracts();

private:
  void printLine(const Location &At, StringRef Label, raw_ostream::Colors Color,
                 const Twine &Message);
  void printSnippet(const Location &At);
  void printGaps();

  const Report &Outcome;
  bool ShowsAll;
  raw_ostream &OS;
  SourceFiles Files{Outcome.Sources};
};

} // namespace

/// As a terminal should show it.
static std::string visible(StringRef Text) {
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

void TextPrinter::printGaps() {
  constexpr size_t MostShown = 5;
  std::vector<Gap> Gaps;
  copy_if(Outcome.Gaps, std::back_inserter(Gaps),
          [](const Gap &Next) { return !Next.IsTrouble; });
  ArrayRef<Gap> Rest = Gaps;
  for (size_t Shown = 0; !Rest.empty() && (ShowsAll || Shown < MostShown);
       ++Shown) {
    const Gap &First = Rest.front();
    // What keeps one kernel from being analysed mostly holds for its whole
    // file.
    size_t Alike = Rest.take_while([&](const Gap &Next) {
                         return Next.Is == Gap::Kind::Unanalysed &&
                                Next.At.File == First.At.File &&
                                Next.Reason == First.Reason;
                       })
                       .size();
    if (Alike > 1 && !ShowsAll) {
      printLine({First.At.File}, "remark", raw_ostream::BLUE,
                Twine(Alike) + " kernels are not analysed: " + First.Reason);
      Rest = Rest.drop_front(Alike);
    } else {
      printLine(First.At, "remark", raw_ostream::BLUE, First.message());
      Rest = Rest.drop_front();
    }
  }
  if (!Rest.empty())
    OS << "and " << counted(Rest.size(), "more gap")
       << "; --verbose shows all\n";
}

void TextPrinter::printReasons() {
  for (const Note &Reason : Outcome.Reasons)
    printLine(Reason.At, "remark", raw_ostream::BLUE, Reason.Message);
}

void TextPrinter::printContracts() {
  // Programs that share a kernel mostly have one contract for it.
  std::set<std::string> Shown;
  for (const ProgramReport &Entry : Outcome.Programs) {
    for (const KernelReport &Kernel : Entry.Kernels) {
      const Contract &Offered = Kernel.Offered;
      if (!Outcome.HasContracts || Kernel.Analysis == Coverage::None ||
          !Shown.insert(wire::encode(Kernel)).second)
        continue;
      std::string Promise = Offered.promise();
      printLine(Kernel.At, "remark", raw_ostream::BLUE,
                "kernel '" + Kernel.Name + "' " +
                    (Entry.Variant.empty() ? "" : "(" + Entry.Variant + ") ") +
                    (Promise.empty() ? "has no contract" : Promise));
      for (const std::string &Line : Offered.lines())
        OS << "    " << printable(Line) << '\n';
      for (const Note &Limit : Offered.Limits)
        printLine(Limit.At, "note", raw_ostream::CYAN, Limit.Message);
    }
  }
}

void TextPrinter::print() {
  // Whatever reads a pipe or a file gets them all.
  constexpr unsigned MostRepeats = 3;
  bool Folds = OS.is_displayed() && !ShowsAll;
  std::map<std::pair<StringRef, StringRef>, unsigned> Seen;
  for (const Finding &Found : Outcome.Findings) {
    if (Folds && Found.Level == Severity::Warning &&
        ++Seen[{Found.At.File, Found.Rule}] > MostRepeats)
      continue;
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
  for (const auto &[Kind, Count] : Seen)
    if (Count > MostRepeats)
      printLine({Kind.first.str()}, "note", raw_ostream::CYAN,
                formatv("and {0} of [{1}]; --verbose shows all",
                        counted(Count - MostRepeats, "more warning"),
                        Kind.second));
  for (const ProgramReport &Entry : Outcome.Programs) {
    for (const BuildResult &Build : Entry.Builds)
      for (const std::string &Remark : Build.Remarks)
        printLine({Entry.File}, "note", raw_ostream::CYAN,
                  Build.speaker() + " says: " + Remark);
  }
  printReasons();
  printContracts();
  printResources(Outcome, OS);
  printRuns(Outcome, OS);
  printGaps();
  printSummaryLine(Outcome, OS);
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

void printReasons(const Report &Outcome, raw_ostream &OS) {
  TextPrinter(Outcome, /*ShowsAll=*/false, OS).printReasons();
}

void printContracts(const Report &Outcome, raw_ostream &OS) {
  TextPrinter(Outcome, /*ShowsAll=*/false, OS).printContracts();
}

void printText(const Report &Outcome, bool ShowsAll, raw_ostream &OS) {
  TextPrinter(Outcome, ShowsAll, OS).print();
}

} // namespace clcheck
