#include "Frontend/Editor.h"
#include "Frontend/Locations.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace clcheck {

std::optional<Edit> Editor::editAt(FileID File, unsigned Offset,
                                   unsigned Length, std::string Text) {
  const SourceManager &Sources = Lexed.getSourceManager();
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry || !Locator(Sources, Lexed.getLangOpts())
                     .isUserCode(Sources.getComposedLoc(File, Offset)))
    return std::nullopt;
  auto [Hash, IsNew] = Hashes.try_emplace(File);
  if (IsNew)
    Hash->second = hashOf(Sources.getBufferData(File));
  return Edit{normalPath(Entry->getName()), Hash->second, Offset, Length,
              std::move(Text)};
}

bool Editor::isQuotedOrPasted(SourceLocation At) const {
  const SourceManager &Sources = Lexed.getSourceManager();
  for (; At.isMacroID(); At = Sources.getImmediateMacroCallerLoc(At)) {
    if (!Sources.isMacroArgExpansion(At))
      continue;
    // The parameter that the argument stands for lies in the macro's body.
    SourceLocation Parameter =
        Sources.getImmediateExpansionRange(At).getBegin();
    StringRef Name =
        Lexer::getImmediateMacroName(Parameter, Sources, Lexed.getLangOpts());
    const MacroInfo *Macro =
        Lexed
            .getMacroDefinitionAtLoc(Lexed.getIdentifierInfo(Name),
                                     Sources.getExpansionLoc(At))
            .getMacroInfo();
    if (!Macro || llvm::any_of(Macro->tokens(), [&](const Token &Next) {
          // An inner macro may do it too.
          const MacroInfo *Inner =
              Next.getIdentifierInfo()
                  ? Lexed.getMacroInfo(Next.getIdentifierInfo())
                  : nullptr;
          return Next.isOneOf(tok::hash, tok::hashhash) ||
                 (Inner && Inner->isFunctionLike());
        }))
      return true;
  }
  return false;
}

std::optional<Edit> Editor::replace(SourceRange Tokens, StringRef Text) {
  const SourceManager &Sources = Lexed.getSourceManager();
  // Where a macro yields just its argument, the argument is meant, not the
  // call.
  SourceRange Inner = Tokens;
  while (Sources.isMacroArgExpansion(Inner.getBegin()) &&
         Sources.isMacroArgExpansion(Inner.getEnd()) &&
         Sources.getImmediateExpansionRange(Inner.getBegin()).getBegin() ==
             Sources.getImmediateExpansionRange(Inner.getEnd()).getBegin())
    Inner = {Sources.getImmediateSpellingLoc(Inner.getBegin()),
             Sources.getImmediateSpellingLoc(Inner.getEnd())};
  CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Inner), Sources, Lexed.getLangOpts());
  if (Written.isInvalid() || isQuotedOrPasted(Tokens.getBegin()) ||
      isQuotedOrPasted(Tokens.getEnd()))
    return std::nullopt;
  auto [File, Offset] = Sources.getDecomposedLoc(Written.getBegin());
  return editAt(File, Offset, Sources.getFileOffset(Written.getEnd()) - Offset,
                Text.str());
}

std::optional<Edit> Editor::insertBefore(SourceRange Tokens, StringRef Text) {
  std::optional<Edit> Made = replace(Tokens, Text);
  if (Made)
    Made->Length = 0;
  return Made;
}

std::optional<Edit> Editor::insertAfter(SourceRange Tokens, StringRef Text) {
  std::optional<Edit> Made = replace(Tokens, Text);
  if (Made)
    Made->Offset += std::exchange(Made->Length, 0);
  return Made;
}

/// Where the line that holds Offset begins.
static unsigned lineStart(StringRef Text, unsigned Offset) {
  size_t Break = Text.take_front(Offset).find_last_of("\r\n");
  return Break == StringRef::npos ? 0 : Break + 1;
}

/// Steps up over the comments that touch the line at Start. One at the very top
/// of the file is the file's, and stays there.
static unsigned aboveComments(StringRef Text, unsigned Start) {
  for (unsigned Above = Start;;) {
    StringRef Before = Text.take_front(Above);
    Before.consume_back("\n");
    Before.consume_back("\r");
    unsigned Line = lineStart(Text, Before.size());
    size_t Opening = Before.rtrim(" \t").ends_with("*/")
                         ? Before.rfind("/*")
                         : Before.find("//", Line);
    if (Opening == StringRef::npos)
      return Above;
    Line = lineStart(Text, Opening);
    if (!Text.slice(Line, Opening).trim().empty())
      return Above;
    if (Line == lineStart(Text, 0))
      return Start;
    Above = Line;
  }
}

std::optional<Edit> Editor::insertLinesAbove(SourceLocation Declaration,
                                             ArrayRef<std::string> Lines) {
  const SourceManager &Sources = Lexed.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Declaration);
  StringRef Text = Sources.getBufferData(File);
  StringRef LineEnd = Text.detectEOL();
  std::string Added = llvm::join(Lines, LineEnd) + LineEnd.str();
  unsigned Start = lineStart(Text, Offset);
  // Earlier code or a comment may end on the declaration's line.
  if (Text.slice(Start, Offset).find_first_of(";}/") != StringRef::npos ||
      Text.take_front(Start).rtrim("\r\n").ends_with("\\"))
    return editAt(File, Offset, 0, LineEnd.str() + Added);
  return editAt(File, aboveComments(Text, Start), 0, Added);
}

std::optional<Edit> Editor::insertStatementAbove(SourceLocation Next,
                                                 StringRef Text) {
  const SourceManager &Sources = Lexed.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Next);
  StringRef Whole = Sources.getBufferData(File);
  StringRef Indent = Whole.slice(lineStart(Whole, Offset), Offset);
  if (!Indent.trim().empty())
    return std::nullopt;
  return insertLinesAbove(Next, (Indent + Text).str());
}

} // namespace clcheck
