#include "Check/Fixes.h"
#include "Support/Paths.h"
#include "Support/SourceFiles.h"
#include "Support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

using namespace llvm;

namespace clcheck {

/// Two insertions at one place could come in either order. And once a line such
/// as a pragma is in a file, it may serve the other place that wants it.
static bool interferes(const Edit &First, const Edit &Second) {
  return (First.Offset <= Second.Offset + Second.Length &&
          Second.Offset <= First.Offset + First.Length) ||
         (First.Text == Second.Text && First.Text.ends_with('\n'));
}

static Error rewrite(StringRef File, const std::set<Edit> &Edits,
                     FixOutcome &Outcome) {
  auto Read = MemoryBuffer::getFile(File);
  if (!Read)
    return errorCodeToError(Read.getError());
  StringRef Bytes = (*Read)->getBuffer();
  std::string Text = decodeText(Bytes);
  uint64_t Hash = hashOf(decodeSource(Bytes));
  for (const Edit &Next : reverse(Edits)) {
    if (Next.FileHash != Hash)
      return failure("it changed while it was being checked");
    Text.replace(Next.Offset, Next.Length, Next.Text);
  }
  if (Error Failed = replaceContents(File, encodeLike(Text, Bytes)))
    return Failed;
  Outcome.Originals.try_emplace(File.str(), Bytes);
  return Error::success();
}

std::vector<Fix> compatibleFixes(ArrayRef<Finding> Findings) {
  std::vector<Fix> Chosen;
  StringMap<std::vector<Edit>> Taken;
  for (const Finding &Found : Findings) {
    if (!Found.safeFix())
      continue;
    Fix Offered = *Found.safeFix();
    for (Edit &Next : Offered.Edits)
      Next.File = realPath(Next.File);
    if (any_of(Offered.Edits, [&](const Edit &Next) {
          return any_of(Taken[Next.File], std::bind_front(interferes, Next));
        }))
      continue;
    for (const Edit &Next : Offered.Edits)
      Taken[Next.File].push_back(Next);
    Chosen.push_back(std::move(Offered));
  }
  return Chosen;
}

void applyFixes(ArrayRef<Finding> Findings, FixOutcome &Outcome) {
  struct Plan {
    std::set<Edit> Edits;
    unsigned Mended = 0;
  };
  std::map<std::string, Plan> Plans;
  for (const Fix &Chosen : compatibleFixes(Findings)) {
    for (const Edit &Next : Chosen.Edits)
      Plans[Next.File].Edits.insert(Next);
    ++Plans[Chosen.Edits.front().File].Mended;
  }
  for (const auto &[File, Planned] : Plans) {
    if (Error Failed = rewrite(File, Planned.Edits, Outcome)) {
      Outcome.Troubles.push_back(formatv("cannot fix {0}: {1}",
                                         displayPath(File),
                                         toString(std::move(Failed))));
      continue;
    }
    Outcome.Count += Planned.Mended;
  }
}

void undoFixes(FixOutcome &Outcome) {
  for (const auto &[File, Text] : std::exchange(Outcome.Originals, {}))
    if (Error Failed = replaceContents(File, Text))
      Outcome.Troubles.push_back(formatv("cannot restore {0}: {1}",
                                         displayPath(File),
                                         toString(std::move(Failed))));
  Outcome.Count = 0;
}

} // namespace clcheck
