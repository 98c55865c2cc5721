#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace clcheck {
namespace {

/// A true lane of a vector comparison is -1, where a true scalar is 1.
class VectorCondition final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    const auto *Use = dyn_cast<BinaryOperator>(&Node);
    const FunctionDecl *Owner = Source.currentFunction();
    if (!Use || !Owner || Use->containsErrors() || Use->isValueDependent())
      return;
    BinaryOperatorKind Op = Use->getOpcode();
    if (Use->isCompoundAssignmentOp())
      Op = BinaryOperator::getOpForCompoundAssignment(Op);
    if (Op == BO_Sub && isScalarSignIdiom(*Use))
      Report.warn(Source.locate(*Use),
                  "a vector comparison is -1 where it is true, so this yields "
                  "the opposite sign");
    if (!llvm::is_contained({BO_Add, BO_Mul, BO_EQ, BO_NE, BO_GT}, Op))
      return;
    for (auto [Operand, Other] : {std::pair(Use->getRHS(), Use->getLHS()),
                                  std::pair(Use->getLHS(), Use->getRHS())}) {
      const Expr *Test = testBehind(*Operand, *Owner, Source);
      if (!Test || !expectsOne(Op, Operand == Use->getLHS(), *Other, Source) ||
          (Op == BO_Add && roundsDown(*Test, *Other, Source)) ||
          (Op == BO_Mul && (wrapsAround(*Test, *Other) ||
                            testBehind(*Other, *Owner, Source))) ||
          (Op == BO_Mul && isMaskProduct(*Other, *Owner, Source) &&
           isOnlyTested(*Use, *Owner, Source)) ||
          (!Use->isComparisonOp() && isSignTurned(*Use, *Owner, Source)) ||
          !Reported.insert(Test).second)
        continue;
      Finding &Found = Report.warn(
          Source.locate(*Operand),
          "a vector comparison is -1 where it is true, but is {0} as if it "
          "were 1",
          Op == BO_Add   ? "added"
          : Op == BO_Mul ? "multiplied"
                         : "tested");
      Found.note(Source.locate(*Test), "{0}",
                 Use->isComparisonOp()
                     ? "test this result with '!= 0'"
                     : "negate this result, or choose values with select()");
    }
  }

private:
  /// The vector comparison whose result Value is, or is a lane of.
  static const Expr *testBehind(const Expr &Value, const FunctionDecl &Owner,
                                const SourceFacts &Source) {
    const Expr *Node = Value.IgnoreParenImpCasts();
    if (const auto *Lane = dyn_cast<ExtVectorElementExpr>(Node))
      return testBehind(*Lane->getBase(), Owner, Source);
    if (!Node->getType()->isVectorType())
      return nullptr;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
      return Binary->isComparisonOp() || Binary->isLogicalOp() ? Node : nullptr;
    if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
      return Unary->getOpcode() == UO_LNot ? Node : nullptr;
    StringRef Name = Source.builtinCalledBy(*Node);
    if (Name.starts_with("convert_") && !Name.contains("_sat"))
      return testBehind(*cast<CallExpr>(Node)->getArg(0), Owner, Source);
    if (Name.starts_with("is") || Name == "signbit")
      return Node;
    const auto *Named = dyn_cast<DeclRefExpr>(Node);
    const auto *Held = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
    if (!Held || !Held->isLocalVarDecl() || !Held->getInit() ||
        !Source.isBefore(Held->getEndLoc(), Named->getLocation()))
      return nullptr;
    const Expr *Test = testBehind(*Held->getInit(), Owner, Source);
    return Test && !isChanged(*Held, Owner) ? Test : nullptr;
  }

  static bool isMaskProduct(const Expr &Value, const FunctionDecl &Owner,
                            const SourceFacts &Source) {
    const auto *Product = dyn_cast<BinaryOperator>(Value.IgnoreParenImpCasts());
    return Product && Product->getOpcode() == BO_Mul
               ? isMaskProduct(*Product->getLHS(), Owner, Source) &&
                     isMaskProduct(*Product->getRHS(), Owner, Source)
               : testBehind(Value, Owner, Source) != nullptr;
  }

  /// Whether nothing asks more of a value than whether it is zero.
  static bool isOnlyTested(const Expr &Value, const FunctionDecl &Owner,
                           const SourceFacts &Source) {
    const Stmt *Above =
        ParentMap(Owner.getBody())
            .getParentIgnoreParenImpCasts(const_cast<Expr *>(&Value));
    if (!Above)
      return false;
    if (isa<IfStmt, WhileStmt>(Above))
      return true;
    if (const auto *Lane = dyn_cast<ExtVectorElementExpr>(Above))
      return isOnlyTested(*Lane, Owner, Source);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Above))
      return Unary->getOpcode() == UO_LNot;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Above))
      return Binary->isLogicalOp() ||
             (Binary->isEqualityOp() &&
              constantOf(*Binary->getRHS(), Source) == 0) ||
             (Binary->getOpcode() == BO_Mul &&
              isOnlyTested(*Binary, Owner, Source));
    const auto *Declaration = dyn_cast<DeclStmt>(Above);
    if (!Declaration || !Declaration->isSingleDecl())
      return false;
    bool IsTested = true;
    forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
      const auto *Named = dyn_cast<DeclRefExpr>(&Node);
      if (Named && Named->getDecl() == Declaration->getSingleDecl())
        IsTested &=
            Source.isBefore(Declaration->getEndLoc(), Named->getLocation()) &&
            isOnlyTested(*Named, Owner, Source);
    });
    return IsTested;
  }

  static bool names(const Stmt &Root, const ValueDecl *Variable) {
    bool Found = false;
    forEachStmt(Root, [&](const Stmt &Node) {
      const auto *Named = dyn_cast<DeclRefExpr>(&Node);
      Found |= Named && Named->getDecl() == Variable;
    });
    return Found;
  }

  static bool isChanged(const VarDecl &Held, const FunctionDecl &Owner) {
    bool Changes = false;
    forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
      const auto *Binary = dyn_cast<BinaryOperator>(&Node);
      const auto *Unary = dyn_cast<UnaryOperator>(&Node);
      Changes |=
          (Binary && Binary->isAssignmentOp() &&
           names(*Binary->getLHS(), &Held)) ||
          (Unary && Unary->getOpcode() == UO_AddrOf && names(*Unary, &Held));
    });
    return Changes;
  }

  /// Of a scalar, or of a vector made from one.
  static std::optional<double> constantOf(const Expr &Value,
                                          const SourceFacts &Source) {
    Expr::EvalResult Folded;
    if (!Value.EvaluateAsRValue(Folded, Source.context()))
      return std::nullopt;
    const APValue &Lane =
        Folded.Val.isVector() ? Folded.Val.getVectorElt(0) : Folded.Val;
    if (Lane.isInt())
      return Lane.getInt().signedRoundToDouble();
    return Lane.isFloat() ? std::optional(Lane.getFloat().convertToDouble())
                          : std::nullopt;
  }

  /// "1 + test" and "-2 * test" are written by someone who knows.
  static bool expectsOne(BinaryOperatorKind Op, bool IsLeft, const Expr &Other,
                         const SourceFacts &Source) {
    std::optional<double> Number = constantOf(Other, Source);
    const auto *Unary = dyn_cast<UnaryOperator>(Other.IgnoreParenImpCasts());
    if (Op == BO_Add)
      return Number != 1;
    if (Op == BO_Mul)
      return Number.value_or(1) > 0 &&
             !(Unary && Unary->getOpcode() == UO_Minus);
    return Op == BO_GT ? IsLeft && Number == 0 : Number == 1;
  }

  /// "(v > 0) - (v < 0)".
  static bool isScalarSignIdiom(const BinaryOperator &Difference) {
    const auto *Left =
        dyn_cast<BinaryOperator>(Difference.getLHS()->IgnoreParens());
    const auto *Right =
        dyn_cast<BinaryOperator>(Difference.getRHS()->IgnoreParens());
    return Difference.getType()->isVectorType() && Left && Right &&
           Left->getOpcode() == BO_GT && Right->getOpcode() == BO_LT &&
           areAlike(*Left->getLHS(), *Right->getLHS()) &&
           areAlike(*Left->getRHS(), *Right->getRHS());
  }

  /// "x += (x >= n) * n".
  static bool wrapsAround(const Expr &Test, const Expr &Factor) {
    const auto *Reaches = dyn_cast<BinaryOperator>(&Test);
    return Reaches && Reaches->getOpcode() == BO_GE &&
           areAlike(*Reaches->getRHS(), Factor);
  }

  /// "i + (x < convert_float4(i))" is the usual floor.
  static bool roundsDown(const Expr &Test, const Expr &Addend,
                         const SourceFacts &Source) {
    const auto *Less = dyn_cast<BinaryOperator>(&Test);
    if (!Less || (Less->getOpcode() != BO_LT && Less->getOpcode() != BO_GT))
      return false;
    const Expr &Larger =
        *(Less->getOpcode() == BO_LT ? Less->getRHS() : Less->getLHS())
             ->IgnoreParenImpCasts();
    return areAlike(Source.builtinCalledBy(Larger).starts_with("convert_")
                        ? *cast<CallExpr>(Larger).getArg(0)
                        : Larger,
                    Addend);
  }

  /// What Node uses in a way that suits a negative count; else null.
  static const Expr *turnedBy(const Stmt &Node, const SourceFacts &Source) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
      return Unary->getOpcode() == UO_Minus ? Unary->getSubExpr() : nullptr;
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
      BinaryOperatorKind Op = Binary->getOpcode();
      const Expr *Right = Binary->getRHS();
      // "> 0" and "<= 0" are what one asks of a positive count.
      bool MayBeZero = Op != BO_GT && Op != BO_LE;
      if (Binary->isComparisonOp() &&
          constantOf(*Right, Source).value_or(1) < (MayBeZero ? 1 : 0))
        return Binary->getLHS();
      // In a weighted mean, the signs of both sums cancel.
      if ((Op == BO_Div || Op == BO_DivAssign) &&
          Right->IgnoreImpCasts()->getType()->isVectorType())
        return Binary;
      return Op == BO_Sub || Op == BO_SubAssign ? Right : nullptr;
    }
    return Source.builtinCalledBy(Node).ends_with("abs")
               ? cast<CallExpr>(Node).getArg(0)
               : nullptr;
  }

  /// Counting downwards is fine if the sign is turned afterwards.
  static bool isSignTurned(const Expr &Use, const FunctionDecl &Owner,
                           const SourceFacts &Source) {
    ParentMap Parents(Owner.getBody());
    const ValueDecl *Total = nullptr;
    for (const Stmt *Node = &Use; isa_and_nonnull<Expr>(Node) && !Total;) {
      const Stmt *Above = Parents.getParent(Node);
      if (const Expr *Turned = Above ? turnedBy(*Above, Source) : nullptr;
          Turned && (Turned == Node || Turned == Above))
        return true;
      if (const auto *Binary = dyn_cast<BinaryOperator>(Node);
          Binary && Binary->isAssignmentOp())
        if (const auto *Named = dyn_cast<DeclRefExpr>(Binary->getLHS()))
          Total = Named->getDecl();
      if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Above))
        for (const Decl *Declared : Declaration->decls())
          if (const auto *Held = dyn_cast<VarDecl>(Declared);
              Held && Held->getInit() == Node)
            Total = Held;
      Node = Above;
    }
    bool IsTurned = false;
    forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
      const Expr *Turned = Total ? turnedBy(Node, Source) : nullptr;
      IsTurned |= Turned && names(*Turned, Total) &&
                  Source.isBefore(Use.getBeginLoc(), Turned->getBeginLoc());
    });
    return IsTurned;
  }

  llvm::DenseSet<const Expr *> Reported;
};

const RegisterRule<VectorCondition>
    Entry("vector-condition", RuleGroup::Suspicious,
          "a vector comparison used as if true were 1");

} // namespace
} // namespace clcheck
