#ifndef CLCHECK_ANALYSIS_SOURCE_LEFTOUTKERNELS_H
#define CLCHECK_ANALYSIS_SOURCE_LEFTOUTKERNELS_H

#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clcheck {

class SourceFacts;

/// A kernel's definition under an #if that is false.
struct LeftOutKernel {
  std::string Name;
  clang::SourceLocation At;
  /// Such as "needs FAST to be defined".
  std::string Condition;
};

/// In source order. One under "#if 0" does not count, nor does another form of
/// a kernel that is compiled in.
std::vector<LeftOutKernel> findLeftOutKernels(const SourceFacts &Source);

} // namespace clcheck

#endif
