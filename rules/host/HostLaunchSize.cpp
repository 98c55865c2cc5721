#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {
namespace {

/// A recorded launch that breaks what its kernel is stated to assume. An
/// assumption on something that was not recorded stays quiet.
class HostLaunchSize final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelDescription &Described = Kernel.model().Kernel;
    const LaunchFacts &Launch = Described.Facts;
    for (const FactExpression &Condition : Launch.Promised) {
      auto ValueOf = std::bind_front(&LaunchFacts::valueOf, &Launch);
      if (Condition.evaluate(ValueOf) != 0)
        continue;
      std::vector<std::string> Values;
      for (const Quantity &Named : Condition.quantities())
        if (std::optional<int64_t> Value = ValueOf(Named))
          if (std::string Next = formatv("{0} = {1}", Named.text(), *Value);
              !is_contained(Values, Next))
            Values.push_back(Next);
      Report
          .warn(Described.At, "a launch of '{0}' breaks its assumption {1}",
                Described.Body.getName(), Condition.text())
          .note(Described.At, "it was recorded with {0}", join(Values, ", "));
    }
  }
};

const RegisterRule<HostLaunchSize>
    Entry("host-launch-size", RuleGroup::Host,
          "a launch that breaks what its kernel assumes");

} // namespace
} // namespace clcheck
