#include "Analysis/Source/PhraseIndex.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {

bool PhraseIndex::isAt(SourceLocation Candidate, const Location &At) const {
  const SourceManager &Sources = Source.context().getSourceManager();
  return llvm::any_of(std::array{Candidate, Sources.getFileLoc(Candidate)},
                      [&](SourceLocation Spot) {
                        PresumedLoc Place = Sources.getPresumedLoc(Spot);
                        return Place.isValid() && Place.getLine() == At.Line &&
                               Place.getColumn() == At.Column;
                      });
}

const Stmt *PhraseIndex::findNode(const Location &At, Chooser Choose) const {
  const SourceManager &Sources = Source.context().getSourceManager();
  const Stmt *Found = nullptr;
  for (const FunctionDecl *Function : Source.functions()) {
    if (Sources.getPresumedLineNumber(Function->getBeginLoc()) > At.Line ||
        Source.locate(Function->getEndLoc()).Line < At.Line ||
        Source.locate(Function->getLocation()).File != At.File)
      continue;
    forEachStmt(*Function->getBody(), [&](const Stmt &Node) {
      if (!Found)
        Found = Choose(Node);
    });
  }
  return Found;
}

Phrase PhraseIndex::phraseOf(const Stmt *Found, const Location &At) const {
  const SourceManager &Sources = Source.context().getSourceManager();
  if (!Found)
    return {At, ""};
  return {Source.locate(*Found), Source.textOf(*Found),
          Sources.isMacroBodyExpansion(Found->getBeginLoc()) &&
              Sources.isMacroBodyExpansion(Found->getEndLoc()) &&
              Sources.getExpansionLoc(Found->getBeginLoc()) ==
                  Sources.getExpansionLoc(Found->getEndLoc())};
}

static const Expr *conditionOf(const Stmt &Node) {
  if (const auto *If = dyn_cast<IfStmt>(&Node))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(&Node))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(&Node))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&Node))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Node))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return Choice->getCond();
  const auto *Logical = dyn_cast<BinaryOperator>(&Node);
  return Logical && Logical->isLogicalOp() ? Logical : nullptr;
}

Phrase PhraseIndex::conditionAt(const Location &At) {
  return find(At, [&](const Stmt &Node) -> const Stmt * {
    const Expr *Condition = conditionOf(Node);
    if (!Condition)
      return nullptr;
    bool Matches = !isa<Expr>(Node) && isAt(Node.getBeginLoc(), At);
    if (const auto *Do = dyn_cast<DoStmt>(&Node))
      Matches = isAt(Do->getBody()->getEndLoc(), At);
    forEachStmt(*Condition, [&](const Stmt &Part) {
      if (const auto *Computed = dyn_cast<Expr>(&Part))
        Matches |= isAt(Computed->getExprLoc(), At);
    });
    return Matches ? Condition : nullptr;
  });
}

const Stmt *PhraseIndex::findCall(const Location &At) const {
  return findNode(At, [&](const Stmt &Node) -> const Stmt * {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    return Call && isAt(Call->getExprLoc(), At) ? Call : nullptr;
  });
}

Phrase PhraseIndex::callAt(const Location &At) {
  return phraseOf(findCall(At), At);
}

std::optional<Edit> PhraseIndex::addFlag(const Location &Call, StringRef Flag) {
  const auto *Called = cast_or_null<CallExpr>(findCall(Call));
  if (!Called || Called->getNumArgs() == 0 || Called->getBeginLoc().isMacroID())
    return std::nullopt;
  const Expr &Flags = *Called->getArg(0)->IgnoreImpCasts();
  const auto *Joined = dyn_cast<BinaryOperator>(&Flags);
  if (Source.textOf(Flags) == "0")
    return Source.editor().replace(Flags.getSourceRange(), Flag);
  if (!isa<IntegerLiteral, ParenExpr>(Flags) &&
      !(Joined && Joined->getOpcode() == BO_Or))
    return std::nullopt;
  return Source.editor().insertAfter(Flags.getSourceRange(),
                                     (" | " + Flag).str());
}

std::optional<Edit> PhraseIndex::insertStatement(const Location &Before,
                                                 StringRef Text) {
  const SourceManager &Sources = Source.context().getSourceManager();
  auto LineOf = [&](SourceLocation At) {
    return Sources.getPresumedLineNumber(At);
  };
  // The innermost that covers the line, but of those that start together the
  // outermost.
  const Stmt *Chosen = nullptr;
  findNode(Before, [&](const Stmt &Node) -> const Stmt * {
    if (const auto *Block = dyn_cast<CompoundStmt>(&Node))
      for (const Stmt *Next : Block->body())
        if (LineOf(Next->getBeginLoc()) <= Before.Line &&
            LineOf(Next->getEndLoc()) >= Before.Line &&
            (!Chosen ||
             LineOf(Next->getBeginLoc()) > LineOf(Chosen->getBeginLoc())))
          Chosen = Next;
    return nullptr;
  });
  return Chosen
             ? Source.editor().insertStatementAbove(Chosen->getBeginLoc(), Text)
             : std::nullopt;
}

Phrase PhraseIndex::operationAt(const Location &At) {
  return find(At, [&](const Stmt &Node) -> const Stmt * {
    return isa<BinaryOperator, CallExpr>(Node) &&
                   isAt(cast<Expr>(Node).getExprLoc(), At)
               ? &Node
               : nullptr;
  });
}

Phrase PhraseIndex::accessAt(const Location &At) {
  return find(At, [&](const Stmt &Node) -> const Stmt * {
    const auto *Computed = dyn_cast<Expr>(&Node);
    if (!Computed || !isAt(Computed->getExprLoc(), At))
      return nullptr;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Computed))
      return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
    if (const auto *Unary = dyn_cast<UnaryOperator>(Computed)) {
      if (Unary->isIncrementDecrementOp())
        return Unary->getSubExpr();
      return Unary->getOpcode() == UO_Deref ? Unary : nullptr;
    }
    return isa<ArraySubscriptExpr, MemberExpr, ExtVectorElementExpr, CallExpr,
               DeclRefExpr>(Computed)
               ? Computed
               : nullptr;
  });
}

} // namespace clcheck
