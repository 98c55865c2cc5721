#ifndef CLCHECK_ANALYSIS_HOST_HOSTFUNCTION_H
#define CLCHECK_ANALYSIS_HOST_HOSTFUNCTION_H

#include "Analysis/Host/ApiCall.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/CFG.h"
#include <deque>

namespace clcheck {

/// One thing that happens to a variable or field.
struct Mention {
  enum class Kind : uint8_t {
    /// With no value.
    Declared,
    Assigned,
    /// The API stores into it.
    Filled,
    /// The API reads it.
    Passed,
    Released,
    /// It is compared, or is a condition.
    Tested,
    /// Its value goes elsewhere.
    Read,
    /// A container gets Value as its last element.
    Appended,
    /// Other code may now change it at any time.
    Exposed,
  };

  Kind Does;
  const clang::ValueDecl *Of;
  /// The step of the flow at which it happens.
  const clang::Stmt *At;
  /// Where it is named; null in its declaration.
  const clang::Expr *Name = nullptr;
  /// What is assigned or appended; null for += and the like.
  const clang::Expr *Value = nullptr;
  const ApiCall *Call = nullptr;
  const HostFunction *In = nullptr;

  bool defines() const { return Does <= Kind::Filled; }
};

enum class Direction : uint8_t { Forward, Backward };

/// The calls, variables and control flow of one function of the host.
class HostFunction {
public:
  explicit HostFunction(const clang::FunctionDecl &Declared);

  const clang::FunctionDecl &decl() const { return Declared; }
  const std::deque<ApiCall> &calls() const { return Calls; }
  const std::deque<Mention> &mentions() const { return Mentions; }
  /// Null if Node is no call of the API.
  const ApiCall *callAt(const clang::Stmt *Node) const {
    return ByNode.lookup(Node);
  }

  const clang::Stmt *parentOf(const clang::Stmt &Node) const {
    return Parents.getParent(&Node);
  }
  /// What takes the value of Node, looking past casts, parentheses and copies.
  /// Node becomes that one's child.
  const clang::Stmt *userOf(const clang::Stmt *&Node) const;

  /// Null if Clang cannot make one.
  const clang::CFG *flow() const { return Flow.get(); }
  const clang::CFGBlock *blockOf(const clang::Stmt &Step) const {
    return Places.lookup(&Step).first;
  }
  /// Visits each step that can follow or precede From, without going past those
  /// for which Visit returns false. True if it gets to the function's end or
  /// start.
  bool walk(const clang::Stmt &From, Direction Way,
            llvm::function_ref<bool(const clang::Stmt &)> Visit) const;
  bool reaches(const clang::Stmt &From, const clang::Stmt &To) const;
  /// What can happen to a variable next or last, up to and including each
  /// definition.
  std::vector<const Mention *> around(const clang::ValueDecl &Variable,
                                      const clang::Stmt &From,
                                      Direction Way) const;
  llvm::ArrayRef<const Mention *> mentionsAt(const clang::Stmt &Step) const;

private:
  void addDeclaration(const clang::DeclStmt &Declaration);
  void buildFlow();
  void add(Mention Next);

  const clang::FunctionDecl &Declared;
  clang::ParentMap Parents;
  std::deque<ApiCall> Calls;
  llvm::DenseMap<const clang::Stmt *, const ApiCall *> ByNode;
  std::deque<Mention> Mentions;
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<const Mention *, 1>>
      ByStep;
  std::unique_ptr<clang::CFG> Flow;
  /// The flow gives each variable of "int a, b;" a statement of its own.
  llvm::DenseMap<const clang::Decl *, const clang::Stmt *> Declarations;
  llvm::DenseMap<const clang::Stmt *,
                 std::pair<const clang::CFGBlock *, unsigned>>
      Places;
};

/// The variable or field that an expression names, casts and copies aside.
const clang::ValueDecl *variableIn(const clang::Expr *Node);

/// Without casts, parentheses, temporaries and copies.
const clang::Expr *bare(const clang::Expr *Node);

/// The operand of '&'; null for any other expression.
const clang::Expr *addressed(const clang::Expr *Pointer);

} // namespace clcheck

#endif
