#include "Core/Rule.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

static std::vector<RuleInfo> &registry() {
  static std::vector<RuleInfo> Rules = {
      {UnusedSuppressionRule, RuleGroup::Suspicious,
       "a NOLINT comment that hides nothing; off by default"},
      {BuildErrorRule, RuleGroup::Compiler, "the driver rejects the program"},
      {BuildWarningRule, RuleGroup::Compiler, "a warning in the build log"},
      {CompileErrorRule, RuleGroup::Compiler, "Clang rejects the program"},
      {CompileWarningRule, RuleGroup::Compiler, "a warning from Clang"},
  };
  return Rules;
}

ArrayRef<RuleInfo> allRules() { return registry(); }

void registerRule(const RuleInfo &Info) {
  auto Before = [](const RuleInfo &Left, const RuleInfo &Right) {
    return std::tie(Left.Group, Left.Name) < std::tie(Right.Group, Right.Name);
  };
  registry().insert(lower_bound(registry(), Info, Before), Info);
}

StringRef nameOf(RuleGroup Group) {
  switch (Group) {
  case RuleGroup::Correctness:
    return "correctness";
  case RuleGroup::Portability:
    return "portability";
  case RuleGroup::Suspicious:
    return "suspicious";
  case RuleGroup::Performance:
    return "performance";
  case RuleGroup::Host:
    return "host";
  case RuleGroup::Compiler:
    return "compiler";
  }
  llvm_unreachable("unknown rule group");
}

} // namespace clcheck
