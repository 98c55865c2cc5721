#ifndef CLCHECK_ANALYSIS_SOURCE_VALUERANGES_H
#define CLCHECK_ANALYSIS_SOURCE_VALUERANGES_H

#include "Analysis/Source/RangeFlow.h"
#include "Core/LaunchFacts.h"
#include <map>

namespace clcheck {

class SourceFacts;

/// Value ranges on the AST, across calls. Unlike the ranges on the IR they
/// survive compile errors and know each expression's source type. They serve to
/// keep rules quiet, and are no basis for a proof: aliasing is ignored.
class ValueRanges {
public:
  explicit ValueRanges(SourceFacts &Source) : Source(Source) {}

  /// Over all the calls of Owner that the program makes. Empty if Computed is
  /// never evaluated.
  Interval of(const clang::Expr &Computed, const clang::FunctionDecl &Owner);

private:
  const FunctionRanges &rangesIn(const clang::FunctionDecl &Function);
  std::vector<Interval> parametersOf(const clang::FunctionDecl &Function);
  FunctionRanges flow(const clang::FunctionDecl &Function,
                      llvm::ArrayRef<Interval> Parameters,
                      const LaunchFacts &Facts);
  Interval resultOf(const clang::CallExpr &Call,
                    llvm::ArrayRef<Interval> Arguments,
                    const LaunchFacts &Facts);

  SourceFacts &Source;
  std::map<const clang::FunctionDecl *, FunctionRanges> Functions;
  /// What each helper returned for the argument ranges that it has seen. Their
  /// number is limited, so each function starts afresh: unrelated code must not
  /// change its ranges.
  std::map<const clang::FunctionDecl *,
           std::vector<std::pair<std::vector<Interval>, Interval>>>
      Results;
  llvm::SmallVector<const clang::FunctionDecl *> CallStack;
};

} // namespace clcheck

#endif
