#ifndef CLCHECK_CHECK_LINT_H
#define CLCHECK_CHECK_LINT_H

#include "Core/Profile.h"
#include "Core/Program.h"
#include "Core/Report.h"

namespace clcheck {

struct LintSettings {
  /// Proofs take time, and change no finding but those of "undecided".
  bool WantsVerdicts = false;
};

/// Checks one program in this process: parses it, runs the rules, and merges
/// their findings with Clang's.
LintResult lint(const Program &Source, const Profile &Device,
                const LintSettings &Settings);

} // namespace clcheck

#endif
