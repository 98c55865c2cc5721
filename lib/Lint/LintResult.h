#ifndef CLCHECK_LINT_LINTRESULT_H
#define CLCHECK_LINT_LINTRESULT_H

#include "Core/Dependency.h"
#include "Core/Gap.h"
#include "Core/KernelReport.h"
#include "Core/Suppression.h"
#include "Core/TextMap.h"

namespace clcheck {

/// What lint has to say about one program.
struct LintResult {
  std::vector<Finding> Findings;
  std::vector<Gap> Gaps;
  std::vector<KernelReport> Kernels;
  /// Why each suspect is not reported, if that is wanted.
  std::vector<Note> Reasons;
  /// The functions that --kernel leaves out.
  std::vector<LineRange> Skipped;
  /// The code that #if leaves out, by the lines of the files on disk.
  std::vector<LineRange> Inactive;
  /// The parameters of all kernels, skipped or not.
  std::vector<std::string> Parameters;
  /// Why the program could not be checked; empty if it was.
  std::string Trouble;
  /// Clang could not read it. For host code, that is the trouble.
  bool HasCompileErrors = false;
  /// It was read as a later language than the default.
  bool NeedsLaterLanguage = false;
  /// Clang's error for an #include that leads nowhere; empty if there is none.
  std::string MissingHeader;
  /// The names that it uses and that nothing defines.
  std::vector<std::string> MissingNames;
  std::vector<Suppression> Suppressions;
  /// Every header that was read, and every place where one was sought in vain.
  std::vector<Dependency> Dependencies;
  /// For LintSettings::Clean.
  std::vector<uint64_t> Clean;
  std::vector<EmbeddedProgram> Embedded;

  /// Errors are never skipped: they break the build of every kernel.
  bool isSkipped(const Finding &Found) const {
    return Found.Level == Severity::Warning &&
           llvm::any_of(Skipped, [&](const LineRange &Lines) {
             return Lines.contains(Found.At);
           });
  }

  auto fields() {
    return std::tie(Findings, Gaps, Kernels, Reasons, Skipped, Inactive,
                    Parameters, Trouble, HasCompileErrors, NeedsLaterLanguage,
                    MissingHeader, MissingNames, Suppressions, Dependencies,
                    Clean, Embedded);
  }
};

} // namespace clcheck

#endif
