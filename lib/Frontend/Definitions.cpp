#include "Frontend/Definitions.h"
#include "Support/Text.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StableHashing.h"

using namespace clang;

namespace clcheck {

static void appendNumber(uint64_t Number, SmallVectorImpl<char> &Text) {
  llvm::append_range(Text, std::bit_cast<std::array<char, 8>>(Number));
}

static void appendToken(const Token &Next, SmallVectorImpl<char> &Text) {
  // Clang holds back some warnings within macros.
  Text.append({static_cast<char>(Next.getKind()),
               static_cast<char>(Next.getKind() >> 8),
               static_cast<char>(Next.getLocation().isMacroID())});
  if (Next.is(tok::identifier))
    llvm::append_range(Text, Next.getIdentifierInfo()->getName());
  else if (Next.isLiteral() && Next.getLiteralData())
    llvm::append_range(Text,
                       StringRef(Next.getLiteralData(), Next.getLength()));
}

DefinitionRecorder::DefinitionRecorder(const Preprocessor &Lexed,
                                       StringRef Settings, BodyFilter Skips)
    : Lexed(Lexed), Skips(std::move(Skips)), Context(hashOf(Settings)),
      HasRemoteWarnings(
          llvm::any_of(Lexed.getDiagnostics().getDiagnosticOptions().Warnings,
                       [](StringRef Option) {
                         return !Option.starts_with("no-") && Option != "error";
                       })) {}

/// Rules and warnings ask whether a token comes from a macro's body or from its
/// argument, and whose macro it is.
void DefinitionRecorder::seeExpansion(const Token &Name,
                                      const MacroInfo &Macro) {
  if (Lexed.isParsingIfOrElifDirective())
    return;
  auto [Entry, IsNew] = MacroHashes.try_emplace(&Macro);
  if (IsNew) {
    const SourceManager &Sources = Lexed.getSourceManager();
    SourceLocation At = Macro.getDefinitionLoc();
    SmallString<128> Text = Name.getIdentifierInfo()->getName();
    for (const IdentifierInfo *Parameter : Macro.params())
      Text.append({",", Parameter->getName()});
    for (const Token &Next : Macro.tokens())
      appendToken(Next, Text);
    appendNumber(At.isValid() && Sources.isInSystemHeader(At), Text);
    appendNumber(At.isValid() && Sources.isInPredefinedFile(At), Text);
    Entry->second = hashOf(Text);
  }
  Expansions = llvm::stable_hash_combine(Expansions, Entry->second);
}

void DefinitionRecorder::seeSkippedCode() {
  if (Open)
    Spelled += '#';
}

/// One macro may expand to several declarations.
void DefinitionRecorder::closeSpelling(SourceLocation End) {
  appendNumber(End.isMacroID() ? Expansions : std::exchange(Expansions, 0),
               Spelled);
}

/// It may take a block for the members of a type, but not the other way round.
void DefinitionRecorder::watchForTypes(const Token &Next) {
  if (Next.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum))
    FollowsTag = true;
  else if (Next.isOneOf(tok::semi, tok::equal))
    FollowsTag = false;
  DefinesType |=
      Next.is(tok::kw_typedef) || (Next.is(tok::l_brace) && FollowsTag);
}

void DefinitionRecorder::addToContext(SmallVectorImpl<char> &Text) {
  appendNumber(Context, Text);
  Context = hashOf({Text.data(), Text.size()});
  Text.clear();
}

void DefinitionRecorder::seePragmaToken(const Token &Next) {
  appendToken(Next, Pragma);
  InPragma = Next.isNot(tok::eod);
  // As in "#pragma clang diagnostic warning".
  if (Next.is(tok::identifier) && Pragma.str().contains("diagnostic"))
    HasRemoteWarnings |= llvm::is_contained(
        {"warning", "error", "fatal"}, Next.getIdentifierInfo()->getName());
  if (!InPragma)
    addToContext(Pragma);
}

void DefinitionRecorder::seeToken(const Token &Next) {
  if (Spelled.empty())
    Begin = Next.getLocation();
  appendToken(Next, Spelled);
  if (Open) {
    ++Open->Tokens;
    Open->NeedsParsing |=
        Next.isAnnotation() && Next.isNot(tok::annot_pragma_loop_hint);
    if (Next.is(tok::identifier))
      Names.insert(Next.getIdentifierInfo());
    watchForTypes(Next);
  } else {
    DefinesType |= Next.is(tok::r_brace);
    HasHiddenCalls |=
        (Next.is(tok::caret) && Lexed.getLangOpts().Blocks) ||
        (Next.is(tok::identifier) && Next.getIdentifierInfo()->isStr("alias"));
  }
  Depth += Next.is(tok::l_brace);
  Depth -= Depth && Next.is(tok::r_brace);
  if (!Depth && Open) {
    endDefinition(Next.getLocation());
  } else if (!Depth && (Next.is(tok::semi) || Next.isAnnotation())) {
    // A pragma that stands before a definition is no part of it.
    closeSpelling(Next.getLocation());
    addToContext(Spelled);
    DefinesType = false;
  }
}

bool DefinitionRecorder::beginBody(FunctionDecl &Function) {
  // The parser may have lost its way after an error.
  if (Open || Depth != 1)
    return false;
  uint64_t &Head = Heads[Function.getIdentifier()];
  appendNumber(Head, Spelled);
  appendNumber(Expansions, Spelled);
  Head = hashOf(Spelled);
  Open = Definition{.Function = &Function, .IsSkipped = Skips && Skips(All)};
  return Open->IsSkipped;
}

void DefinitionRecorder::endDefinition(SourceLocation End) {
  const SourceManager &Sources = Lexed.getSourceManager();
  Spelled += Lexer::getSourceText(Sources.getExpansionRange({Begin, End}),
                                  Sources, Lexed.getLangOpts());
  closeSpelling(End);
  appendNumber(Sources.isInSystemHeader(End), Spelled);
  appendNumber(Context, Spelled);
  for (const IdentifierInfo *Name : Names)
    appendNumber(Heads.lookup(Name), Spelled);
  Definition &Done = All.emplace_back(*std::exchange(Open, std::nullopt));
  Done.Fingerprint = hashOf(Spelled);
  Done.Names.assign(Names.begin(), Names.end());
  Done.End = End;
  if (std::exchange(DefinesType, false))
    addToContext(Spelled);
  FollowsTag = false;
  Spelled.clear();
  Names.clear();
}

void DefinitionRecorder::endDeclaration(const Decl *Declared,
                                        unsigned Warnings) {
  bool HasWarned = std::exchange(WarningsBefore, Warnings) != Warnings;
  if (!All.empty() && All.back().Function == Declared)
    All.back().NeedsParsing |= HasWarned;
}

void DefinitionRecorder::finish(unsigned Warnings) {
  HasRemoteWarnings |= Warnings != WarningsBefore ||
                       Lexed.getDiagnostics().hasFatalErrorOccurred();
  for (const Definition &Next : All)
    if (Next.IsSkipped)
      Next.Function->setBody(
          CompoundStmt::Create(Next.Function->getASTContext(), {},
                               FPOptionsOverride(), Next.End, Next.End));
}

} // namespace clcheck
