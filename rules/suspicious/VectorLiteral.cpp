#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

/// Without its type, (1, 2, 3, 4) is C's comma operator, and yields 4 in every
/// lane.
class VectorLiteral final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    const auto *Splat = dyn_cast<CastExpr>(&Node);
    if (!Splat || Splat->getCastKind() != CK_VectorSplat ||
        Splat->isInstantiationDependent())
      return;
    const Expr &List = *Splat->getSubExpr()->IgnoreImpCasts();
    SmallVector<const Expr *> Dropped;
    for (const auto *Comma =
             dyn_cast<BinaryOperator>(List.IgnoreParenImpCasts());
         Comma && Comma->isCommaOp();
         Comma = dyn_cast<BinaryOperator>(Comma->getLHS()->IgnoreImpCasts())) {
      const auto *Inner =
          dyn_cast<BinaryOperator>(Comma->getLHS()->IgnoreImpCasts());
      Dropped.push_back(Inner && Inner->isCommaOp() ? Inner->getRHS()
                                                    : Comma->getLHS());
    }
    if (Dropped.empty() || llvm::any_of(Dropped, isThereForItsEffect))
      return;
    Source.keep(Source.currentFunction());
    if (!Reported.insert(Source.writtenAt(List.getBeginLoc())).second)
      return;
    std::string Type = Source.nameOf(Splat->getType());
    Finding &Found = Report.warn(
        Source.locate(List),
        "this is the comma operator, so every lane of the '{0}' gets the last "
        "value",
        Type);
    Source.noteMacro(Found, List.getBeginLoc());
    if (isa<ExplicitCastExpr>(Splat))
      Found.note(Found.At, "remove one pair of parentheses");
    else
      Found.note(Found.At, "write '({0})' before the list", Type)
          .fix(Safety::Suggested,
               {Source.editor().insertBefore(List.getSourceRange(),
                                             "(" + Type + ")")});
    for (const Expr *Operand : Dropped)
      for (StringRef Keyword : {"comma operator", "expression result unused",
                                "ignoring return value"})
        Found.supersedes(Source.locate(Operand->getExprLoc()), Keyword);
  }

private:
  /// As in (i++, x): a real use of the operator.
  static bool isThereForItsEffect(const Expr *Operand) {
    Operand = Operand->IgnoreParenImpCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(Operand);
    const auto *Binary = dyn_cast<BinaryOperator>(Operand);
    return !Operand->getType()->isArithmeticType() ||
           (Unary && Unary->isIncrementDecrementOp()) ||
           (Binary && Binary->isAssignmentOp());
  }

  llvm::DenseSet<SourceLocation> Reported;
};

const RegisterRule<VectorLiteral>
    Entry("vector-literal", RuleGroup::Suspicious,
          "a list of values without its vector type");

} // namespace
} // namespace clcheck
