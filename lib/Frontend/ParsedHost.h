#ifndef CLCHECK_FRONTEND_PARSEDHOST_H
#define CLCHECK_FRONTEND_PARSEDHOST_H

#include "Core/Suppression.h"
#include "Frontend/Locations.h"
#include "Frontend/TrackedFiles.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class FrontendAction;
class Preprocessor;
} // namespace clang

namespace clcheck {

/// The AST of a file of C or C++, without the bodies of library functions.
class ParsedHost {
public:
  /// Command is the compiler's. Fails with Clang's first error; warnings are
  /// the compiler's business. Source must outlive the result.
  static llvm::Expected<std::unique_ptr<ParsedHost>>
  parse(const Program &Source, llvm::ArrayRef<std::string> Command);
  ~ParsedHost();

  clang::ASTContext &context() const;
  clang::Preprocessor &preprocessor() const;
  Locator locator() const;
  const std::vector<Suppression> &suppressions() const { return Nolints; }
  std::vector<Dependency> dependencies() const { return Files->dependencies(); }

private:
  explicit ParsedHost(const Program &Source);

  llvm::IntrusiveRefCntPtr<TrackedFiles> Files;
  std::string FirstError;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
  std::vector<Suppression> Nolints;
};

} // namespace clcheck

#endif
