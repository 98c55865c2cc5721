#ifndef CLCHECK_FRONTEND_PARSEDPROGRAM_H
#define CLCHECK_FRONTEND_PARSEDPROGRAM_H

#include "Frontend/Comments.h"
#include "Frontend/Definitions.h"
#include "Frontend/Diagnostics.h"
#include "Frontend/Invocation.h"
#include "Frontend/Locations.h"
#include "Frontend/TrackedFiles.h"
#include "llvm/ADT/BitVector.h"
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
  /// How often each file was entered.
  llvm::DenseMap<const clang::FileEntry *, unsigned> Entries;
};

/// An error that went away when Clang was allowed what the profile lacks.
struct Rejection {
  Finding Error;
  Need Lacks;
};

/// A program's AST and what Clang said about it.
class ParsedProgram {
public:
  /// Compile errors are diagnostics; this fails only if Clang cannot run.
  /// Triple is the machine to generate code for, or empty for lint.
  ///
  /// Drivers take more than they list, and some take a later language than 1.2
  /// unasked. So a program that has errors is read again with the facilities
  /// that it lacks, and, if nothing fixes its language, as a later one. Such a
  /// reading counts only if it has no error at all.
  ///
  /// Skips has no say in a reading that has errors.
  static llvm::Expected<std::unique_ptr<ParsedProgram>>
  parse(const Program &Source, const Profile &Device,
        llvm::StringRef Triple = "", const BodyFilter &Skips = nullptr);

  /// The same reading, with the bodies of these definitions skipped. Null if
  /// that has errors, or might lack a warning or have one too many.
  std::unique_ptr<ParsedProgram>
  readAgain(const llvm::BitVector &Skipped) const;

  /// The first of those readings alone.
  static llvm::Expected<std::unique_ptr<ParsedProgram>>
  parseAsGiven(const Program &Source, const Profile &Device) {
    return read({Source, Device.adjustedBy(Source.Options.Extensions)});
  }

  /// Parses up to a place, and tells Consumer what may be written there. File
  /// is one of the program's, and Column counts bytes.
  static void complete(const Program &Source, const Profile &Device,
                       Declarations Builtins, const Location &At,
                       std::unique_ptr<clang::CodeCompleteConsumer> Consumer);
  ~ParsedProgram();

  /// Its language is the one that it was read as.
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
  /// For each facility that the program was granted, at least one.
  llvm::ArrayRef<Rejection> rejections() const { return Rejections; }
  /// Empty unless it was read as a later language than the default. Then these
  /// are its errors in the default one, the most telling first.
  llvm::ArrayRef<Finding> errorsInDefaultLanguage() const {
    return DefaultLanguageErrors;
  }
  /// In source order.
  llvm::ArrayRef<ExtensionPragma> pragmas() const { return Seen.Pragmas; }
  /// The names in the definitions of those that are expanded, once each.
  llvm::ArrayRef<clang::SourceLocation> variadicMacros() const {
    return Seen.VariadicMacros.getArrayRef();
  }
  const std::vector<Suppression> &suppressions() const { return Nolints; }
  llvm::ArrayRef<SourceComment> launchComments() const { return Launches; }
  llvm::ArrayRef<clang::SourceRange> skippedCode() const {
    return Seen.Skipped;
  }
  /// The same by the lines of the files on disk. A file that is included more
  /// than once has none, since each time may skip another part.
  std::vector<LineRange> inactiveLines() const;
  std::vector<Dependency> dependencies() const { return Files->dependencies(); }
  /// The text of each that was read, by normal path.
  std::map<std::string, llvm::StringRef> userFiles() const;
  /// Whether one of the user's files has this text, be it in a comment or under
  /// an #if that is false.
  bool mentions(llvm::StringRef Text) const;
  /// What code generation must be shown, template instances included.
  llvm::ArrayRef<clang::Decl *> topLevelDecls() const { return TopLevel; }
  /// It has no definitions for C++, whose ways to call are not seen in tokens.
  const DefinitionRecorder &recorder() const { return *Recorder; }
  bool hasSkippedBodies() const;

private:
  /// One way to read a program.
  struct Reading {
    Program Source;
    Profile Device;
    llvm::StringRef Triple;
    std::vector<const Facility *> Granted;
    /// It is of no use if it has an error, so it ends at the first.
    bool IsTentative = false;
    BodyFilter Skips;
  };
  using Result = llvm::Expected<std::unique_ptr<ParsedProgram>>;

  explicit ParsedProgram(const Reading &Way);
  static Result read(const Reading &Way);
  static Result readOnce(const Reading &Way);
  /// Grants what the errors ask for, and returns the last reading. Null if
  /// there is nothing to grant.
  static std::unique_ptr<ParsedProgram>
  readWithGrants(Reading Way, const ParsedProgram &Failed);
  llvm::Error run(Declarations Builtins, const BodyFilter &Skips,
                  llvm::function_ref<void()> BeforeParsing = nullptr);
  bool lacksDeclarations() const;
  std::vector<Finding> errors() const;
  /// Of facilities that are not granted yet.
  std::vector<Rejection> grantableErrors() const;

  Program Source;
  Profile Device;
  /// Device, and what is granted.
  Profile Assumed;
  llvm::StringRef Triple;
  std::vector<const Facility *> Granted;
  bool IsTentative;
  llvm::IntrusiveRefCntPtr<TrackedFiles> Files =
      llvm::makeIntrusiveRefCnt<TrackedFiles>(Source, decodeSource);
  std::unique_ptr<clang::CompilerInstance> Compiler;
  DiagnosticCollector Collector;
  std::unique_ptr<DefinitionRecorder> Recorder;
  std::unique_ptr<clang::FrontendAction> Action;
  Directives Seen;
  std::vector<Suppression> Nolints;
  std::vector<SourceComment> Launches;
  std::vector<clang::Decl *> TopLevel;
  std::vector<Rejection> Rejections;
  std::vector<Finding> DefaultLanguageErrors;
};

} // namespace clcheck

#endif
