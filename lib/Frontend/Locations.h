#ifndef CLCHECK_FRONTEND_LOCATIONS_H
#define CLCHECK_FRONTEND_LOCATIONS_H

#include "Core/Finding.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace clcheck {

/// Where the headers carried in the binary appear.
inline constexpr llvm::StringLiteral BuiltinFolder = "/clcheck-builtin";

/// Translates Clang's source locations. Inside a macro's body, the place is
/// that of the macro's use.
class Locator {
public:
  Locator(const clang::SourceManager &Sources, const clang::LangOptions &Lang)
      : Sources(Sources), Lang(Lang) {}

  /// The part of Span that lies on the same line is underlined.
  Location locate(clang::SourceLocation At, clang::SourceRange Span = {}) const;

  /// The text as it is written, on one line and cut to a readable length.
  std::string textOf(clang::SourceRange Span) const;

  /// False for the carried headers, a host's system headers, and the command
  /// line's macros.
  bool isUserCode(clang::SourceLocation At) const;

private:
  clang::CharSourceRange inFile(clang::SourceRange Span) const;

  const clang::SourceManager &Sources;
  const clang::LangOptions &Lang;
};

} // namespace clcheck

#endif
