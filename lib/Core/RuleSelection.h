#ifndef CLCHECK_CORE_RULESELECTION_H
#define CLCHECK_CORE_RULESELECTION_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// The rules that run. Each Names is a comma-separated list of rules and
/// groups. Errors from Clang and the driver are always selected: a file that
/// does not compile has not been checked, and must not pass.
class RuleSelection {
public:
  /// The default rules.
  RuleSelection();

  llvm::Error keepOnly(llvm::StringRef Names);
  llvm::Error enable(llvm::StringRef Names);
  llvm::Error disable(llvm::StringRef Names);

  bool contains(llvm::StringRef Rule) const;

private:
  llvm::StringSet<> Selected;
};

} // namespace clcheck

#endif
