#include "Frontend/TokenWatch.h"
#include "Support/Limits.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace clcheck {

static void generalizeConstraint(Token &Literal) {
  StringRef Rest(Literal.getLiteralData(), Literal.getLength());
  for (StringRef General : {R"("=&r")", R"("+&r")", R"("=r")", R"("+r")"}) {
    if (!Rest.consume_front(General.drop_back(2)))
      continue;
    if (Rest.size() > 1 && !Rest.contains('m') && !Literal.needsCleaning()) {
      Literal.setLiteralData(General.begin());
      Literal.setLength(General.size());
    }
    return;
  }
}

namespace {

class TokenWatch final : public PPCallbacks {
public:
  TokenWatch(const Preprocessor &Tokens, bool ForLint)
      : Tokens(Tokens), ForLint(ForLint) {}

  // These may yield no token, and take as long as many do.
  void MacroExpands(const Token &, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    spend(10);
  }
  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    spend(200);
  }

  void see(const Token &Next) {
    spend(1);
    // The count stands still within directives and macros' arguments.
    if (!ForLint ||
        std::exchange(Parsed, Tokens.getTokenCount()) == Tokens.getTokenCount())
      return;
    if (Next.isOneOf(tok::kw_asm, tok::semi))
      InAssembly = Next.is(tok::kw_asm);
    // It is the very token that the parser is about to get.
    else if (InAssembly && Next.is(tok::string_literal) &&
             Next.getLiteralData())
      generalizeConstraint(const_cast<Token &>(Next));
  }

private:
  void spend(unsigned Count) {
    Spent += Count;
    if (Spent > MostTokens)
      exceed(Limit::Expansion);
  }

  const Preprocessor &Tokens;
  bool ForLint;
  uint64_t Spent = 0;
  unsigned Parsed = 0;
  bool InAssembly = false;
};

} // namespace

void watchTokens(Preprocessor &Tokens, bool ForLint) {
  auto Watch = std::make_unique<TokenWatch>(Tokens, ForLint);
  Tokens.setPreprocessToken(true);
  Tokens.setTokenWatcher(std::bind_front(&TokenWatch::see, Watch.get()));
  Tokens.addPPCallbacks(std::move(Watch));
}

} // namespace clcheck
