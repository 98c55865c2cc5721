#ifndef CLCHECK_FRONTEND_STRINGS_CONSTANTS_H
#define CLCHECK_FRONTEND_STRINGS_CONSTANTS_H

#include "Frontend/Strings/HostTokens.h"
#include "llvm/ADT/StringSet.h"

namespace clcheck {

/// The names that mean one number throughout a file. No other number fills a
/// template, since a wrong size would make a false finding.
llvm::StringSet<> constantNames(llvm::ArrayRef<HostToken> Tokens,
                                StringSyntax Syntax);

} // namespace clcheck

#endif
