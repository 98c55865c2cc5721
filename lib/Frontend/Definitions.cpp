#include "Frontend/Definitions.h"
#include "Support/Text.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Lex/Preprocessor.h"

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
    : Lexed(Lexed), Skips(std::move(Skips)), Context(hashOf(Settings)) {}

void DefinitionRecorder::addToContext(SmallVectorImpl<char> &Text) {
  appendNumber(Context, Text);
  Context = hashOf({Text.data(), Text.size()});
  Text.clear();
}

void DefinitionRecorder::seePragmaToken(const Token &Next) {
  appendToken(Next, Pragma);
  InPragma = Next.isNot(tok::eod);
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
  }
  if (Next.is(tok::l_brace))
    ++Depth;
  else if (Next.is(tok::r_brace) && Depth && !--Depth && Open)
    endDefinition(Next.getLocation());
  // A pragma that stands before a definition is no part of it.
  else if (!Depth && (Next.is(tok::semi) || Next.isAnnotation()))
    addToContext(Spelled);
}

bool DefinitionRecorder::beginBody(FunctionDecl &Function) {
  // The parser may have lost its way after an error.
  if (Open || Depth != 1)
    return false;
  uint64_t &Head = Heads[Function.getIdentifier()];
  appendNumber(Head, Spelled);
  Head = hashOf(Spelled);
  Open = Definition{.Function = &Function, .IsSkipped = Skips && Skips(All)};
  return Open->IsSkipped;
}

void DefinitionRecorder::endDefinition(SourceLocation End) {
  const SourceManager &Sources = Lexed.getSourceManager();
  Spelled += Lexer::getSourceText(Sources.getExpansionRange({Begin, End}),
                                  Sources, Lexed.getLangOpts());
  appendNumber(Sources.isInSystemHeader(End), Spelled);
  appendNumber(Context, Spelled);
  for (const IdentifierInfo *Name : Names)
    appendNumber(Heads.lookup(Name), Spelled);
  Definition &Done = All.emplace_back(*std::exchange(Open, std::nullopt));
  Done.Fingerprint = hashOf(Spelled);
  Done.Names.assign(Names.begin(), Names.end());
  Done.End = End;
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
  HasLateWarnings = Warnings != WarningsBefore;
  for (const Definition &Next : All)
    if (Next.IsSkipped)
      Next.Function->setBody(
          CompoundStmt::Create(Next.Function->getASTContext(), {},
                               FPOptionsOverride(), Next.End, Next.End));
}

} // namespace clcheck
