#ifndef CLCHECK_FRONTEND_DIAGNOSTICS_H
#define CLCHECK_FRONTEND_DIAGNOSTICS_H

#include "Core/Extensions.h"
#include "Core/Finding.h"
#include "Core/Profile.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clcheck {

/// An optional part of the language, and how some code uses it.
struct Need {
  /// Null for none.
  const Facility *Of = nullptr;
  /// A phrase for what is used, such as "'double'".
  std::string What;
  /// Occurs in what compilers say about this use when it is not allowed.
  std::string Keyword;
};

struct CompilerDiagnostic {
  Finding Found;
  /// One of clang::diag.
  unsigned Id;
  clang::SourceLocation At;
  /// The token that it points at, after macro expansion.
  std::string Token;
  /// What would make the code right, if it is enabled and supported.
  Need Lacks;

  bool isMissingHeader() const;
  /// Of a name that nothing declares.
  bool isUndeclared() const;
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
  void advise(CompilerDiagnostic &Said, const clang::Diagnostic &Info);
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
