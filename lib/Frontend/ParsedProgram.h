#ifndef CLCHECK_FRONTEND_PARSEDPROGRAM_H
#define CLCHECK_FRONTEND_PARSEDPROGRAM_H

#include "Frontend/Diagnostics.h"
#include "Frontend/Invocation.h"
#include "Frontend/Locations.h"
#include "Frontend/RecordingFiles.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class ASTContext;
class CodeCompleteConsumer;
class Decl;
class FrontendAction;
} // namespace clang

namespace clcheck {

/// A #pragma OPENCL EXTENSION that the preprocessor did not skip.
struct ExtensionPragma {
  clang::SourceLocation At;
  std::string Name;
  bool Enables;
};

/// What the preprocessor met, and the AST does not keep.
struct Directives {
  std::vector<ExtensionPragma> Pragmas;
  llvm::SetVector<clang::SourceLocation> VariadicMacros;
  /// What #if has left out.
  std::vector<clang::SourceRange> Skipped;
};

/// A program's AST and what Clang said about it. The program and the profile
/// must outlive it.
class ParsedProgram {
public:
  /// Compile errors are diagnostics; this fails only if Clang cannot run.
  /// Triple is the machine to generate code for, or empty for lint.
  static llvm::Expected<std::unique_ptr<ParsedProgram>>
  parse(const Program &Source, const Profile &Device,
        llvm::StringRef Triple = "");

  /// Parses up to a place, and tells Consumer what may be written there. File
  /// is one of the program's, and Column counts bytes.
  static void complete(const Program &Source, const Profile &Device,
                       Declarations Builtins, const Location &At,
                       std::unique_ptr<clang::CodeCompleteConsumer> Consumer);
  ~ParsedProgram();

  const Program &source() const { return Source; }
  const Profile &profile() const { return Device; }
  clang::CompilerInstance &compiler() const { return *Compiler; }
  clang::ASTContext &context() const;
  Locator locator() const;

  llvm::ArrayRef<CompilerDiagnostic> diagnostics() const {
    return Collector.diagnostics();
  }
  /// Warnings that -Werror made errors do not count: their AST is whole.
  bool hasErrors() const;
  /// In source order.
  llvm::ArrayRef<ExtensionPragma> pragmas() const { return Seen.Pragmas; }
  /// The names in the definitions of those that are expanded, once each.
  llvm::ArrayRef<clang::SourceLocation> variadicMacros() const {
    return Seen.VariadicMacros.getArrayRef();
  }
  const std::vector<Suppression> &suppressions() const { return Nolints; }
  llvm::ArrayRef<clang::SourceRange> skippedCode() const {
    return Seen.Skipped;
  }
  std::vector<Dependency> dependencies() const { return Files->dependencies(); }
  /// Whether one of the user's files has this text, be it in a comment or under
  /// an #if that is false.
  bool mentions(llvm::StringRef Text) const;
  /// What code generation must be shown, template instances included.
  llvm::ArrayRef<clang::Decl *> topLevelDecls() const { return TopLevel; }

private:
  ParsedProgram(const Program &Source, const Profile &Device);
  llvm::Error run(Declarations Builtins,
                  llvm::function_ref<void()> BeforeParsing = nullptr);
  bool lacksDeclarations() const;

  const Program &Source;
  const Profile &Device;
  llvm::StringRef Triple;
  llvm::IntrusiveRefCntPtr<RecordingFiles> Files =
      llvm::makeIntrusiveRefCnt<RecordingFiles>(Source);
  std::unique_ptr<clang::CompilerInstance> Compiler;
  DiagnosticCollector Collector;
  std::unique_ptr<clang::FrontendAction> Action;
  Directives Seen;
  std::vector<Suppression> Nolints;
  std::vector<clang::Decl *> TopLevel;
};

} // namespace clcheck

#endif
