#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

/// OpenCL keeps only the low bits of a shift count, so x << 32 is x.
class ShiftRange final : public Rule {
public:
  /// Clang reduces a constant count before the IR can show it.
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    const auto *Shift = dyn_cast<BinaryOperator>(&Node);
    if (!Shift || Shift->containsErrors() || Shift->isValueDependent())
      return;
    if (Shift->getOpcode() == BO_Or || Shift->getOpcode() == BO_Add)
      exemptRotation(*Shift);
    if ((!Shift->isShiftOp() && !Shift->isShiftAssignOp()) ||
        Exempt.contains(Shift))
      return;
    const ASTContext &Context = Source.context();
    QualType Type = Shift->getType();
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(Shift))
      Type = Update->getComputationLHSType();
    if (const auto *Vector = Type->getAs<VectorType>())
      Type = Vector->getElementType();
    const Expr &Written = *Shift->getRHS()->IgnoreImpCasts();
    Expr::EvalResult Count;
    if (!Type->isIntegerType() || !Written.EvaluateAsInt(Count, Context))
      return;
    unsigned Bits = Context.getIntWidth(Type);
    // Generic code holds such shifts under tests that rule them out.
    const FunctionDecl *Owner = Source.currentFunction();
    if ((!Count.Val.getInt().isNegative() && Count.Val.getInt().ult(Bits)) ||
        (Owner && Source.ranges().of(*Shift, *Owner).isEmpty()) ||
        (!Owner && Shift->getOperatorLoc().isMacroID()))
      return;
    Finding &Found =
        report(Report, Source.locate(*Shift),
               Count.Val.getInt().extOrTrunc(64).getSExtValue(), Bits);
    Source.noteMacro(Found, Shift->getOperatorLoc());
  }

  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const Witness *Shown : Kernel.badOperands(OperandRole::ShiftCount)) {
      const llvm::Instruction &Mark = *Shown->Seen.Key.At;
      Words.noteWitness(report(Report, Words.operation(Mark).At,
                               static_cast<int64_t>(Shown->Seen.Values[0]),
                               markedOperandOf(Mark)->Allowed.getBitWidth()),
                        *Shown);
    }
  }

private:
  /// A rotation by 0 shifts one half by the full width, and comes out right.
  void exemptRotation(const BinaryOperator &Join) {
    const auto *Left =
        dyn_cast<BinaryOperator>(Join.getLHS()->IgnoreParenCasts());
    const auto *Right =
        dyn_cast<BinaryOperator>(Join.getRHS()->IgnoreParenCasts());
    if (Left && Right && Left->isShiftOp() && Right->isShiftOp() &&
        Left->getOpcode() != Right->getOpcode() &&
        areAlike(*Left->getLHS()->IgnoreParenCasts(),
                 *Right->getLHS()->IgnoreParenCasts()))
      Exempt.insert_range(std::array{Left, Right});
  }

  static Finding &report(Reporter &Report, const Location &At, int64_t Count,
                         unsigned Bits) {
    Finding &Found = Report.warn(
        At, "a {0}-bit value is shifted by {1}, which OpenCL reduces to {2}",
        Bits, Count, Count & (Bits - 1));
    if (Count > 0 && Count < 64)
      Found.note(At, "convert the value to a wider type before shifting it");
    return Found.supersedes(At, "shift count");
  }

  llvm::DenseSet<const Expr *> Exempt;
};

const RegisterRule<ShiftRange>
    Entry("shift-range", RuleGroup::Correctness,
          "a shift count that OpenCL silently reduces");

} // namespace
} // namespace clcheck
