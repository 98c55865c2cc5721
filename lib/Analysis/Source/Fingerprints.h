#ifndef CLCHECK_ANALYSIS_SOURCE_FINGERPRINTS_H
#define CLCHECK_ANALYSIS_SOURCE_FINGERPRINTS_H

#include "llvm/ADT/DenseMap.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clcheck {

class RuleSelection;
class SourceFacts;

/// Hashes of all that the analysis of a kernel depends on, but for where things
/// stand in the file.
class Fingerprints {
public:
  Fingerprints(SourceFacts &Source, const RuleSelection &Rules);

  uint64_t of(const clang::FunctionDecl &Kernel);

private:
  SourceFacts &Source;
  /// Of the settings, and of every declaration that is not a function's body.
  uint64_t Shared = 0;
  llvm::DenseMap<const clang::FunctionDecl *, uint64_t> Functions;
};

} // namespace clcheck

#endif
