#ifndef CLCHECK_ANALYSIS_SOURCE_SOURCEFACTS_H
#define CLCHECK_ANALYSIS_SOURCE_SOURCEFACTS_H

#include "Analysis/Source/ExtensionUses.h"
#include "Analysis/Source/ValueRanges.h"
#include "Frontend/ParsedProgram.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"

namespace clcheck {

class SyntaxListener {
public:
  virtual ~SyntaxListener() = default;
  virtual void onDecl(const clang::Decl &) {}
  virtual void onStmt(const clang::Stmt &) {}
};

/// What rules can learn from a program's AST. Analyses run on first use.
class SourceFacts {
public:
  explicit SourceFacts(const ParsedProgram &Parsed);

  const ParsedProgram &parsed() const { return Parsed; }
  clang::ASTContext &context() const { return Parsed.context(); }
  const Profile &profile() const { return Parsed.profile(); }
  unsigned languageVersion() const {
    return Parsed.source().language().Version;
  }

  /// The kernels to check, in source order.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const {
    return Kernels;
  }
  /// All of the user's function definitions.
  llvm::ArrayRef<const clang::FunctionDecl *> functions() const {
    return Functions;
  }
  /// Whether --kernel leaves this function out.
  bool isSkipped(const clang::FunctionDecl &Function) const {
    return Skipped.contains(&Function);
  }

  /// Visits the user's code, each node before its children.
  void traverse(SyntaxListener &Listener) const;
  /// The function that the traversal is in, or null.
  const clang::FunctionDecl *currentFunction() const { return Current; }

  /// For a helper, the facts that hold for every kernel.
  const LaunchFacts &launchFactsOf(const clang::FunctionDecl &Function) const;
  /// Gathers each kernel's facts. Fails if they contradict each other.
  llvm::Error readLaunchFacts();

  ValueRanges &ranges() { return Ranges; }
  llvm::ArrayRef<ExtensionUse> extensionUses();

  Location locate(clang::SourceLocation At,
                  clang::SourceRange Span = {}) const {
    return Parsed.locator().locate(At, Span);
  }
  Location locate(const clang::Stmt &Node) const {
    return locate(Node.getBeginLoc(), Node.getSourceRange());
  }
  std::string textOf(const clang::Stmt &Node) const {
    return Parsed.locator().textOf(Node.getSourceRange());
  }
  bool isUserCode(clang::SourceLocation At) const {
    return Parsed.locator().isUserCode(At);
  }
  bool isBuiltin(const clang::Decl &Declared) const {
    return Declared.isImplicit() || !isUserCode(Declared.getLocation());
  }
  bool isBefore(clang::SourceLocation First,
                clang::SourceLocation Second) const;

private:
  class Traversal;

  const ParsedProgram &Parsed;
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::FunctionDecl *> Kernels;
  llvm::DenseSet<const clang::FunctionDecl *> Skipped;
  std::map<const clang::FunctionDecl *, LaunchFacts> KernelFacts;
  mutable const clang::FunctionDecl *Current = nullptr;
  ValueRanges Ranges{*this};
  std::optional<std::vector<ExtensionUse>> Uses;
};

bool isKernel(const clang::FunctionDecl &Function);

/// Visits Root and all below it, each node before its children.
void forEachStmt(const clang::Stmt &Root,
                 llvm::function_ref<void(const clang::Stmt &)> Visit);

} // namespace clcheck

#endif
