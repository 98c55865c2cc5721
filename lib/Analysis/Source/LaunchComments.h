#ifndef CLCHECK_ANALYSIS_SOURCE_LAUNCHCOMMENTS_H
#define CLCHECK_ANALYSIS_SOURCE_LAUNCHCOMMENTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clcheck {

class SourceFacts;

/// For each kernel's definition, the lines of its comments after "clcheck:".
using LaunchComments =
    std::map<const clang::FunctionDecl *, std::vector<llvm::StringRef>>;

/// A comment belongs to the kernel that it stands in, else to the next that is
/// declared, else to one that ends on its line. Fails if one states facts and
/// belongs to none.
llvm::Expected<LaunchComments> assignLaunchComments(const SourceFacts &Source);

} // namespace clcheck

#endif
