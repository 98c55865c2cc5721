#ifndef CLCHECK_FRONTEND_STRINGS_EVALUATE_H
#define CLCHECK_FRONTEND_STRINGS_EVALUATE_H

#include "Frontend/Strings/HostTokens.h"
#include "Frontend/Strings/StringPool.h"

namespace clcheck {

/// Reads host code once from top to bottom, and works out the strings that it
/// makes: sums, filled templates, and what variables pass on. Whatever it does
/// not understand is an unknown value, which is a hole in any string made from
/// it.
void evaluate(llvm::ArrayRef<HostToken> Tokens, StringSyntax Syntax,
              StringPool &Into);

} // namespace clcheck

#endif
