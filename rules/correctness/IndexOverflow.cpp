#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A product that the stated sizes push past its range.
class IndexOverflow final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    for (const Witness *Shown : Kernel.faults({FaultKind::ProductOverflow})) {
      Phrase Product = Words.operation(*Shown->Seen.Key.At);
      auto [Left, Right] = Shown->Seen.Values;
      Words
          .noteWitness(
              Report.warn(Product.At, "{0} overflows 32 bits: it is {1} * {2}",
                          Product.quoted("product"), static_cast<int64_t>(Left),
                          static_cast<int64_t>(Right)),
              *Shown)
          .note(Product.At, "convert a factor to size_t or long before "
                            "multiplying");
    }
    for (const Witness *Shown : Kernel.badOperands(OperandRole::Factor24)) {
      Phrase Call = Words.operation(*Shown->Seen.Key.At);
      Words
          .noteWitness(
              Report.warn(Call.At,
                          "{0} is given the factor {1}, which needs more than "
                          "24 bits",
                          Call.quoted("call"),
                          static_cast<int64_t>(Shown->Seen.Values[0])),
              *Shown)
          .note(Call.At, "multiply with '*' instead");
    }
  }
};

const RegisterRule<IndexOverflow>
    Entry("index-overflow", RuleGroup::Correctness,
          "a mul24 or 32-bit product that the launch pushes past its range");

} // namespace
} // namespace clcheck
