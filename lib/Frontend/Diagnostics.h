#ifndef CLCHECK_FRONTEND_DIAGNOSTICS_H
#define CLCHECK_FRONTEND_DIAGNOSTICS_H

#include "Core/Finding.h"
#include "Core/Profile.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clcheck {

struct CompilerDiagnostic {
  Finding Found;
  /// One of clang::diag.
  unsigned Id;
  clang::SourceLocation At;
  /// The token that it points at, after macro expansion.
  std::string Token;
};

/// Turns Clang's diagnostics into findings, except those known to be wrong.
class DiagnosticCollector final : public clang::DiagnosticConsumer {
public:
  DiagnosticCollector(const clang::CompilerInstance &Compiler, std::string File,
                      const Profile &Device)
      : Compiler(Compiler), File(std::move(File)), Device(Device) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  llvm::ArrayRef<CompilerDiagnostic> diagnostics() const { return Collected; }

private:
  bool isWrong(const clang::Diagnostic &Info) const;
  void advise(CompilerDiagnostic &Said, const clang::SourceManager &Sources);
  Location placeOf(const clang::Diagnostic &Info) const;

  const clang::CompilerInstance &Compiler;
  std::string File;
  const Profile &Device;
  std::vector<CompilerDiagnostic> Collected;
  std::set<std::pair<unsigned, std::string>> Advised;
  bool HasHinted = false;
  bool DroppedLast = true;
};

} // namespace clcheck

#endif
