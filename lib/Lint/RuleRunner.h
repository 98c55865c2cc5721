#ifndef CLCHECK_LINT_RULERUNNER_H
#define CLCHECK_LINT_RULERUNNER_H

#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Core/RuleSelection.h"

namespace clcheck {

/// Runs the selected rules over one program.
class RuleRunner final : private SyntaxListener {
public:
  RuleRunner(const RuleSelection &Selection, SourceFacts &Source);
  RuleRunner(const RuleRunner &) = delete;
  RuleRunner &operator=(const RuleRunner &) = delete;

  bool needsKernels() const { return NeedsKernels; }

  std::vector<Finding> checkSyntax();
  std::vector<Finding> checkKernel(KernelFacts &Kernel);

private:
  void onDecl(const clang::Decl &Declared) override;
  void onStmt(const clang::Stmt &Node) override;

  SourceFacts &Source;
  std::vector<Finding> Findings;
  std::vector<std::pair<std::unique_ptr<Rule>, Reporter>> Active;
  /// Indices into Active.
  std::vector<size_t> OnStatements;
  bool NeedsKernels = false;
};

} // namespace clcheck

#endif
