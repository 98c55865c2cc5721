#include "Analysis/Source/BuiltinRanges.h"
#include "Analysis/Source/SizeArguments.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Frontend/IR/Builtins.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

/// An implicit conversion drops high bits with nothing to show it was meant.
class UnmaskedNarrowing final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Node))
      exemptLanes(*Literal);
    else if (const auto *Assignment = dyn_cast<BinaryOperator>(&Node))
      exemptUpdate(*Assignment);
    else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Node))
      checkConversion(*Cast, Source, Report);
  }

private:
  /// (uchar4)(r, g, b, a) names its type, like a cast.
  void exemptLanes(const CompoundLiteralExpr &Literal) {
    const auto *List = dyn_cast<InitListExpr>(Literal.getInitializer());
    if (!List || !Literal.getType()->isVectorType())
      return;
    Exempt.insert_range(List->inits());
    if (List->getSyntacticForm())
      Exempt.insert_range(List->getSyntacticForm()->inits());
  }

  /// c = c + 1 is c += 1 written out: arithmetic in the variable's own type.
  void exemptUpdate(const BinaryOperator &Assignment) {
    if (Assignment.getOpcode() != BO_Assign ||
        !isa<ImplicitCastExpr>(Assignment.getRHS()))
      return;
    const auto *Outermost =
        dyn_cast<BinaryOperator>(Assignment.getRHS()->IgnoreParenImpCasts());
    if (!Outermost)
      return;
    const Expr &Target = *Assignment.getLHS();
    for (const BinaryOperator *Operation = Outermost; Operation;
         Operation = dyn_cast<BinaryOperator>(
             Operation->getLHS()->IgnoreParenImpCasts()))
      if (areAlike(*Operation->getLHS(), Target) ||
          areAlike(*Operation->getRHS(), Target))
        Exempt.insert(Assignment.getRHS());
  }

  static Interval rangeOf(const Expr &Value, SourceFacts &Source) {
    const ASTContext &Context = Source.context();
    Expr::EvalResult Folded;
    if (Value.EvaluateAsInt(Folded, Context))
      return Interval::exactly(
          Folded.Val.getInt().roundToDouble(Folded.Val.getInt().isSigned()));
    const FunctionDecl *Owner = Source.currentFunction();
    return Owner ? Source.ranges().of(Value, *Owner) : Interval();
  }

  static bool canLoseBits(const Expr &Converted, unsigned Bits,
                          SourceFacts &Source) {
    const Expr *Value = Converted.IgnoreParenImpCasts();
    if (Value->getType()->isEnumeralType() ||
        rangeOfType(Value->getType(), Source.context()).fitsIn(Bits))
      return false;
    // Bitwise operations on narrow values lose only copies of the sign bit.
    const auto *Unary = dyn_cast<UnaryOperator>(Value);
    if (Unary && llvm::is_contained({UO_Not, UO_Minus}, Unary->getOpcode()))
      return canLoseBits(*Unary->getSubExpr(), Bits, Source);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
      return canLoseBits(*Choice->getTrueExpr(), Bits, Source) ||
             canLoseBits(*Choice->getFalseExpr(), Bits, Source);
    const auto *Binary = dyn_cast<BinaryOperator>(Value);
    if (Binary && Binary->isBitwiseOp()) {
      bool Left = canLoseBits(*Binary->getLHS(), Bits, Source);
      bool Right = canLoseBits(*Binary->getRHS(), Bits, Source);
      if (Binary->getOpcode() == BO_And ? !Left || !Right : !Left && !Right)
        return false;
      // A computed mask says that bits are dropped on purpose.
      if (Binary->getOpcode() == BO_And &&
          !rangeOf(*Binary->getLHS(), Source).isConstant() &&
          !rangeOf(*Binary->getRHS(), Source).isConstant())
        return false;
    }
    // Ids and sizes are 64 bits wide but small, unless facts say otherwise.
    // Nearly every kernel narrows one, so the plain case is not analysed.
    if (const FunctionDecl *Owner = Source.currentFunction();
        Owner && Bits >= 32 && !Source.launchFactsOf(*Owner).GlobalSize &&
        queryNamed(Source.builtinCalledBy(*Value)) != Query::None)
      return false;
    Interval Range = rangeOf(*Value, Source);
    return !Range.fitsIn(Bits) && (!Range.IsSize || Range.IsStated);
  }

  /// For "x >> 8", x and 8. Anything else is itself, shifted by 0.
  static std::pair<const Expr *, int64_t> asShift(const Expr &Value,
                                                  const ASTContext &Context) {
    const auto *Shift = dyn_cast<BinaryOperator>(Value.IgnoreParenImpCasts());
    if (Shift && Shift->getOpcode() == BO_Shr && !Shift->isValueDependent())
      if (auto Count = Shift->getRHS()->getIntegerConstantExpr(Context))
        return {Shift->getLHS(), Count->getExtValue()};
    return {&Value, 0};
  }

  /// In "lo = x; hi = x >> 16", the bits that lo drops are not lost.
  static bool isSplit(const Expr &Value, unsigned Bits,
                      const FunctionDecl &Owner) {
    const ASTContext &Context = Owner.getASTContext();
    auto [Whole, Count] = asShift(Value, Context);
    llvm::SmallDenseSet<int64_t> Taken;
    forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
      if (const auto *Other = dyn_cast<BinaryOperator>(&Node))
        if (auto [Shifted, By] = asShift(*Other, Context);
            By > 0 && By < 64 && areAlike(*Shifted, *Whole))
          Taken.insert(By);
    });
    int64_t Next = Count + Bits;
    while (Taken.contains(Next))
      Next += Bits;
    return Next > Count + Bits && Next >= Context.getIntWidth(Whole->getType());
  }

  void checkConversion(const ImplicitCastExpr &Cast, SourceFacts &Source,
                       Reporter &Report) {
    if (Cast.getCastKind() != CK_IntegralCast || Cast.isPartOfExplicitCast() ||
        Cast.isInstantiationDependent() || Cast.containsErrors() ||
        Exempt.contains(&Cast) || !Source.isUserCode(Cast.getExprLoc()))
      return;
    const ASTContext &Context = Source.context();
    const Expr &Value = *Cast.getSubExpr();
    unsigned Bits = Context.getIntWidth(Cast.getType());
    if (Bits >= Context.getIntWidth(Value.getType()) ||
        !canLoseBits(Value, Bits, Source))
      return;
    if (const FunctionDecl *Owner = Source.currentFunction();
        Owner && (isSplit(Value, Bits, *Owner) ||
                  (Bits == 32 && isSizeForIndex(Cast, *Owner))))
      return;

    Location At = Source.locate(Value);
    Finding &Found = Report.warn(
        At, "implicit conversion from '{0}' to '{1}' can lose bits",
        Source.nameOf(Value.getType()), Source.nameOf(Cast.getType()));
    Interval Range = rangeOf(Value, Source);
    if (Range.High < rangeOfType(Value.getType(), Context).High &&
        Range.High > rangeOfType(Cast.getType(), Context).High)
      Found.note(At, "the value can be as large as {0:F0}", Range.High);
    std::string Mask(Bits / 4, 'F');
    Found
        .note(At,
              "use a wider type; or, if only the low {0} bits are wanted, say "
              "so with '& 0x{1}' or a cast",
              Bits, Mask)
        // Only suggested: a mask could hide a real truncation.
        .fix(Safety::Suggested,
             {Source.editor().insertBefore(Value.getSourceRange(), "("),
              Source.editor().insertAfter(Value.getSourceRange(),
                                          ") & 0x" + Mask)})
        .supersedes(Source.locate(Value.getExprLoc()),
                    "implicit conversion loses")
        .supersedes(At, "changes value from");
  }

  llvm::DenseSet<const Expr *> Exempt;
};

const RegisterRule<UnmaskedNarrowing>
    Entry("unmasked-narrowing", RuleGroup::Suspicious,
          "an implicit integer conversion that can lose bits");

} // namespace
} // namespace clcheck
