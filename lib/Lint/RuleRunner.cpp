#include "Lint/RuleRunner.h"

using namespace clang;

namespace clcheck {

RuleRunner::RuleRunner(const RuleSelection &Selection, SourceFacts &Source)
    : Source(Source) {
  for (const RuleInfo &Info : allRules()) {
    if (!Info.Create || !Selection.contains(Info.Name))
      continue;
    if (Info.ChecksStatements)
      OnStatements.push_back(Active.size());
    Active.emplace_back(Info.Create(), Reporter(Info.Name, Findings));
    NeedsKernels |= Info.ChecksKernels;
  }
}

std::vector<Finding> RuleRunner::checkSyntax() {
  Source.traverse(*this);
  for (auto &[Judge, Report] : Active)
    Judge->checkProgram(Source, Report);
  return std::exchange(Findings, {});
}

std::vector<Finding> RuleRunner::checkKernel(KernelFacts &Kernel) {
  for (auto &[Judge, Report] : Active)
    Judge->checkKernel(Kernel, Report);
  return std::exchange(Findings, {});
}

void RuleRunner::onDecl(const Decl &Declared) {
  size_t Before = Findings.size();
  for (auto &[Judge, Report] : Active)
    Judge->checkDecl(Declared, Source, Report);
  if (Findings.size() > Before)
    Source.keep(Source.currentFunction());
}

void RuleRunner::onStmt(const Stmt &Node) {
  size_t Before = Findings.size();
  for (size_t Index : OnStatements)
    Active[Index].first->checkStmt(Node, Source, Active[Index].second);
  if (Findings.size() > Before)
    Source.keep(Source.currentFunction());
}

} // namespace clcheck
