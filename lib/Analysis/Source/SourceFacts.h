#ifndef CLCHECK_ANALYSIS_SOURCE_SOURCEFACTS_H
#define CLCHECK_ANALYSIS_SOURCE_SOURCEFACTS_H

#include "Analysis/Source/Calls.h"
#include "Analysis/Source/ExtensionUses.h"
#include "Analysis/Source/ValueRanges.h"
#include "Core/LaunchFacts.h"
#include "Frontend/Editor.h"
#include "Frontend/ParsedProgram.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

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
  /// Stated are the launch facts from outside the source. Kernel is the only
  /// one to check, or empty for all.
  explicit SourceFacts(const ParsedProgram &Parsed, LaunchFacts Stated = {},
                       llvm::StringRef Kernel = "");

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

  /// A later check may skip the body of a function that had no finding. This
  /// prevents that, for one whose findings depend on other functions, or that
  /// has a bearing on theirs. Null stands for none.
  void keep(const clang::FunctionDecl *Function) const {
    Kept.insert(Function);
  }
  bool isKept(const clang::FunctionDecl &Function) const {
    return Kept.contains(&Function);
  }
  /// For a judgement that any body might overturn: the program is then checked
  /// with none skipped.
  void keepAll() { KeepsAll = true; }
  bool keepsAll() const { return KeepsAll; }

  /// For a helper, the facts that hold for every kernel.
  const LaunchFacts &launchFactsOf(const clang::FunctionDecl &Function) const;
  /// Gathers each kernel's facts. Fails if they contradict each other, or if a
  /// comment states some for no kernel.
  llvm::Error readLaunchFacts();

  Editor &editor() const { return Edits; }
  const Calls &calls();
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
  /// The name of the built-in function that Node calls, or empty.
  llvm::StringRef builtinCalledBy(const clang::Stmt &Node) const;
  /// Where a token from a macro is written, if that is in the user's code; else
  /// where the macro is used. One fault in a macro is reported there once.
  clang::SourceLocation writtenAt(clang::SourceLocation Token) const;
  /// Adds a note at the definition if Token comes from a macro's body.
  void noteMacro(Finding &Found, clang::SourceLocation Token) const;
  /// As the user would write it, without address space or qualifiers.
  std::string nameOf(clang::QualType Type) const;
  bool isBefore(clang::SourceLocation First,
                clang::SourceLocation Second) const;

private:
  class Traversal;

  const ParsedProgram &Parsed;
  LaunchFacts Stated;
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::FunctionDecl *> Kernels;
  llvm::DenseSet<const clang::FunctionDecl *> Skipped;
  std::map<const clang::FunctionDecl *, LaunchFacts> KernelFacts;
  mutable const clang::FunctionDecl *Current = nullptr;
  mutable llvm::DenseSet<const clang::FunctionDecl *> Kept;
  bool KeepsAll = false;
  mutable Editor Edits;
  std::optional<Calls> CallSites;
  ValueRanges Ranges{*this};
  std::optional<std::vector<ExtensionUse>> Uses;
};

bool isKernel(const clang::FunctionDecl &Function);

/// Whether two expressions are written alike, implicit conversions aside.
bool areAlike(const clang::Expr &First, const clang::Expr &Second);

/// Visits Root and all below it, each node before its children.
void forEachStmt(const clang::Stmt &Root,
                 llvm::function_ref<void(const clang::Stmt &)> Visit);

} // namespace clcheck

#endif
