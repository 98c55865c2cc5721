#ifndef CLCHECK_ANALYSIS_SOURCE_BUILTINRANGES_H
#define CLCHECK_ANALYSIS_SOURCE_BUILTINRANGES_H

#include "Analysis/Source/Interval.h"
#include "Core/LaunchFacts.h"
#include "clang/AST/Type.h"

namespace clcheck {

/// Every value of the type, or of its lanes or elements.
Interval rangeOfType(clang::QualType Type, const clang::ASTContext &Context);

bool isSizeType(clang::QualType Type);

/// What a value becomes when it is converted to Type.
Interval convertTo(Interval Value, clang::QualType Type,
                   const clang::ASTContext &Context);

/// The result of a built-in function, given the range of its type.
Interval rangeOfBuiltin(llvm::StringRef Name,
                        llvm::ArrayRef<Interval> Arguments,
                        const Interval &Whole, const LaunchFacts &Facts);

} // namespace clcheck

#endif
