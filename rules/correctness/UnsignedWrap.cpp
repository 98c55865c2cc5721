#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace clcheck {
namespace {

/// A test against zero that was meant to catch a negative number, made on an
/// unsigned one.
class UnsignedWrap final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    const FunctionDecl *Owner = Source.currentFunction();
    const Expr *Subject = Owner ? subjectOf(Node, Source) : nullptr;
    if (!Subject || !Subject->getType()->isUnsignedIntegerType() ||
        cast<Expr>(Node).containsErrors() || Owner->isTemplated() ||
        Owner->isTemplateInstantiation())
      return;
    const Expr *Cause = wrapOf(*Subject, *Owner, Source);
    if (!Cause || Source.ranges().of(cast<Expr>(Node), *Owner).isEmpty() ||
        isCaughtFromAbove(Node, *Subject, *Owner, Source))
      return;
    const auto *Test = dyn_cast<BinaryOperator>(&Node);
    // In clamp(end - start, 0, n), the zero is there for the sake of the n.
    const auto *Difference = dyn_cast<BinaryOperator>(Cause);
    if (!Test && Difference && Difference->getOpcode() == BO_Sub &&
        Source.builtinCalledBy(Node) == "clamp" &&
        !Difference->getRHS()->isEvaluatable(Source.context()))
      return;
    StringRef Effect = "sets no lower limit";
    if (Test)
      Effect = Test->getOpcode() == BO_GE || Test->getOpcode() == BO_LE
                   ? "is always true"
                   : "is always false";
    Finding &Found = Report.warn(
        Source.locate(Node), "'{0}' {1}, since '{2}' is unsigned",
        Source.textOf(Node), Effect, Source.nameOf(Subject->getType()));
    Found
        .note(Source.locate(*Cause),
              "below zero, this wraps around to a huge number; compute it in a "
              "signed type, or compare before subtracting")
        .supersedes(Found.At, "comparison of unsigned");
  }

private:
  /// A named limit may be zero in this build only.
  static bool isZero(const Expr &Operand, SourceLocation Operator,
                     const SourceFacts &Source) {
    const auto *Literal = dyn_cast<IntegerLiteral>(Operand.IgnoreParenCasts());
    if (!Literal || !Literal->getValue().isZero())
      return false;
    const SourceManager &Sources = Source.context().getSourceManager();
    return Sources.getFileID(Literal->getLocation()) ==
               Sources.getFileID(Operator) ||
           Source.textOf(*Literal) == "0";
  }

  /// The x of x >= 0, x < 0, max(x, 0) and clamp(x, 0, n).
  static const Expr *subjectOf(const Stmt &Node, const SourceFacts &Source) {
    if (const auto *Test = dyn_cast<BinaryOperator>(&Node)) {
      if (!Test->isRelationalOp())
        return nullptr;
      bool ZeroIsRight =
          Test->getOpcode() == BO_GE || Test->getOpcode() == BO_LT;
      if (!isZero(*(ZeroIsRight ? Test->getRHS() : Test->getLHS()),
                  Test->getOperatorLoc(), Source))
        return nullptr;
      return ZeroIsRight ? Test->getLHS() : Test->getRHS();
    }
    StringRef Name = Source.builtinCalledBy(Node);
    if (Name != "max" && Name != "clamp")
      return nullptr;
    const auto &Call = cast<CallExpr>(Node);
    for (unsigned Zero : {1, 0})
      if (isZero(*Call.getArg(Zero), Call.getRParenLoc(), Source) &&
          (Zero == 1 || Name == "max"))
        return Call.getArg(1 - Zero);
    return nullptr;
  }

  /// The part of Value that can go below zero, or null. A test of a value that
  /// never could is needless, but harmless.
  static const Expr *wrapIn(const Expr &Value, const FunctionDecl &Owner,
                            SourceFacts &Source) {
    const Expr &Node = *Value.IgnoreParenImpCasts();
    auto RangeOf = [&](const Expr *Part) {
      return Source.ranges().of(*Part->IgnoreParenImpCasts(), Owner);
    };
    if (Node.getType()->isSignedIntegerType())
      return RangeOf(&Node).Low < 0 && !isId(Node, Owner, Source) ? &Node
                                                                  : nullptr;
    const auto *Binary = dyn_cast<BinaryOperator>(&Node);
    if (!Binary || !Binary->isAdditiveOp() ||
        Binary->getLHS()->getType()->isPointerType())
      return nullptr;
    if (Binary->getOpcode() == BO_Sub &&
        RangeOf(Binary->getLHS()).Low < RangeOf(Binary->getRHS()).High)
      return Binary;
    return wrapIn(*Binary->getLHS(), Owner, Source) ||
                   wrapIn(*Binary->getRHS(), Owner, Source)
               ? Binary
               : nullptr;
  }

  /// An id held in an int has the range of an int, but is never negative.
  static bool isId(const Expr &Value, const FunctionDecl &Owner,
                   SourceFacts &Source) {
    const auto *Binary = dyn_cast<BinaryOperator>(&Value);
    return Source.ranges().of(Value, Owner).IsSize &&
           !(Binary && Binary->getOpcode() == BO_Sub);
  }

  /// The same, looking through the assignments to a variable.
  static const Expr *wrapOf(const Expr &Subject, const FunctionDecl &Owner,
                            SourceFacts &Source) {
    const Expr *Cause = wrapIn(Subject, Owner, Source);
    const auto *Named = dyn_cast<DeclRefExpr>(Subject.IgnoreParenImpCasts());
    const auto *Variable =
        Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
    if (Cause || !Variable || !Variable->hasLocalStorage())
      return Cause;
    if (Variable->getInit())
      Cause = wrapIn(*Variable->getInit(), Owner, Source);
    // A later assignment counts only if a loop leads back to the test.
    SourceLocation Reach = Subject.getBeginLoc();
    forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
      if (Cause || Source.isBefore(Reach, Node.getBeginLoc()))
        return;
      if (isa<ForStmt, WhileStmt, DoStmt>(Node) &&
          Source.isBefore(Reach, Node.getEndLoc()) &&
          (Source.isBefore(Variable->getLocation(), Node.getBeginLoc()) ||
           (isa<ForStmt>(Node) &&
            Source.isBefore(Variable->getLocation(),
                            cast<ForStmt>(Node).getRParenLoc()))))
        Reach = Node.getEndLoc();
      const auto *Unary = dyn_cast<UnaryOperator>(&Node);
      const auto *Binary = dyn_cast<BinaryOperator>(&Node);
      if (Unary && Unary->isDecrementOp() &&
          areAlike(*Unary->getSubExpr(), Subject))
        Cause = Unary;
      if (Binary && Binary->isAssignmentOp() &&
          areAlike(*Binary->getLHS(), Subject))
        Cause = Binary->getOpcode() == BO_SubAssign
                    ? Binary
                    : wrapIn(*Binary->getRHS(), Owner, Source);
    });
    return Cause;
  }

  /// In "x >= 0 && x < n" the second test catches what has wrapped. That does
  /// not help a test that ends a loop or picks a value on its own.
  static bool isCaughtFromAbove(const Stmt &Test, const Expr &Subject,
                                const FunctionDecl &Owner,
                                const SourceFacts &Source) {
    if (isa<CallExpr>(Test))
      return false;
    ParentMap Parents(Owner.getBody());
    const Stmt *Scope = &Test;
    const Stmt *Above = Parents.getParentIgnoreParenCasts(Scope);
    for (; isa_and_nonnull<BinaryOperator>(Above) &&
           cast<BinaryOperator>(Above)->isLogicalOp();
         Above = Parents.getParentIgnoreParenCasts(Above))
      Scope = Above;
    if (const auto *If = dyn_cast_or_null<IfStmt>(Above);
        If && !assigns(*If->getThen(), Subject))
      Scope = Parents.getParent(If);
    bool IsCaught = false;
    forEachStmt(*Scope, [&](const Stmt &Node) {
      const auto *Other = dyn_cast<BinaryOperator>(&Node);
      IsCaught |= Other && Other->isRelationalOp() &&
                  !subjectOf(*Other, Source) &&
                  (areAlike(*Other->getLHS(), Subject) ||
                   areAlike(*Other->getRHS(), Subject));
    });
    return IsCaught;
  }

  static bool assigns(const Stmt &Body, const Expr &Subject) {
    bool Assigns = false;
    forEachStmt(Body, [&](const Stmt &Node) {
      const auto *Binary = dyn_cast<BinaryOperator>(&Node);
      Assigns |= Binary && Binary->isAssignmentOp() &&
                 areAlike(*Binary->getLHS(), Subject);
    });
    return Assigns;
  }
};

const RegisterRule<UnsignedWrap>
    Entry("unsigned-wrap", RuleGroup::Correctness,
          "a test for a negative value on an unsigned one");

} // namespace
} // namespace clcheck
