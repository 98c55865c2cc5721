#ifndef CLCHECK_ANALYSIS_SOURCE_SIZEARGUMENTS_H
#define CLCHECK_ANALYSIS_SOURCE_SIZEARGUMENTS_H

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace clcheck {

/// Whether a value is plain arithmetic on arguments and their fields, and goes
/// into a variable that indexes memory or bounds an index. Hosts pass sizes and
/// strides as 64 bits because that is what they hold them in.
bool isSizeForIndex(const clang::Expr &Value, const clang::FunctionDecl &Owner);

} // namespace clcheck

#endif
