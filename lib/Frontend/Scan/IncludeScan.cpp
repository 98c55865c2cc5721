#include "Frontend/Scan/IncludeScan.h"
#include "Support/Paths.h"
#include "clang/Basic/TokenKinds.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace clcheck {

namespace directives = clang::dependency_directives_scan;

/// The name in "name" or <name> at the start of Text, or empty.
static StringRef headerNameIn(StringRef Text) {
  char Closer = Text.starts_with('<') ? '>' : '"';
  if (!Text.consume_front("\"") && !Text.consume_front("<"))
    return "";
  return Text.contains(Closer) ? Text.split(Closer).first : "";
}

/// The text of a directive from one of its tokens on, as one line.
static std::string textFrom(ArrayRef<directives::Token> Tokens,
                            StringRef Text) {
  std::string Joined;
  for (const directives::Token &Next : Tokens)
    if (!Next.is(clang::tok::eod))
      Joined += Text.substr(Next.Offset, Next.Length);
  for (StringRef Splice : {"\\\r\n", "\\\n", "\\\r"})
    Joined = join(to_vector(split(Joined, Splice)), "");
  return Joined;
}

IncludeScan::Mentions::Mentions(StringRef Text) {
  SmallVector<directives::Token> Tokens;
  SmallVector<directives::Directive> Directives;
  // The scanner knows neither trigraphs nor digraphs.
  IsComplete =
      !clang::scanSourceForDependencyDirectives(Text, Tokens, Directives) &&
      !Text.contains("?\?=") && !Text.contains("%:");
  auto Add = [&](StringRef Operand) {
    if (StringRef Name = headerNameIn(Operand); !Name.empty()) {
      Included.push_back(Name.str());
      return;
    }
    IsComplete = false;
    // QUOTE(FOLDER/common.h) still shows the file's name.
    Operand = Operand.split(')').first;
    Operand = Operand.substr(Operand.find_last_of("(/,") + 1);
    if (Operand.contains('.'))
      Likely.push_back(Operand.str());
  };
  for (const directives::Directive &Next : Directives) {
    // The first two are the '#' and the directive's name.
    if (Next.Tokens.size() < 3)
      continue;
    if (is_contained({directives::pp_include, directives::pp_include_next,
                      directives::pp_import},
                     Next.Kind)) {
      // Where it goes on from is not tracked.
      IsComplete &= Next.Kind != directives::pp_include_next;
      Add(textFrom(Next.Tokens.drop_front(2), Text));
      continue;
    }
    if (Next.Kind == directives::pp_define && Next.Tokens.size() > 3 &&
        Next.Tokens[3].isOneOf(clang::tok::string_literal, clang::tok::less))
      if (std::string Value = textFrom(Next.Tokens.drop_front(3), Text);
          headerNameIn(Value).contains('.'))
        Likely.push_back(headerNameIn(Value).str());
    for (auto [Index, Word] : enumerate(Next.Tokens.drop_back(2)))
      if (Text.substr(Word.Offset, Word.Length).starts_with("__has_include") &&
          Next.Tokens[Index + 1].is(clang::tok::l_paren))
        Add(textFrom(Next.Tokens.drop_front(Index + 2), Text));
  }
}

const IncludeScan::ScannedFile &IncludeScan::scan(StringRef Path) {
  auto [Entry, IsNew] =
      Files.try_emplace(Path, ScannedFile{{Path.str()}, Mentions()});
  ScannedFile &File = Entry->second;
  if (!IsNew)
    return File;
  auto Take = [&](StringRef Bytes) {
    File = {Dependency::ofFile(Path, Bytes), Mentions(decodeSource(Bytes))};
  };
  if (const std::string *Text = unsavedText(Unsaved, Path)) {
    Take(*Text);
    return File;
  }
  sys::fs::file_type Type = sys::fs::get_file_type(Path);
  if (Type == sys::fs::file_type::directory_file)
    File.State.Is = Dependency::Kind::Folder;
  if (Type != sys::fs::file_type::regular_file)
    return File;
  if (auto Bytes = expectedToOptional(readSourceBytes(Path)))
    Take(*Bytes);
  return File;
}

Reach IncludeScan::follow(const Program &Source, bool FollowsLikely) {
  const BuildOptions &Options = Source.Options;
  std::vector<std::string> Folders = Options.IncludeFolders;
  Folders.push_back(normalPath(".", Options.Folder));
  Reach Reached;
  std::set<std::string> Seen;
  auto Reaches = [&](StringRef Name, StringRef Folder) {
    const Dependency &State = stateOf(normalPath(Name, Folder));
    if (Seen.insert(State.Path).second)
      Reached.Paths.push_back(State);
    return State.Is == Dependency::Kind::File;
  };
  auto Seek = [&](StringRef Name) {
    for (const std::string &Folder : Folders)
      if (Reaches(Name, Folder) && !FollowsLikely)
        break;
  };
  auto Follow = [&](const Mentions &Headers, StringRef File) {
    Reached.IsComplete &= Headers.IsComplete;
    std::vector<std::string> Names = Headers.Included;
    if (FollowsLikely)
      append_range(Names, Headers.Likely);
    for (const std::string &Name : Names) {
      Reaches(Name, sys::path::parent_path(File));
      Seek(Name);
    }
  };
  for_each(Options.ForcedIncludes, Seek);
  Reaches(Source.File, "");
  Follow(Mentions(Options.macrosAsDirectives()), Source.File);
  // A pipe or a string is not on the disk.
  if (stateOf(Source.File).Is != Dependency::Kind::File)
    Follow(Mentions(Source.Text), Source.File);
  for (size_t Next = 0; Next < Reached.Paths.size(); ++Next) {
    const ScannedFile &File = scan(std::string(Reached.Paths[Next].Path));
    Follow(File.Headers, File.State.Path);
  }
  return Reached;
}

Reach IncludeScan::reachOf(const Program &Source) {
  Reach Certain = follow(Source, /*FollowsLikely=*/false);
  return Certain.IsComplete ? Certain : follow(Source, /*FollowsLikely=*/true);
}

} // namespace clcheck
