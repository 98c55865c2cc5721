#include "Frontend/TokenWatch.h"
#include "Frontend/Definitions.h"
#include "Support/Limits.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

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
  TokenWatch(Preprocessor &Tokens, bool ForLint, DefinitionRecorder &Recorder)
      : Tokens(Tokens), ForLint(ForLint), Recorder(Recorder) {}

  // These may yield no token, and take as long as many do.
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    spend(10);
    if (ForLint)
      Recorder.seeExpansion(Name, *Macro.getMacroInfo());
  }
  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    spend(200);
  }

  void SourceRangeSkipped(SourceRange, SourceLocation) override {
    Recorder.seeSkippedCode();
  }
  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    Recorder.beginPragma();
  }

  void see(const Token &Next) {
    spend(1);
    if (!ForLint)
      return;
    // The count stands still within directives and macros' arguments.
    if (std::exchange(Parsed, Tokens.getTokenCount()) ==
        Tokens.getTokenCount()) {
      Recorder.seeHiddenToken(Next);
      return;
    }
    Recorder.seeToken(Next);
    spellUpperLane(const_cast<Token &>(Next));
    if (Next.isOneOf(tok::kw_asm, tok::semi))
      InAssembly = Next.is(tok::kw_asm);
    // It is the very token that the parser is about to get.
    else if (InAssembly && Next.is(tok::string_literal) &&
             Next.getLiteralData())
      generalizeConstraint(const_cast<Token &>(Next));
  }

private:
  /// Clang names 16 lanes, and Qualcomm's float32 goes on from .sg to .sv. For
  /// a variable of that type, this turns .sg into .hi.s0.
  void spellUpperLane(Token &Next) {
    const IdentifierInfo *Word =
        Next.is(tok::identifier) ? Next.getIdentifierInfo() : nullptr;
    bool IsMember = std::exchange(FollowsPeriod, Next.is(tok::period));
    if (!Word)
      return;
    const IdentifierInfo *Before = std::exchange(LastWord, Word);
    StringRef Name = Word->getName();
    if (Before && Before->isStr("float32"))
      WideVectors.insert(Word);
    if (!IsMember || !WideVectors.contains(Before) || Name.size() != 2 ||
        Name[0] != 's' || Name[1] < 'g' || Name[1] > 'v')
      return;
    Token Lane = Next;
    Lane.setIdentifierInfo(Tokens.getIdentifierInfo(
        std::string{'s', llvm::hexdigit(Name[1] - 'g', /*LowerCase=*/true)}));
    Token Period;
    Period.startToken();
    Period.setKind(tok::period);
    Period.setLocation(Next.getLocation());
    Tokens.EnterToken(Lane, /*IsReinject=*/true);
    Tokens.EnterToken(Period, /*IsReinject=*/true);
    Next.setIdentifierInfo(Tokens.getIdentifierInfo("hi"));
  }

  void spend(unsigned Count) {
    Spent += Count;
    if (Spent > MostTokens)
      exceed(Limit::Expansion);
  }

  Preprocessor &Tokens;
  bool ForLint;
  DefinitionRecorder &Recorder;
  uint64_t Spent = 0;
  unsigned Parsed = 0;
  bool InAssembly = false;
  bool FollowsPeriod = false;
  const IdentifierInfo *LastWord = nullptr;
  llvm::SmallPtrSet<const IdentifierInfo *, 4> WideVectors;
};

} // namespace

void watchTokens(Preprocessor &Tokens, bool ForLint,
                 DefinitionRecorder &Recorder) {
  auto Watch = std::make_unique<TokenWatch>(Tokens, ForLint, Recorder);
  Tokens.setPreprocessToken(true);
  Tokens.setTokenWatcher(std::bind_front(&TokenWatch::see, Watch.get()));
  Tokens.addPPCallbacks(std::move(Watch));
}

} // namespace clcheck
