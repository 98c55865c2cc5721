#ifndef CLCHECK_ANALYSIS_SOURCE_DOUBLELITERALS_H
#define CLCHECK_ANALYSIS_SOURCE_DOUBLELITERALS_H

#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace clang {
class Decl;
class FloatingLiteral;
} // namespace clang

namespace clcheck {

class SourceFacts;

/// An expression that is computed in double only because of its literals.
struct DoubleExpression {
  llvm::SmallVector<const clang::FloatingLiteral *> Literals;
  /// With an 'f' on each literal it still compiles, in every build, and yields
  /// the same but for rounding.
  bool IsSameInFloat = true;
};

/// It does not look at whether the program has other uses for double.
std::vector<DoubleExpression> findDoubleExpressions(const SourceFacts &Source);

/// Whether it reaches a floating type through a typedef or a macro. With
/// "typedef float real", another build may need every digit of a literal.
bool isAliasOfFloat(const clang::Decl &Declared);

} // namespace clcheck

#endif
