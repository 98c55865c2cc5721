#ifndef CLCHECK_CORE_GAP_H
#define CLCHECK_CORE_GAP_H

#include "Core/Finding.h"

namespace clcheck {

/// Something that the user would think was checked, and was not.
struct Gap {
  enum class Kind : uint8_t {
    /// A file that was skipped or could not be read.
    File,
    /// A file in which the compiler meets no kernel.
    NoKernel,
    /// Kernel source that a host or an application holds.
    Source,
    /// A kernel under an #if that is false.
    LeftOut,
    /// A kernel that is compiled in, and is analysed in part or not at all.
    Partial,
    Unanalysed,
    /// A build that did not happen, or not as it was asked for.
    Build,
  };

  Kind Is = Kind::File;
  Location At;
  /// Completes the sentence that its kind begins; see message.
  std::string Reason;
  /// Empty unless it concerns one kernel.
  std::string Kernel;
  /// It is among the run's troubles too, and is shown there.
  bool IsTrouble = false;

  std::string message() const;
  auto fields() { return std::tie(Is, At, Reason, Kernel, IsTrouble); }
};

/// Sorts by place, and keeps one of those that several programs have in common.
void sortAndUnique(std::vector<Gap> &Gaps);

} // namespace clcheck

#endif
