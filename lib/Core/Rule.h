#ifndef CLCHECK_CORE_RULE_H
#define CLCHECK_CORE_RULE_H

#include "Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>

namespace clang {
class Decl;
class Stmt;
} // namespace clang

namespace clcheck {

class HostFacts;
class KernelFacts;
class SourceFacts;

/// Collects the findings of one rule.
class Reporter {
public:
  Reporter(llvm::StringRef Rule, std::vector<Finding> &Findings)
      : Rule(Rule), Findings(Findings) {}

  /// The result takes notes until the next finding is made.
  template <typename... Ts>
  Finding &warn(Location At, const char *Format, Ts &&...Values) {
    return Findings.emplace_back(Finding{
        Rule.str(), Severity::Warning,
        llvm::formatv(Format, std::forward<Ts>(Values)...), std::move(At)});
  }

private:
  llvm::StringRef Rule;
  std::vector<Finding> &Findings;
};

/// Judges facts from lib/Analysis. An instance sees one program. The syntax
/// hooks also run after compile errors, on whatever the AST still holds. A rule
/// that carries anything from one function to another, or to checkProgram, must
/// call SourceFacts::keep.
class Rule {
public:
  virtual ~Rule() = default;
  virtual void checkDecl(const clang::Decl &, SourceFacts &, Reporter &) {}
  virtual void checkStmt(const clang::Stmt &, SourceFacts &, Reporter &) {}
  /// Runs once, after every declaration and statement has been seen.
  virtual void checkProgram(SourceFacts &, Reporter &) {}
  /// Runs for each kernel of a program that compiles.
  virtual void checkKernel(KernelFacts &, Reporter &) {}
  /// Runs in place of all the above for a file of C or C++.
  virtual void checkHost(HostFacts &, Reporter &) {}
};

enum class RuleGroup : uint8_t {
  Correctness,
  Portability,
  Suspicious,
  Performance,
  Host,
  /// Names for what Clang and the drivers say. They have no Rule.
  Compiler,
};

llvm::StringRef nameOf(RuleGroup Group);

struct RuleInfo {
  llvm::StringRef Name;
  RuleGroup Group;
  llvm::StringRef Summary;
  std::unique_ptr<Rule> (*Create)() = nullptr;
  /// Whether it needs kernels to be lowered to IR.
  bool ChecksKernels = false;
  bool ChecksStatements = false;
};

/// By group, then by name.
llvm::ArrayRef<RuleInfo> allRules();

void registerRule(const RuleInfo &Info);

/// A static instance in a rule's file makes the rule known.
template <typename T> struct RegisterRule {
  RegisterRule(llvm::StringRef Name, RuleGroup Group, llvm::StringRef Summary) {
    registerRule(
        {Name, Group, Summary,
         []() -> std::unique_ptr<Rule> { return std::make_unique<T>(); },
         !std::is_same_v<decltype(&T::checkKernel),
                         decltype(&Rule::checkKernel)>,
         !std::is_same_v<decltype(&T::checkStmt), decltype(&Rule::checkStmt)>});
  }
};

} // namespace clcheck

#endif
