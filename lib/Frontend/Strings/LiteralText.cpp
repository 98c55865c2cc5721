#include "Frontend/Strings/LiteralText.h"
#include "Frontend/Locations.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/LiteralSupport.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

using Tokens = std::vector<std::pair<unsigned, StringRef>>;

/// Text must be followed by a NUL or by more of its file.
static Tokens tokensOf(StringRef Text, const LangOptions &Lang) {
  std::string Copy = Text.str();
  Lexer Raw(SourceLocation(), Lang, Copy.data(), Copy.data(),
            Copy.data() + Copy.size());
  Tokens Found;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    unsigned Offset = Raw.getCurrentBufferOffset() - Next.getLength();
    Found.emplace_back(Offset, Text.substr(Offset, Next.getLength()));
  }
  return Found;
}

/// Pairs the tokens of the text with those of the macro's use. Tokens that an
/// inner macro brought stay with the one before them.
static void mapStringified(MappedText &Piece, SourceLocation At,
                           Preprocessor &Lexed) {
  constexpr size_t Lookahead = 8;
  const SourceManager &Sources = Lexed.getSourceManager();
  Locator Places(Sources, Lexed.getLangOpts());
  CharSourceRange Use = Sources.getExpansionRange(At);
  // The use may itself be the body of a macro.
  for (SourceLocation Inner = At; Inner.isMacroID();
       Inner = Sources.getImmediateExpansionRange(Inner).getBegin()) {
    CharSourceRange Range = Sources.getImmediateExpansionRange(Inner);
    Range = {{Sources.getSpellingLoc(Range.getBegin()),
              Sources.getSpellingLoc(Range.getEnd())},
             true};
    if (Lexer::getSourceText(Range, Sources, Lexed.getLangOpts()).size() >
        Lexer::getSourceText(Use, Sources, Lexed.getLangOpts()).size())
      Use = Range;
  }
  Tokens Written =
      tokensOf(Lexer::getSourceText(Use, Sources, Lexed.getLangOpts()),
               Lexed.getLangOpts());
  Piece.Segments = {{0, Places.locate(Use.getBegin())}};
  // Past the macro's name and parenthesis.
  ArrayRef Rest =
      ArrayRef(Written).drop_front(std::min<size_t>(2, Written.size()));
  for (auto [Offset, Spelling] : tokensOf(Piece.Text, Lexed.getLangOpts())) {
    // Punctuation is too common to skip ahead to.
    ArrayRef Near =
        Rest.take_front(llvm::isPunct(Spelling.front()) ? 2 : Lookahead);
    const auto *Match = llvm::find_if(
        Near, [&](const auto &Next) { return Next.second == Spelling; });
    if (Match == Near.end())
      continue;
    Piece.Segments.push_back(
        {Offset, Places.locate(Use.getBegin().getLocWithOffset(
                     static_cast<int>(Match->first)))});
    Rest = Rest.drop_front(Match - Rest.begin() + 1);
  }
}

/// How many characters of the source the first byte takes, and whether it
/// yields one.
static std::pair<size_t, bool> firstByte(StringRef Source, bool IsRaw) {
  if (Source.starts_with("\r\n"))
    return {2, true};
  if (IsRaw || !Source.consume_front("\\") || Source.empty())
    return {1, true};
  if (Source.front() == '\r' || Source.front() == '\n')
    return {Source.starts_with("\r\n") ? 3 : 2, false};
  if (Source.consume_front("x"))
    return {2 + Source.take_while(llvm::isHexDigit).size(), true};
  return {1 + std::max<size_t>(
                  1, Source.take_front(3).take_while(llvm::isDigit).size()),
          true};
}

static void mapWritten(MappedText &Piece, SourceLocation At, StringRef Source,
                       const Locator &Places) {
  size_t Index = Source.find('"') + 1;
  bool IsRaw = Source.take_front(Index).contains('R');
  if (IsRaw)
    Index = Source.find('(') + 1;
  bool IsInStep = false;
  for (uint32_t Offset = 0;
       Offset < Piece.Text.size() && Index < Source.size();) {
    auto [Taken, Yields] = firstByte(Source.substr(Index), IsRaw);
    if (!IsInStep && Yields)
      Piece.Segments.push_back({Offset, Places.locate(At.getLocWithOffset(
                                            static_cast<int>(Index)))});
    IsInStep = Taken == 1 && Source[Index] != '\n';
    Index += Taken;
    Offset += Yields;
  }
}

MappedText textOfToken(SourceLocation At, Preprocessor &Lexed) {
  const SourceManager &Sources = Lexed.getSourceManager();
  SourceLocation Spelled = Sources.getSpellingLoc(At);
  Token Read;
  if (Lexed.getRawToken(Spelled, Read) || !tok::isStringLiteral(Read.getKind()))
    return {};
  MappedText Piece{StringLiteralParser(Read, Lexed).GetString().str()};
  if (Sources.isWrittenInScratchSpace(Spelled) ||
      Sources.isInPredefinedFile(Spelled))
    mapStringified(Piece, At, Lexed);
  else
    mapWritten(Piece, Spelled,
               {Sources.getCharacterData(Spelled), Read.getLength()},
               {Sources, Lexed.getLangOpts()});
  // A terminator that is written out is no part of the source.
  return Piece.slice(0, Piece.Text.find('\0'));
}

MappedText textOf(const StringLiteral &Literal, Preprocessor &Lexed) {
  MappedText Whole;
  for (SourceLocation At :
       llvm::make_range(Literal.tokloc_begin(), Literal.tokloc_end()))
    Whole.append(textOfToken(At, Lexed));
  // It ends where strlen says.
  Whole.Text = Literal.getString().split('\0').first;
  llvm::erase_if(Whole.Segments, [&](const TextSegment &Next) {
    return Next.Offset >= Whole.Text.size();
  });
  return Whole;
}

} // namespace clcheck
