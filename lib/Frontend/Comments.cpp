#include "Frontend/Comments.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

/// Reads "(a, b)". With no list, every rule is meant. After a space, what
/// stands in parentheses is a reason and no list.
static std::vector<std::string> namesIn(StringRef Text) {
  Text = Text.substr(0, Text.find_first_of("\r\n"));
  if (!Text.consume_front("(") || !Text.contains(')'))
    return {"*"};
  std::vector<std::string> Names;
  for (StringRef Name : llvm::split(Text.split(')').first, ','))
    if (!Name.trim().empty())
      Names.push_back(Name.trim().str());
  return Names;
}

static void add(StringRef Kind, Suppression Next, std::vector<Suppression> &All,
                std::vector<size_t> &Open) {
  Next.Covers.File = Next.At.File;
  if (Kind == "END") {
    for (size_t &Index : llvm::reverse(Open)) {
      Suppression &Begin = All[Index];
      if (Begin.At.File != Next.At.File || Begin.Names != Next.Names)
        continue;
      Begin.Covers = {Next.At.File, Begin.At.Line, Next.At.Line};
      llvm::erase(Open, size_t(Index));
      return;
    }
  } else if (Kind == "BEGIN") {
    Open.push_back(All.size());
  } else {
    Next.Covers.First = Next.Covers.Last = Next.At.Line + (Kind == "NEXTLINE");
  }
  All.push_back(std::move(Next));
}

static constexpr llvm::StringLiteral Word = "NOLINT";

bool CommentCollector::HandleComment(Preprocessor &, SourceRange Comment) {
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getCharRange(Comment),
                           Lexed.getSourceManager(), Lexed.getLangOpts());
  if (Text.contains(Word))
    Nolints.push_back({Comment.getBegin(), Text});
  if (Text.contains(LaunchCommentMark))
    Launches.push_back({Comment.getBegin(), Text});
  return false;
}

std::vector<Suppression>
CommentCollector::suppressions(const Locator &Places) const {
  std::vector<Suppression> All;
  std::vector<size_t> Open;
  for (auto [Start, Text] : Nolints) {
    if (!Places.isUserCode(Start))
      continue;
    for (size_t At = Text.find(Word); At != StringRef::npos;
         At = Text.find(Word, At + 1)) {
      StringRef Rest = Text.substr(At + Word.size());
      StringRef Kind = Rest.take_while(llvm::isAlpha);
      if (llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, Kind))
        add(Kind,
            {Places.locate(Start.getLocWithOffset(static_cast<int>(At))),
             {},
             namesIn(Rest.drop_front(Kind.size()))},
            All, Open);
    }
  }
  return All;
}

} // namespace clcheck
