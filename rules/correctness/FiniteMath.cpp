#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

/// Options that promise finite values let the compiler fold every test for the
/// others.
class FiniteMath final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    ArrayRef<std::string> Flags = Source.parsed().source().Options.Flags;
    const std::string *Option = llvm::find_if(Flags, [](StringRef Flag) {
      return Flag == "-cl-finite-math-only" || Flag == "-cl-fast-relaxed-math";
    });
    if (Option == Flags.end() || !isTestForNonFinite(Node, Source))
      return;
    Finding &Found = Report.warn(
        Source.locate(Node), "under {0} the compiler may drop the test '{1}'",
        *Option, Source.textOf(Node));
    Found
        .note(
            Found.At,
            "the option promises that no value is a NaN or an infinity; build "
            "without it, or test the operands before the value is computed")
        .supersedes(Found.At, "currently enabled floating-point options");
  }

private:
  static bool isNonFinite(const Expr &Operand, const SourceFacts &Source) {
    llvm::APFloat Number(0.0);
    return Operand.getType()->isRealFloatingType() &&
           Operand.EvaluateAsFloat(Number, Source.context()) &&
           !Number.isFinite();
  }

  static bool isTestForNonFinite(const Stmt &Node, const SourceFacts &Source) {
    if (llvm::is_contained(
            {"isnan", "isinf", "isfinite", "isordered", "isunordered"},
            Source.builtinCalledBy(Node)))
      return true;
    const auto *Test = dyn_cast<BinaryOperator>(&Node);
    if (!Test || !Test->isEqualityOp() || Test->containsErrors() ||
        Test->isValueDependent())
      return false;
    const Expr &Left = *Test->getLHS();
    const Expr &Right = *Test->getRHS();
    return Left.getType()->hasFloatingRepresentation() &&
           ((areAlike(Left, Right) && !Left.HasSideEffects(Source.context())) ||
            isNonFinite(Left, Source) || isNonFinite(Right, Source));
  }
};

const RegisterRule<FiniteMath>
    Entry("finite-math", RuleGroup::Correctness,
          "a test for NaN or infinity under options that let it be dropped");

} // namespace
} // namespace clcheck
