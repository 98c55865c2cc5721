#include "Analysis/Source/LeftOutKernels.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace clcheck {

static bool isWord(const Token &Next, StringRef Word) {
  return Next.is(tok::raw_identifier) && Next.getRawIdentifier() == Word;
}

namespace {

/// Reads the code that one #if has skipped, without expanding its macros.
class SkippedCodeReader {
public:
  SkippedCodeReader(const SourceFacts &Source, std::vector<LeftOutKernel> &Into)
      : Source(Source), Lexed(Source.parsed().compiler().getPreprocessor()),
        Into(Into) {}

  void read(SourceRange Skipped);

private:
  /// A branch of an #if. Its condition is empty if it can never hold.
  struct Branch {
    std::string Condition;
    /// What the #else after it needs.
    std::string Otherwise;
  };

  std::vector<Token> tokensIn(SourceRange Skipped) const;
  bool isKernelKeyword(const Token &Next) const;
  void readDirective(ArrayRef<Token> Line);
  void readKernel(ArrayRef<Token> Rest);

  const SourceFacts &Source;
  Preprocessor &Lexed;
  std::vector<LeftOutKernel> &Into;
  /// The first is the one that is known to be false.
  std::vector<Branch> Open;
};

} // namespace

std::vector<Token> SkippedCodeReader::tokensIn(SourceRange Skipped) const {
  const SourceManager &Sources = Lexed.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Skipped.getBegin());
  StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Lexed.getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < Skipped.getEnd();
       Raw.LexFromRawLexer(Next))
    Tokens.push_back(Next);
  return Tokens;
}

/// Projects that also target CUDA or Metal spell it with a macro.
bool SkippedCodeReader::isKernelKeyword(const Token &Next) const {
  if (Next.isNot(tok::raw_identifier))
    return false;
  IdentifierInfo *Word = Lexed.getIdentifierInfo(Next.getRawIdentifier());
  const MacroInfo *Macro = Lexed.getMacroInfo(Word);
  return Word->getTokenID() == tok::kw___kernel ||
         (Macro && llvm::any_of(Macro->tokens(), [](const Token &Part) {
            return Part.is(tok::kw___kernel);
          }));
}

void SkippedCodeReader::readDirective(ArrayRef<Token> Line) {
  if (Line.size() < 2 || Line[1].isNot(tok::raw_identifier))
    return;
  StringRef Name = Line[1].getRawIdentifier();
  std::string Operand =
      Line.size() < 3 ? ""
                      : Source.parsed().locator().textOf(
                            {Line[2].getLocation(), Line.back().getLocation()});
  std::string Earlier = "needs the conditions before its #else to be false";
  if (!Open.empty() &&
      llvm::is_contained({"endif", "else", "elif", "elifdef", "elifndef"},
                         Name)) {
    Earlier = Open.back().Otherwise;
    Open.pop_back();
  }
  std::string Defined = "needs " + Operand + " to be defined";
  std::string Undefined = "needs " + Operand + " to be undefined";
  if (Name == "ifdef" || Name == "elifdef")
    Open.push_back({Defined, Undefined});
  else if (Name == "ifndef" || Name == "elifndef")
    Open.push_back({Undefined, Defined});
  else if (Name == "if" || Name == "elif")
    Open.push_back({Operand == "0" ? "" : "needs '" + Operand + "' to hold",
                    "needs '" + Operand + "' to be false"});
  else if (Name == "else")
    Open.push_back({Earlier, Earlier});
}

/// Rest follows the keyword. The name is the word after "void", attributes
/// aside.
void SkippedCodeReader::readKernel(ArrayRef<Token> Rest) {
  ArrayRef<Token> Head = Rest.take_until(
      [](const Token &Next) { return Next.isOneOf(tok::l_brace, tok::semi); });
  if (Open.empty() ||
      (Head.size() < Rest.size() && Rest[Head.size()].is(tok::semi)) ||
      llvm::any_of(Open, [](const Branch &In) { return In.Condition.empty(); }))
    return;
  int Depth = 0;
  bool IsInDirective = false;
  for (const Token &Next : Head.drop_until(
           [](const Token &Word) { return isWord(Word, "void"); })) {
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    if (IsInDirective)
      continue;
    Depth += Next.is(tok::l_paren) - Next.is(tok::r_paren);
    if (Depth == 0 && Next.is(tok::raw_identifier) && !isWord(Next, "void") &&
        !isWord(Next, "__attribute__")) {
      Into.push_back({Next.getRawIdentifier().str(), Next.getLocation(),
                      Open.front().Condition});
      return;
    }
  }
}

void SkippedCodeReader::read(SourceRange Skipped) {
  std::vector<Token> Tokens = tokensIn(Skipped);
  for (ArrayRef<Token> Rest = Tokens; !Rest.empty();) {
    size_t Length = 1;
    if (Rest.front().is(tok::hash)) {
      while (Length < Rest.size() && !Rest[Length].isAtStartOfLine())
        ++Length;
      readDirective(Rest.take_front(Length));
    } else if (isKernelKeyword(Rest.front())) {
      readKernel(Rest.drop_front());
    }
    Rest = Rest.drop_front(Length);
  }
}

std::vector<LeftOutKernel> findLeftOutKernels(const SourceFacts &Source) {
  std::vector<LeftOutKernel> Found;
  for (SourceRange Skipped : Source.parsed().skippedCode())
    if (Source.isUserCode(Skipped.getBegin()))
      SkippedCodeReader(Source, Found).read(Skipped);
  // A name may be built by a macro, and is then written as that macro's.
  const Preprocessor &Lexed = Source.parsed().compiler().getPreprocessor();
  llvm::StringSet<> Known;
  for (const FunctionDecl *Function : Source.functions()) {
    if (Found.empty() || !isKernel(*Function))
      continue;
    SmallString<32> Buffer;
    Known.insert(Function->getNameAsString());
    Known.insert(Lexed.getSpelling(
        Lexed.getSourceManager().getExpansionLoc(Function->getLocation()),
        Buffer));
  }
  llvm::erase_if(Found, [&](const LeftOutKernel &Kernel) {
    return !Known.insert(Kernel.Name).second;
  });
  return Found;
}

} // namespace clcheck
