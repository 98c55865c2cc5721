#include "Frontend/Scan/RawTokens.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace clcheck {

static RawToken::Kind kindOf(const Token &Lexed) {
  if (Lexed.is(tok::raw_identifier))
    return RawToken::Kind::Name;
  if (Lexed.is(tok::numeric_constant))
    return RawToken::Kind::Number;
  return Lexed.isOneOf(tok::string_literal, tok::utf8_string_literal)
             ? RawToken::Kind::String
             : RawToken::Kind::Other;
}

std::vector<RawToken> rawTokens(StringRef Text) {
  LangOptions Lang;
  Lang.CPlusPlus = Lang.CPlusPlus11 = Lang.CPlusPlus14 = true;
  Lang.LineComment = Lang.RawStringLiterals = true;
  Lexer Raw(SourceLocation(), Lang, Text.begin(), Text.begin(), Text.end());
  std::vector<RawToken> Tokens;
  bool IsInDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    StringRef Spelled(Raw.getBufferLocation() - Next.getLength(),
                      Next.getLength());
    // Code from a web page has no-break spaces, which only a raw lexer keeps.
    if (Spelled == "\xC2\xA0")
      continue;
    Tokens.push_back({Spelled, kindOf(Next),
                      IsInDirective && Next.isAtStartOfLine(), IsInDirective});
  }
  return Tokens;
}

} // namespace clcheck
