#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;

namespace clcheck {
namespace {

/// Asking about a dimension that the launch lacks yields 0 or 1, and no error.
class WorkItemDimension final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    StringRef Name = Source.builtinCalledBy(Node);
    Query Asks = queryNamed(Name);
    if (Asks == Query::None || Asks >= Query::WorkDim)
      return;
    const auto &Call = cast<CallExpr>(Node);
    Expr::EvalResult Dimension;
    if (Call.getNumArgs() != 1 || Call.isValueDependent() ||
        !Call.getArg(0)->IgnoreImpCasts()->EvaluateAsInt(Dimension,
                                                         Source.context()) ||
        Dimension.Val.getInt().ult(3))
      return;
    const FunctionDecl *Owner = Source.currentFunction();
    if (Owner && !Source.ranges().of(Call, *Owner).isEmpty())
      Report.warn(Source.locate(Call),
                  "there is no dimension {0}; '{1}' counts them from 0 to 2",
                  llvm::toString(Dimension.Val.getInt(), 10), Name);
  }

  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelDescription &Described = Kernel.model().Kernel;
    // Generic kernels rely on what the call returns there.
    unsigned Stated =
        Described.Facts.IsRecorded ? 0 : Described.Facts.Dimensions;
    // A size of 1 in a missing dimension is harmless, so only ids count.
    std::array<const llvm::CallBase *, 3> FirstId = {};
    for (const llvm::Instruction &Step : llvm::instructions(Described.Body)) {
      Query Asks = queryOf(Step);
      // Such a kernel is written for any number of dimensions.
      if (Asks == Query::WorkDim || !Stated)
        return;
      if (!llvm::is_contained({Query::GlobalId, Query::LocalId, Query::GroupId},
                              Asks) ||
          !isUsed(Step))
        continue;
      const auto &Call = llvm::cast<llvm::CallBase>(Step);
      uint64_t Dimension = dimensionOf(Call).value_or(0);
      if (Stated <= Dimension && Dimension < 3 && !FirstId[Dimension])
        FirstId[Dimension] = &Call;
    }
    const Narrator &Words = Kernel.narrator();
    for (const llvm::CallBase *Call : FirstId) {
      if (!Call)
        continue;
      Phrase Id = Words.call(Words.locate(*Call));
      Finding &Found =
          Report.warn(Id.At, "{0} is always 0, since the stated launch has {1}",
                      Id.quoted("call"), counted(Stated, "dimension"));
      Words.noteCallers(Found, *Call);
      Found.note(Id.At, "if that is meant, state the size there as 1");
    }
  }
};

const RegisterRule<WorkItemDimension>
    Entry("work-item-dimension", RuleGroup::Correctness,
          "a dimension above 2, or beyond the stated launch");

} // namespace
} // namespace clcheck
