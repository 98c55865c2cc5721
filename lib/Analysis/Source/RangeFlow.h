#ifndef CLCHECK_ANALYSIS_SOURCE_RANGEFLOW_H
#define CLCHECK_ANALYSIS_SOURCE_RANGEFLOW_H

#include "Analysis/Source/Interval.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class CallExpr;
class Expr;
class FunctionDecl;
} // namespace clang

namespace clcheck {

/// The range of each expression in one function. One that is missing is never
/// evaluated.
struct FunctionRanges {
  llvm::DenseMap<const clang::Expr *, Interval> Values;
  Interval Returned;

  Interval of(const clang::Expr &Computed) const;
};

using CallRanges = llvm::function_ref<Interval(const clang::CallExpr &,
                                               llvm::ArrayRef<Interval>)>;

/// Runs intervals to a fixed point over the function's control-flow graph.
/// Empty if Clang can build no graph for it.
FunctionRanges flowRanges(const clang::FunctionDecl &Function,
                          llvm::ArrayRef<Interval> Parameters,
                          CallRanges RangeOfCall);

} // namespace clcheck

#endif
