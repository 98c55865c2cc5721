#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

const ValueDecl *variableOf(const Expr &Node) {
  const auto *Named = dyn_cast<DeclRefExpr>(Node.IgnoreParenImpCasts());
  return Named ? Named->getDecl() : nullptr;
}

/// An expression that adds to a variable or subtracts from it.
struct Step {
  const Expr *At;
  const ValueDecl *Counter;
  /// Null for ++ and --.
  const Expr *Amount;
  bool Increases;
};

std::optional<Step> stepOf(const Stmt &Node) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    if (Unary->isIncrementDecrementOp())
      return Step{Unary, variableOf(*Unary->getSubExpr()), nullptr,
                  Unary->isIncrementOp()};
  const auto *Assignment = dyn_cast<BinaryOperator>(&Node);
  if (!Assignment || !Assignment->isAssignmentOp())
    return std::nullopt;
  const ValueDecl *Counter = variableOf(*Assignment->getLHS());
  BinaryOperatorKind Op = Assignment->getOpcode();
  if (Op == BO_AddAssign || Op == BO_SubAssign)
    return Step{Assignment, Counter, Assignment->getRHS(), Op == BO_AddAssign};
  const auto *Sum =
      dyn_cast<BinaryOperator>(Assignment->getRHS()->IgnoreParenImpCasts());
  if (Op != BO_Assign || !Sum || !Sum->isAdditiveOp())
    return std::nullopt;
  if (variableOf(*Sum->getLHS()) == Counter)
    return Step{Assignment, Counter, Sum->getRHS(), Sum->getOpcode() == BO_Add};
  if (variableOf(*Sum->getRHS()) == Counter && Sum->getOpcode() == BO_Add)
    return Step{Assignment, Counter, Sum->getLHS(), true};
  return std::nullopt;
}

/// Collects the steps that every pass through Node takes. False once a jump
/// may have skipped what follows.
bool collectCertainSteps(const Stmt *Node, SmallVectorImpl<Step> &Steps) {
  if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
    return true;
  const auto *Logical = dyn_cast<BinaryOperator>(Node);
  if (Logical && Logical->isLogicalOp())
    return collectCertainSteps(Logical->getLHS(), Steps);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Node))
    return collectCertainSteps(Choice->getCond(), Steps);
  if (isa<Expr, CompoundStmt, DeclStmt>(Node)) {
    if (std::optional<Step> Found = stepOf(*Node); Found && Found->Counter)
      Steps.push_back(*Found);
    return llvm::all_of(Node->children(), [&](const Stmt *Child) {
      return collectCertainSteps(Child, Steps);
    });
  }
  if (const auto *If = dyn_cast<IfStmt>(Node))
    collectCertainSteps(If->getCond(), Steps);
  // Leaving the loop is harmless: the passes that go on still take the step.
  bool Skips = false;
  forEachStmt(*Node, [&](const Stmt &Inner) {
    Skips |= isa<ContinueStmt, GotoStmt>(Inner);
  });
  return !Skips;
}

/// A for loop whose body steps the counter as well skips every other pass.
class LoopCounterModified final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    const auto *Loop = dyn_cast<ForStmt>(&Node);
    if (!Loop || !Loop->getInc() || !Loop->getCond())
      return;
    SmallVector<Step> InHeader;
    SmallVector<Step> InBody;
    collectCertainSteps(Loop->getInc(), InHeader);
    collectCertainSteps(Loop->getBody(), InBody);
    for (const Step &Own : InHeader) {
      const Step *Again = unpairedStep(Own, InBody, Source);
      if (!Again || !isTested(*Own.Counter, *Loop->getCond()))
        continue;
      Report
          .warn(Source.locate(*Again->At),
                "loop counter '{0}' is stepped a second time in every pass",
                Own.Counter->getName())
          .note(Source.locate(*Own.At),
                "the loop already steps it here; keep the whole step in one "
                "place")
          .supersedes(Source.locate(*Again->At), "both in the loop header");
    }
  }

private:
  /// A variable that the condition ignores is a cursor, not the counter.
  static bool isTested(const ValueDecl &Counter, const Expr &Condition) {
    bool Tested = false;
    forEachStmt(Condition, [&](const Stmt &Part) {
      const auto *Named = dyn_cast<DeclRefExpr>(&Part);
      Tested |= Named && Named->getDecl() == &Counter;
    });
    return Tested;
  }

  /// Steps there and back cancel, and one by a computed amount skips a record
  /// of varying length on purpose.
  static const Step *unpairedStep(const Step &Own, ArrayRef<Step> InBody,
                                  const SourceFacts &Source) {
    const Step *First = nullptr;
    for (const Step &Other : InBody) {
      if (Other.Counter != Own.Counter)
        continue;
      if (First && First->Increases != Other.Increases)
        return nullptr;
      bool IsDeliberate = Other.Amount && !Other.Amount->isValueDependent() &&
                          !Other.Amount->isEvaluatable(Source.context()) &&
                          (!Own.Amount || Source.textOf(*Own.Amount) !=
                                              Source.textOf(*Other.Amount));
      if (!First && !IsDeliberate)
        First = &Other;
    }
    return First;
  }
};

const RegisterRule<LoopCounterModified>
    Entry("loop-counter-modified", RuleGroup::Suspicious,
          "a for loop's counter stepped again in its body");

} // namespace
} // namespace clcheck
