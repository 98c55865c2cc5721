#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

/// Integer division by zero yields any value, and no device reports it.
class DivisionByZero final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const Witness *Shown : Kernel.badOperands(OperandRole::Divisor)) {
      Phrase Division = Words.operation(*Shown->Seen.Key.At);
      Words
          .noteWitness(Report.warn(Division.At, "{0} divides by zero",
                                   Division.quoted("division")),
                       *Shown)
          .supersedes(Words.locate(*Shown->Seen.Key.At),
                      "by zero is undefined");
    }
  }
};

const RegisterRule<DivisionByZero> Entry("division-by-zero",
                                         RuleGroup::Correctness,
                                         "an integer division by zero");

} // namespace
} // namespace clcheck
