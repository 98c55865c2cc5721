#ifndef CLCHECK_ANALYSIS_SOURCE_EXTENSIONUSES_H
#define CLCHECK_ANALYSIS_SOURCE_EXTENSIONUSES_H

#include "Core/Extensions.h"
#include "clang/Basic/SourceLocation.h"
#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clcheck {

class SourceFacts;
struct ExtensionPragma;

/// A place where the program needs an optional part of the language.
struct ExtensionUse {
  const Facility *Needs;
  clang::SourceLocation At;
  /// A phrase for what is used, such as "'double'".
  std::string What;
  /// Occurs in what compilers say about this use when it is not allowed.
  std::string Keyword;
  /// Null at program scope.
  const clang::FunctionDecl *Within;
};

/// In source order. A use that Clang rejected counts like one that it accepted.
std::vector<ExtensionUse> findExtensionUses(const SourceFacts &Source);

/// The last pragma before Use that enables or disables its extension, or null.
const ExtensionPragma *governingPragma(const ExtensionUse &Use,
                                       const SourceFacts &Source);

} // namespace clcheck

#endif
