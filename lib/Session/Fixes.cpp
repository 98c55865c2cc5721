#include "Session/Fixes.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/SourceFiles.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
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

std::vector<CheckedProgram>
demoteDisputedFixes(std::vector<CheckedProgram> Programs) {
  struct Reader {
    std::set<Edit> Wanted;
    std::vector<LineRange> Inactive;
  };
  StringMap<std::string> RealPaths;
  auto Real = [&](StringRef File) -> const std::string & {
    auto [Known, IsNew] = RealPaths.try_emplace(File);
    return IsNew ? Known->second = realPath(normalPath(File)) : Known->second;
  };
  auto IsInQuestion = [](const Fix &Offered) {
    return Offered.Is == Safety::Safe && !Offered.IsHarmless;
  };
  // For each file that is to be edited, by the program's index.
  StringMap<std::map<size_t, Reader>> Readers;
  for (auto [Index, Checked] : enumerate(Programs))
    for (const Finding &Found : Checked.Linted.Findings)
      for (const Fix &Offered : make_filter_range(Found.Fixes, IsInQuestion))
        for (Edit Next : Offered.Edits)
          Readers[Real(std::exchange(Next.File, ""))][Index].Wanted.insert(
              Next);
  if (Readers.empty())
    return Programs;
  TextByFile Known;
  for (auto [Index, Checked] : enumerate(Programs)) {
    if (Checked.Asked.Host)
      continue;
    Known[Checked.Asked.Source.File] = Checked.Asked.Source.Text;
    std::vector<StringRef> Read = {Checked.Asked.Source.File};
    append_range(Read, map_range(Checked.Linted.Dependencies,
                                 std::mem_fn(&Dependency::Path)));
    for (StringRef File : Read)
      if (Readers.contains(Real(File)))
        Readers[Real(File)][Index];
    for (const LineRange &Lines : Checked.Linted.Inactive)
      if (Readers.contains(Real(Lines.File)))
        Readers[Real(Lines.File)][Index].Inactive.push_back(
            {"", Lines.First, Lines.Last});
  }
  SourceFiles Files(Known);
  auto IsDisputed = [&](Edit Next) {
    Location At{"", Files[Next.File].placeOf(Next.Offset).first};
    return any_of(
        make_second_range(Readers[Real(std::exchange(Next.File, ""))]),
        [&](const Reader &Other) {
          return !Other.Wanted.contains(Next) &&
                 none_of(Other.Inactive, [&](const LineRange &Lines) {
                   return Lines.contains(At);
                 });
        });
  };
  for (CheckedProgram &Checked : Programs)
    for (Finding &Found : Checked.Linted.Findings)
      for (Fix &Offered : Found.Fixes)
        if (IsInQuestion(Offered) && any_of(Offered.Edits, IsDisputed))
          Offered.Is = Safety::Suggested;
  return Programs;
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

namespace {

/// Edits files on disk, and can put them back. What somebody else has saved in
/// the meantime is never written over.
class Fixer {
public:
  /// A fix is made whole or not at all, and one that overlaps another is left
  /// for a later call. False if none was made.
  bool apply(ArrayRef<Finding> Findings);
  void undo();
  /// Empty if nothing is fixed.
  std::string summary() const {
    return Mended ? "fixed " + counted(Mended, "finding") + " in " +
                        counted(Edited.size(), "file")
                  : "";
  }

  std::vector<std::string> Troubles;

private:
  struct Versions {
    /// What the user saved last, and what was made of it.
    std::string Original, Written;
  };

  Error rewrite(const std::string &File, const std::set<Edit> &Edits);

  unsigned Mended = 0;
  std::map<std::string, Versions> Edited;
};

} // namespace

Error Fixer::rewrite(const std::string &File, const std::set<Edit> &Edits) {
  auto Read = MemoryBuffer::getFileAsStream(File);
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
  std::string Written = encodeLike(Text, Bytes);
  if (Error Failed = replaceContents(File, Bytes, Written))
    return Failed;
  Versions &Known = Edited[File];
  if (Known.Written != Bytes)
    Known.Original = Bytes;
  Known.Written = std::move(Written);
  return Error::success();
}

bool Fixer::apply(ArrayRef<Finding> Findings) {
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
  unsigned Before = Mended;
  for (const auto &[File, Planned] : Plans) {
    if (Error Failed = rewrite(File, Planned.Edits))
      Troubles.push_back(formatv("cannot fix {0}: {1}", displayPath(File),
                                 toString(std::move(Failed))));
    else
      Mended += Planned.Mended;
  }
  return Mended > Before;
}

void Fixer::undo() {
  size_t Before = Troubles.size();
  for (const auto &[File, Known] : std::exchange(Edited, {}))
    if (Error Failed = replaceContents(File, Known.Written, Known.Original))
      Troubles.push_back(formatv("{0} keeps its fixes: {1}", displayPath(File),
                                 toString(std::move(Failed))));
  Mended = 0;
  Troubles.emplace_back(
      Troubles.size() == Before
          ? "the fixes would break the build, so none was made"
          : "the build broke, so any other fixes were undone");
}

static size_t countErrors(const Report &Outcome) {
  return count_if(Outcome.Findings, [](const Finding &Found) {
    return Found.Rule == CompileErrorRule;
  });
}

Report checkAndFix(function_ref<Report()> Check) {
  // One fix can uncover another, as when a pragma lets the file compile.
  constexpr unsigned MostRounds = 10;
  Fixer Files;
  Report Outcome = Check();
  for (unsigned Round = 0; Round < MostRounds && Files.Troubles.empty() &&
                           Files.apply(Outcome.Findings);
       ++Round) {
    size_t Before = countErrors(Outcome);
    Outcome = Check();
    if (countErrors(Outcome) > Before) {
      Files.undo();
      Outcome = Check();
    }
  }
  if (!Files.summary().empty())
    Outcome.Notices.insert(Outcome.Notices.begin(), Files.summary());
  append_range(Outcome.Troubles, Files.Troubles);
  return Outcome;
}

} // namespace clcheck
