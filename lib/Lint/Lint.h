#ifndef CLCHECK_LINT_LINT_H
#define CLCHECK_LINT_LINT_H

#include "Core/Task.h"
#include "Lint/LintResult.h"
#include <functional>

namespace clcheck {

struct LintSettings {
  /// Proofs take time, and change no finding but those of "undecided".
  bool WantsVerdicts = false;
  /// Only together with verdicts.
  bool WantsContracts = false;
  bool WantsReasons = false;
  bool WantsReproducers = false;
  /// Whether to try the fixes that are offered only once the mended program has
  /// been checked.
  bool WantsTrialFixes = false;
  /// How many processes may share the kernels of one program.
  unsigned Jobs = 1;
  /// Fingerprints of the code in which earlier checks found nothing. They save
  /// time, and change no finding.
  std::set<uint64_t> Clean;
  /// Whether that goes for kernels too. Their reports then lack all but names.
  bool SkipsCleanKernels = false;
};

struct Linted {
  /// Its verdicts are faults, or undecided.
  LintResult Result;
  /// Gives one of its kernels its contract, and the verdicts that take a proof.
  /// That comes apart, so that a proof which never ends costs no finding. It
  /// owns the AST and the IR, and is set if Result has kernels.
  std::function<KernelReport(size_t Kernel, KernelReport)> Prove;
};

/// Checks one program in this process: parses it, runs the rules, and merges
/// their findings with Clang's. Asked must outlive the result.
Linted lint(const Task &Asked, const Profile &Device,
            const LintSettings &Settings);

} // namespace clcheck

#endif
