#ifndef CLCHECK_ANALYSIS_SOURCE_CALLS_H
#define CLCHECK_ANALYSIS_SOURCE_CALLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace clcheck {

/// The direct calls among the user's function definitions.
class Calls {
public:
  struct Site {
    const clang::FunctionDecl *Caller;
    const clang::CallExpr *Call;
  };

  explicit Calls(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

  llvm::ArrayRef<Site> to(const clang::FunctionDecl &Callee) const;

  /// Each way in which functions call themselves, as the calls in their order.
  /// No function is in two of them.
  std::vector<std::vector<const clang::CallExpr *>> cycles() const;

private:
  llvm::ArrayRef<const clang::FunctionDecl *> Functions;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Site>> ByCallee;
};

} // namespace clcheck

#endif
