#include "Core/RuleSelection.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

static bool isAlwaysOn(StringRef Rule) {
  return Rule == CompileErrorRule || Rule == BuildErrorRule;
}

/// These do not come with their group.
static bool isOptIn(StringRef Rule) {
  return Rule == UndecidedRule || Rule == UnusedSuppressionRule;
}

std::vector<StringRef> ruleAndGroupNames() {
  std::vector<StringRef> Known;
  for (RuleGroup Group :
       enum_seq_inclusive(RuleGroup::Correctness, RuleGroup::Compiler,
                          force_iteration_on_noniterable_enum))
    Known.push_back(nameOf(Group));
  for (const RuleInfo &Info : allRules())
    Known.push_back(Info.Name);
  return Known;
}

static Expected<std::vector<StringRef>> expand(StringRef Names) {
  std::vector<StringRef> Known = ruleAndGroupNames();
  std::vector<StringRef> Rules;
  for (StringRef Written : split(Names, ',')) {
    StringRef Name = Written.trim();
    if (!Name.empty() && !is_contained(Known, Name)) {
      std::string Hint = didYouMean(Name, Known);
      return failure("unknown rule or group '{0}'{1}", Name,
                     Hint.empty() ? "; 'clcheck explain' lists them" : Hint);
    }
    for (const RuleInfo &Info : allRules())
      if (Info.Name == Name ||
          (nameOf(Info.Group) == Name && !isOptIn(Info.Name)))
        Rules.push_back(Info.Name);
  }
  return Rules;
}

RuleSelection::RuleSelection() {
  for (const RuleInfo &Info : allRules())
    if (Info.Group != RuleGroup::Performance && !isOptIn(Info.Name))
      Selected.insert(Info.Name);
}

void RuleSelection::apply(const RuleChanges &Changes) {
  if (Changes.StartsEmpty)
    Selected.clear();
  for (auto [Rule, IsOn] : Changes.IsOn) {
    if (IsOn)
      Selected.insert(Rule);
    else
      Selected.erase(Rule);
  }
}

Error RuleChanges::keepOnly(StringRef Names) {
  StartsEmpty = true;
  if (Error Bad = enable(Names))
    return Bad;
  if (IsOn.empty())
    return failure("--only={0} selects no rule", Names);
  return Error::success();
}

Error RuleChanges::enable(StringRef Names) {
  Expected<std::vector<StringRef>> Rules = expand(Names);
  if (!Rules)
    return Rules.takeError();
  for (StringRef Rule : *Rules)
    IsOn[Rule] = true;
  return Error::success();
}

Error RuleChanges::disable(StringRef Names) {
  Expected<std::vector<StringRef>> Rules = expand(Names);
  if (!Rules)
    return Rules.takeError();
  for (StringRef Rule : *Rules) {
    if (isAlwaysOn(Rule) && Names.contains(Rule))
      return failure("'{0}' cannot be disabled: a program that does not "
                     "compile has not been checked",
                     Rule);
    IsOn[Rule] = false;
  }
  return Error::success();
}

bool RuleSelection::contains(StringRef Rule) const {
  return isAlwaysOn(Rule) || Selected.contains(Rule);
}

} // namespace clcheck
