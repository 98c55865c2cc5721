#include "Project/Baseline.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace clcheck {

static constexpr int64_t FormatVersion = 1;

static std::string tidied(StringRef Line) {
  Line.consume_front(Bom);
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  return asUtf8(join(Words, " "));
}

/// What is compared: a formatter may change spaces, and anyone a comment.
static std::string essenceOf(StringRef Code) {
  std::string Essence = Code.split("//").first.str();
  erase(Essence, ' ');
  return Essence;
}

Baseline::Entry Baseline::entryOf(const Finding &Found, SourceFiles &Files) {
  const SourceText &Text = Files[Found.At.File];
  Entry Result{realPath(Found.At.File), Found.Rule,
               tidied(Text.line(Found.At.Line).value_or(Found.Message))};
  for (unsigned Line = Found.At.Line; Line > 1 && Result.After.empty(); --Line)
    Result.After = tidied(Text.line(Line - 1).value_or("?"));
  return Result;
}

Expected<Baseline> Baseline::load(StringRef Path) {
  if (!sys::fs::exists(Path))
    return failure(
        "the baseline {0} does not exist; --update-baseline writes it",
        displayPath(Path));
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  auto Refusal = [&](Error Why) {
    return failure("{0} is not a baseline: {1}", displayPath(Path),
                   toString(std::move(Why)));
  };
  Expected<json::Value> Root = json::parse(*Text);
  if (!Root)
    return Refusal(Root.takeError());
  const json::Object *Top = Root->getAsObject();
  std::optional<int64_t> Version =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Version > FormatVersion)
    return failure("{0} has version {1}, which needs a newer clcheck",
                   displayPath(Path), *Version);
  if (Version != FormatVersion || !Top->getArray("accepted"))
    return Refusal(failure("it lacks \"version\" or \"accepted\""));
  std::string Folder = realPath(sys::path::parent_path(Path));
  Baseline Result;
  for (auto [Index, Next] : enumerate(*Top->getArray("accepted"))) {
    Entry &Read = Result.Entries.emplace_back();
    json::Path::Root Place;
    json::ObjectMapper Fields(Next, Place);
    if (!Fields || !Fields.map("file", Read.File) ||
        !Fields.map("rule", Read.Rule) || !Fields.map("code", Read.Code) ||
        !Fields.mapOptional("after", Read.After))
      return Refusal(
          failure("entry {0} needs the strings \"file\", \"rule\" and \"code\"",
                  Index + 1));
    Read.File = realPath(normalPath(Read.File, Folder));
  }
  return Result;
}

void Baseline::filter(Report &Outcome) const {
  using Key = std::tuple<std::string, std::string, std::string>;
  std::multimap<Key, std::string> Unspent;
  for (const Entry &Known : Entries)
    Unspent.emplace(Key(Known.File, Known.Rule, essenceOf(Known.Code)),
                    essenceOf(Known.After));
  SourceFiles Files(Outcome.Sources);
  // Of several equal lines, the one with new surroundings is the new one.
  for (bool NeedsSameSurroundings : {true, false}) {
    erase_if(Outcome.Findings, [&](const Finding &Found) {
      Entry Own = entryOf(Found, Files);
      auto [Begin, End] =
          Unspent.equal_range({Own.File, Own.Rule, essenceOf(Own.Code)});
      auto Match = std::find_if(Begin, End, [&](const auto &Known) {
        return !NeedsSameSurroundings || Known.second == essenceOf(Own.After);
      });
      if (Match == End || Found.Level == Severity::Error)
        return false;
      Unspent.erase(Match);
      ++Outcome.Known;
      return true;
    });
  }
}

/// A run over some files or rules must not drop the others' entries.
bool Baseline::outlivesRun(const Entry &Old, const Report &Outcome,
                           ArrayRef<Program> Programs, SourceFiles &Files) {
  bool IsInFolder = any_of(Outcome.Folders, [&](const std::string &Folder) {
    return !pathBelow(Old.File, realPath(Folder)).empty();
  });
  for (auto [Source, Checked] : zip(Programs, Outcome.Programs))
    if (IsInFolder && Source.Rules.contains(Old.Rule) &&
        (Old.Rule != BuildWarningRule || !Checked.Builds.empty()) &&
        realPath(Source.File) == Old.File)
      return false;
  // Programs outside the run may show it, as long as its line is there.
  const SourceText &Text = Files[Old.File];
  return Old.Rule == BuildWarningRule
             ? !Text.text().empty()
             : any_of(seq(1U, Text.lineCount() + 1), [&](unsigned Line) {
                 return essenceOf(tidied(Text.line(Line).value_or(""))) ==
                        essenceOf(Old.Code);
               });
}

Expected<size_t> Baseline::update(StringRef Path, const Report &Outcome,
                                  ArrayRef<Program> Programs) {
  SourceFiles Files(Outcome.Sources);
  std::vector<Entry> Entries;
  Entries.reserve(Outcome.Findings.size());
  for (const Finding &Found : Outcome.Findings)
    Entries.push_back(entryOf(Found, Files));
  bool Exists = sys::fs::exists(Path);
  if (uint64_t Size = 0; !sys::fs::file_size(Path, Size) && Size) {
    Expected<Baseline> Old = load(Path);
    if (!Old)
      return Old.takeError();
    std::vector<Entry> Fresh = Entries;
    for (const Entry &Known : Old->Entries) {
      auto Successor = find_if(Fresh, [&](const Entry &Next) {
        return Next.File == Known.File && Next.Rule == Known.Rule &&
               essenceOf(Next.Code) == essenceOf(Known.Code);
      });
      if (Successor != Fresh.end())
        Fresh.erase(Successor);
      else if (outlivesRun(Known, Outcome, Programs, Files))
        Entries.push_back(Known);
    }
  }
  sort(Entries);

  // One entry to a line, so that changes to it merge well.
  std::filesystem::path Folder = realPath(sys::path::parent_path(Path));
  std::vector<std::string> Lines;
  Lines.reserve(Entries.size());
  for (const Entry &Next : Entries)
    Lines.push_back(formatv(
        R"(
  {{"file": {0}, "rule": {1}, "code": {2}, "after": {3}})",
        json::Value(asUtf8(std::filesystem::path(Next.File)
                               .lexically_relative(Folder)
                               .string())),
        json::Value(Next.Rule), json::Value(Next.Code),
        json::Value(Next.After)));
  std::string Text = formatv("{{\"version\": {0}, \"accepted\": [{1}\n]}\n",
                             FormatVersion, join(Lines, ","));
  if (Error Failed = Exists ? replaceContents(realPath(Path), Text)
                            : writeFile(Path, Text))
    return failure("cannot write {0}: {1}", displayPath(Path),
                   toString(std::move(Failed)));
  return Entries.size();
}

} // namespace clcheck
