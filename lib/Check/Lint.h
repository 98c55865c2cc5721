#ifndef CLCHECK_CHECK_LINT_H
#define CLCHECK_CHECK_LINT_H

#include "Core/Profile.h"
#include "Core/Program.h"
#include "Core/Report.h"

namespace clcheck {

struct LintSettings {
  /// Proofs take time, and change no finding but those of "undecided".
  bool WantsVerdicts = false;
  /// A process that ends after one program saves the time that this takes.
  bool FreesMemory = false;
  /// Fingerprints of kernels in which an earlier check found nothing. If this
  /// is set they are passed over, and the result lists the clean ones anew.
  std::optional<std::set<uint64_t>> CleanKernels;
};

/// Checks one program in this process: parses it, runs the rules, and merges
/// their findings with Clang's.
LintResult lint(const Program &Source, const Profile &Device,
                const LintSettings &Settings);

/// Whether it is Clang's error for an #include that leads nowhere.
bool isMissingHeader(const Finding &Found);

} // namespace clcheck

#endif
