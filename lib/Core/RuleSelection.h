#ifndef CLCHECK_CORE_RULESELECTION_H
#define CLCHECK_CORE_RULESELECTION_H

#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <vector>

namespace clcheck {

/// What one source of settings says about rules. Each Names is a
/// comma-separated list of rules and groups.
struct RuleChanges {
  /// Turns off every rule that is not named here or enabled.
  llvm::Error keepOnly(llvm::StringRef Names);
  llvm::Error enable(llvm::StringRef Names);
  llvm::Error disable(llvm::StringRef Names);

  bool StartsEmpty = false;
  std::map<llvm::StringRef, bool> IsOn;
};

/// The rules that run. Errors from Clang and the driver are always selected: a
/// file that does not compile has not been checked, and must not pass.
class RuleSelection {
public:
  /// The default rules.
  RuleSelection();

  void apply(const RuleChanges &Changes);
  bool contains(llvm::StringRef Rule) const;
  const std::set<llvm::StringRef> &names() const { return Selected; }

private:
  std::set<llvm::StringRef> Selected;
};

/// The names of all rules and groups.
std::vector<llvm::StringRef> ruleAndGroupNames();

} // namespace clcheck

#endif
