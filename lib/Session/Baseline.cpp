#include "Session/Baseline.h"
#include "Support/Encoding.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace clcheck {

static constexpr int64_t FormatVersion = 1;
/// In place of the line above, where a place is in no text that can be read. A
/// #line directive may name any file and line.
static constexpr StringLiteral NoLine = "?";

using Entry = Baseline::Entry;

static std::string tidied(StringRef Line) {
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  return asUtf8(join(Words, " "));
}

/// What is compared: a formatter may change spaces, and anyone a comment.
static std::string essenceOf(const std::string &Code) {
  static const clang::LangOptions Lang = [] {
    clang::LangOptions WithComments;
    WithComments.LineComment = true;
    return WithComments;
  }();
  clang::Lexer Raw({}, Lang, Code.data(), Code.data(),
                   Code.data() + Code.size());
  Raw.SetCommentRetentionState(true);
  std::string Essence;
  clang::Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(clang::tok::eof);
       Raw.LexFromRawLexer(Next)) {
    std::string Text(Raw.getBufferLocation() - Next.getLength(),
                     Next.getLength());
    if (!Next.isLiteral())
      erase(Text, ' ');
    if (!Text.starts_with("//"))
      Essence += Text;
  }
  return Essence;
}

using Key = std::tuple<std::string, std::string, std::string>;

static Key keyOf(const Entry &Known) {
  return {Known.File, Known.Rule, essenceOf(Known.Code)};
}

static Entry entryOf(const Finding &Found, const Location &At,
                     SourceFiles &Files) {
  const SourceText &Text = Files[At.File];
  std::string File = realPath(At.File);
  if (!Text.line(At.Line))
    return {File, Found.Rule, tidied(Found.Message),
            At.Line ? NoLine.str() : ""};
  Entry Result{File, Found.Rule, tidied(*Text.line(At.Line))};
  for (unsigned Line = At.Line; Line > 1 && Result.After.empty(); --Line)
    Result.After = tidied(*Text.line(Line - 1));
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
  Expected<json::Value> Root = parseJson(*Text);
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
    Read.File = realPath(storedPath(Read.File, Folder));
  }
  return Result;
}

std::vector<Finding> Baseline::filter(std::vector<Finding> Findings,
                                      SourceFiles &Files) const {
  std::map<Key, std::multiset<std::string>> Unspent;
  for (const Entry &Known : Entries)
    Unspent[keyOf(Known)].insert(essenceOf(Known.After));
  auto Spend = [&](const Finding &Found, const Location &At,
                   bool NeedsSameSurroundings) {
    Entry Own = entryOf(Found, At, Files);
    std::multiset<std::string> &Known = Unspent[keyOf(Own)];
    auto Match = NeedsSameSurroundings ? Known.find(essenceOf(Own.After))
                                       : Known.begin();
    if (Match == Known.end() || Found.Level == Severity::Error)
      return false;
    Known.erase(Match);
    return true;
  };
  // Of several equal lines, the one with new surroundings is the new one.
  for (bool NeedsSameSurroundings : {true, false})
    erase_if(Findings, [&](const Finding &Found) {
      return Spend(Found, Found.At, NeedsSameSurroundings) ||
             any_of(Found.Aliases, [&](const Location &At) {
               return Spend(Found, At, NeedsSameSurroundings);
             });
    });
  return Findings;
}

namespace {

/// Judges the entries that a run has no finding for. One over some files or
/// rules must not drop the others'.
class Survivors {
public:
  Survivors(StringRef Path, const RunScope &Scope, SourceFiles &Files)
      : Path(realPath(Path)), Scope(Scope), Files(Files) {
    append_range(Folders, map_range(Scope.Folders, realPath));
    for (const CheckedProgram &Checked : Scope.Programs)
      ByFile[realPath(Checked.Asked.Source.File)].push_back(&Checked);
  }

  bool contains(const Entry &Old);

private:
  bool isInRun(StringRef File) const {
    return any_of(Folders, [&](StringRef Folder) {
      return !pathBelow(File, Folder).empty();
    });
  }
  bool hasLine(const Entry &Old);

  std::string Path;
  const RunScope &Scope;
  SourceFiles &Files;
  std::vector<std::string> Folders;
  StringMap<std::vector<const CheckedProgram *>> ByFile;
  /// The essence of each line, by file.
  StringMap<StringSet<>> Lines;
};

} // namespace

/// Whether the program would have shown a finding of this rule, had it one.
static bool wouldShow(const CheckedProgram &Checked, StringRef Rule) {
  return !Checked.IsSkipped && Checked.Asked.Checks.Rules.contains(Rule) &&
         (Rule != BuildWarningRule || !Checked.Builds.empty());
}

bool Survivors::hasLine(const Entry &Old) {
  auto [Known, IsNew] = Lines.try_emplace(Old.File);
  const SourceText &Text = Files[Old.File];
  for (unsigned Line = 1; IsNew && Text.line(Line); ++Line)
    Known->second.insert(essenceOf(tidied(*Text.line(Line))));
  return Known->second.contains(essenceOf(Old.Code));
}

bool Survivors::contains(const Entry &Old) {
  auto WouldShow = [&](const CheckedProgram &Checked) {
    return wouldShow(Checked, Old.Rule);
  };
  // Any program may have put it there, so it takes a run of the whole project.
  if (Old.After == NoLine)
    return !isInRun(Path) || !all_of(Scope.Programs, WouldShow);
  const std::vector<const CheckedProgram *> &Own = ByFile[Old.File];
  if (isInRun(Old.File) && !Own.empty() &&
      all_of(make_pointee_range(Own), WouldShow))
    return false;
  // Programs outside the run may show it, as long as its line is there.
  if (!sys::fs::exists(Old.File))
    return false;
  return Old.Rule == BuildWarningRule || hasLine(Old) ||
         errorToBool(readSourceBytes(Old.File).takeError());
}

Expected<size_t> Baseline::update(StringRef Path, ArrayRef<Finding> Findings,
                                  const RunScope &Scope, SourceFiles &Files) {
  std::vector<Entry> Entries;
  std::map<Key, size_t> Successors;
  for (const Finding &Found : Findings)
    ++Successors[keyOf(Entries.emplace_back(entryOf(Found, Found.At, Files)))];
  auto Before = MemoryBuffer::getFileAsStream(Path);
  if (sys::fs::exists(Path) && (!Before || (*Before)->getBufferSize())) {
    Expected<Baseline> Old = load(Path);
    if (!Old)
      return Old.takeError();
    Survivors Kept(Path, Scope, Files);
    for (const Entry &Known : Old->Entries) {
      if (size_t &Left = Successors[keyOf(Known)])
        --Left;
      else if (Kept.contains(Known))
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
  if (Error Failed =
          Before ? replaceContents(realPath(Path), (*Before)->getBuffer(), Text)
                 : writeFile(realPath(Path), Text))
    return failure("cannot write {0}: {1}", displayPath(Path),
                   toString(std::move(Failed)));
  return Entries.size();
}

} // namespace clcheck
