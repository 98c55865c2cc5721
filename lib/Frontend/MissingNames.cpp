#include "Frontend/MissingNames.h"
#include "Frontend/Advice.h"
#include "Frontend/Scan/RawTokens.h"
#include "Support/Text.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace clcheck {

using Kind = MissingName::Kind;

StringRef MissingName::description() const {
  switch (Is) {
  case Kind::Number:
  case Kind::Dividend:
  case Kind::Label:
  case Kind::Index:
  case Kind::Length:
    return "a number";
  case Kind::Elements:
    return "a list of values";
  case Kind::Type:
    return "a type";
  case Kind::Qualifier:
    return "a qualifier or an attribute";
  case Kind::Function:
  case Kind::Conversion:
    return "a function";
  case Kind::Pasted:
    return "pasted together by a macro";
  }
  llvm_unreachable("unknown kind of name");
}

namespace {

/// What the text shows of one name.
struct Uses {
  bool Occurs = false, IsDeclared = false;
  Kind Is = Kind::Number;

  /// The kinds are in the order of how much they tell.
  void seemsToBe(Kind Next) { Is = std::max(Is, Next); }
};

} // namespace

static bool mayPrecedeValue(const RawToken &Word) {
  return !Word.isName() ||
         llvm::is_contained({"return", "else", "case", "do", "sizeof", "goto",
                             "unroll", "defined", "define", "if", "elif",
                             "ifdef", "ifndef", "undef"},
                            Word.Text);
}

static bool isQualifier(const RawToken &Word) {
  StringRef Name = Word.Text.ltrim('_');
  return llvm::is_contained({"const", "volatile", "restrict", "global", "local",
                             "constant", "private", "static", "inline",
                             "typedef", "kernel"},
                            Name);
}

/// Whether the parentheses that Rest begins with hold no comma of their own.
static bool hasOneArgument(ArrayRef<RawToken> Rest) {
  int Depth = 0;
  for (const RawToken &Next : Rest) {
    Depth += (Next == "(") - (Next == ")");
    if (Depth == 0 || (Depth == 1 && Next == ","))
      return Depth == 0 && &Next != &Rest[1];
  }
  return false;
}

static Kind kindAt(ArrayRef<RawToken> Tokens, size_t Index) {
  auto At = [&](int Distance) {
    size_t Place = Index + Distance;
    return Place < Tokens.size() &&
                   Tokens[Place].IsInDirective == Tokens[Index].IsInDirective
               ? Tokens[Place]
               : RawToken();
  };
  if (At(1) == "(")
    return hasOneArgument(Tokens.drop_front(Index + 1)) ? Kind::Conversion
                                                        : Kind::Function;
  if (At(1).isName() && At(2).isName() && !isQualifier(At(1)))
    return Kind::Qualifier;
  if (At(1).isName() || isQualifier(At(-1)) ||
      (At(-1) == "(" && (At(-2) == "sizeof" || (At(1) == "*" && At(2) == ")") ||
                         (At(1) == ")" && At(2) == "(" && !At(-2).isName()))))
    return Kind::Type;
  if (At(-1) == "{" && At(1) == "}")
    return Kind::Elements;
  if (At(-1) == "[") {
    // Back to the name, over the earlier dimensions.
    int Name = -2;
    while (At(Name) == "]")
      for (int Depth = 0; !At(Name).Text.empty();)
        if (Depth += (At(Name) == "]") - (At(Name) == "["); --Name, !Depth)
          break;
    if (At(Name).isName() && !mayPrecedeValue(At(Name - 1)))
      return Kind::Length;
  }
  if ((At(-1) == "[" && At(1) == "]") ||
      (At(-1) == "(" && At(1) == ")" && At(-2).Text.starts_with("get_")))
    return Kind::Index;
  if (At(-1) == "case")
    return Kind::Label;
  return (At(1) == "/" || At(1) == ">>") && At(2).Is == RawToken::Kind::Number
             ? Kind::Dividend
             : Kind::Number;
}

/// Token points into one of the program's buffers.
static bool isSkipped(const RawToken &Token, const ParsedProgram &Parsed) {
  const SourceManager &Sources = Parsed.compiler().getSourceManager();
  return llvm::any_of(Parsed.skippedCode(), [&](SourceRange Lines) {
    return Sources.getCharacterData(Lines.getBegin()) <= Token.Text.data() &&
           Token.Text.data() < Sources.getCharacterData(Lines.getEnd());
  });
}

static void noteUses(StringRef Text, const ParsedProgram &Parsed,
                     llvm::StringMap<Uses> &Names) {
  std::vector<RawToken> Tokens = rawTokens(Text);
  // The depth of the brackets around each declaration that is still open.
  int Depth = 0;
  std::optional<int> Declaring;
  for (auto [Index, Next] : llvm::enumerate(Tokens)) {
    Depth += llvm::is_contained({"(", "[", "{"}, Next.Text) -
             llvm::is_contained({")", "]", "}"}, Next.Text);
    if (Next == ";" || Next.StartsDirective || Depth < Declaring)
      Declaring.reset();
    if (!Next.isName())
      continue;
    auto Before = [&](size_t Distance) {
      return Distance <= Index ? Tokens[Index - Distance] : RawToken();
    };
    RawToken After = Index + 1 < Tokens.size() ? Tokens[Index + 1] : RawToken();
    bool IsBody = Before(2) == "define";
    bool FollowsType =
        Before(1).IsInDirective == Next.IsInDirective && !IsBody &&
        (Before(1) == "*" ? Before(2).isName() &&
                                (isQualifier(Before(3)) || Before(3) == ";" ||
                                 Before(3) == "{" || Before(3) == "}")
                          : !mayPrecedeValue(Before(1)) &&
                                (!isQualifier(Before(1)) || Before(2) == "*"));
    bool IsDeclarator =
        (FollowsType || (Declaring == Depth && Before(1) == ",")) &&
        llvm::is_contained({"=", ",", ";", "[", ")", "("}, After.Text) &&
        (FollowsType || After != "(");
    if (IsDeclarator)
      Declaring = Depth;
    auto Entry = Names.find(Next.Text);
    if (Entry == Names.end())
      continue;
    Entry->second.Occurs = true;
    Entry->second.IsDeclared |= IsDeclarator && !isSkipped(Next, Parsed);
    if (!IsDeclarator && Before(1) != "define")
      Entry->second.seemsToBe(kindAt(Tokens, Index));
  }
}

std::vector<MissingName> findMissingNames(const ParsedProgram &Parsed) {
  std::vector<MissingName> Missing;
  llvm::StringMap<Uses> Names;
  for (const CompilerDiagnostic &Said : Parsed.diagnostics()) {
    bool IsType = Said.Id == diag::err_unknown_typename ||
                  Said.Id == diag::err_unknown_typename_suggest;
    if (!(IsType || Said.isUndeclared()) || Said.Lacks.Of ||
        !isIdentifier(Said.Token) || !adviceOnName(Said.Token).empty())
      continue;
    auto [Entry, IsNew] = Names.try_emplace(Said.Token);
    if (IsType)
      Entry->second.seemsToBe(Kind::Type);
    if (IsNew)
      Missing.push_back({.Name = Said.Token, .First = &Said});
  }
  if (Missing.empty())
    return Missing;
  for (const auto &[Path, Text] : Parsed.userFiles())
    noteUses(Text, Parsed, Names);
  for (MissingName &Next : Missing)
    Next.Is = Names[Next.Name].Occurs ? Names[Next.Name].Is : Kind::Pasted;
  llvm::erase_if(Missing, [&](const MissingName &Next) {
    return Names[Next.Name].IsDeclared;
  });
  return Missing;
}

} // namespace clcheck
