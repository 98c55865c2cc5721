#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Facts/Obstacles.h"
#include "Core/Rule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {
namespace {

/// Says what keeps a kernel from being proved, and what would help.
class Undecided final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    for (Property Wanted :
         {Property::RaceFree, Property::Convergent, Property::InBounds})
      for (const Obstacle &Point : Kernel.obstacles(Wanted))
        report(Wanted, Point, Kernel, Report);
  }

private:
  static void report(Property Wanted, const Obstacle &Point,
                     KernelFacts &Kernel, Reporter &Report) {
    const Narrator &Words = Kernel.narrator();
    const KernelModel &Model = Kernel.model();
    Explanation Why = explain(Wanted, Point, Model);
    Finding &Found =
        Report.warn(Why.At, "cannot prove {0}: {1}", Why.Goal, Why.Cause);
    if (Point.Other && Point.Other->isTerminator())
      Found.note(Words.condition(*Point.Other).At,
                 "this condition may differ between work-items");
    else if (Point.Other && Point.Other != Point.At)
      Found.note(Words.access(*Point.Other).At, "the other access is here");
    if (!Why.Demand.empty())
      Found.note(Why.At, "{0}", Why.Demand);
    if (const Contract &Offered = Kernel.contract();
        Offered.*guaranteeOf(Wanted) && !Offered.Assumes.empty())
      Why.Remedy = "state " + join(Offered.facts(), " ");
    Found.note(Model.Kernel.At, "to settle it for kernel '{0}', {1}",
               Model.Kernel.Body.getName(), Why.Remedy);
  }
};

const RegisterRule<Undecided>
    Entry(UndecidedRule, RuleGroup::Correctness,
          "what is neither proved nor a fault; only with --strict");

} // namespace
} // namespace clcheck
