#ifndef CLCHECK_ANALYSIS_HOST_HOSTFACTS_H
#define CLCHECK_ANALYSIS_HOST_HOSTFACTS_H

#include "Analysis/Host/HostFunction.h"
#include "Analysis/Host/KernelCatalog.h"
#include "Frontend/ParsedHost.h"

namespace clcheck {

struct HostTrace;
struct Site;

/// What rules can learn about a file of C or C++, and the headers of its own
/// project.
class HostFacts {
public:
  explicit HostFacts(const ParsedHost &Parsed);
  ~HostFacts();

  const ParsedHost &parsed() const { return Parsed; }
  clang::ASTContext &context() const { return Parsed.context(); }
  const std::deque<HostFunction> &functions() const { return Functions; }
  /// In source order.
  llvm::ArrayRef<const ApiCall *> calls() const { return Calls; }
  llvm::ArrayRef<const clang::StringLiteral *> literals() const {
    return Literals;
  }
  /// The calls of one of the file's functions, and the functions that they are
  /// in.
  std::vector<std::pair<const clang::CallExpr *, const HostFunction *>>
  callersOf(const clang::FunctionDecl &Callee) const;
  /// Null if its body is not here.
  const HostFunction *definitionOf(const clang::FunctionDecl *Callee) const;
  /// Whether opencl.hpp reports failures by throwing.
  bool usesExceptions() const;

  llvm::ArrayRef<const Mention *>
  mentionsOf(const clang::ValueDecl &Variable) const;
  bool ever(const clang::ValueDecl &Variable, Mention::Kind Does) const;
  /// A local variable of which every change is seen.
  bool isTracked(const clang::ValueDecl *Variable) const;
  /// The one definition whose value a variable has where Name stands; null if
  /// there may be several. One with a null pointer gives way to another.
  const Mention *definitionAt(const clang::Expr *Name,
                              const HostFunction *In) const;
  /// Follows variables back to the expression that gave the value. In becomes
  /// the function of that, or null at file scope.
  const clang::Expr *originOf(const clang::Expr *Value,
                              const HostFunction *&In) const;
  /// The call that a handle comes from, or null.
  const ApiCall *creatorOf(const clang::Expr *Handle,
                           const HostFunction *In) const;
  /// It follows variables, and counters that go up step by step.
  std::optional<int64_t> constantOf(const clang::Expr *Value,
                                    const HostFunction *In,
                                    unsigned Depth = 0) const;
  bool isNull(const clang::Expr *Pointer) const;

  /// The variables at file scope that the file defines.
  llvm::ArrayRef<const clang::VarDecl *> globals() const { return Globals; }

  /// It must be set before the trace is asked for, and outlive that.
  KernelCatalog *Kernels = nullptr;
  /// Made on first use.
  const HostTrace &trace() const;
  /// The functions whose end the trace lacks, if it has been made.
  llvm::ArrayRef<const clang::FunctionDecl *> unfinished() const;
  /// Adds a note for each call that leads to a site in a helper.
  Finding &noteCallers(Finding &Found, const Site &At) const;

  Location locate(const clang::Stmt &Node) const {
    return Parsed.locator().locate(Node.getBeginLoc(), Node.getSourceRange());
  }
  Location locate(const clang::Decl &Declared) const {
    return Parsed.locator().locate(Declared.getLocation());
  }
  bool isUserCode(const clang::Decl &Declared) const {
    return Parsed.locator().isUserCode(Declared.getLocation()) &&
           !isInBindings(Declared);
  }

private:
  class Collector;

  const ParsedHost &Parsed;
  std::deque<HostFunction> Functions;
  llvm::DenseMap<const clang::FunctionDecl *, const HostFunction *> Definitions;
  std::vector<const ApiCall *> Calls;
  std::vector<const clang::StringLiteral *> Literals;
  std::vector<const clang::VarDecl *> Globals;
  mutable std::unique_ptr<HostTrace> Trace;
  /// The initialisers of globals and fields.
  std::deque<Mention> Initial;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const Mention *>>
      ByVariable;
};

} // namespace clcheck

#endif
