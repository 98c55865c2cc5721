#ifndef CLCHECK_FRONTEND_SCAN_OUTLINE_H
#define CLCHECK_FRONTEND_SCAN_OUTLINE_H

#include "Frontend/Scan/RawTokens.h"
#include <optional>
#include <string>

namespace clcheck {

/// What a file defines and includes, and under which conditions, as far as that
/// shows without preprocessing it.
struct Outline {
  /// One branch of an #if.
  struct Branch {
    /// As for #if, token by token. It is "1" for #else.
    std::vector<std::string> Condition;
    /// The branch around it, and the one before it in the same #if.
    std::optional<size_t> Parent, Earlier;
    size_t Begin = 0, End = SIZE_MAX;
  };
  struct Definition {
    std::string Name;
    size_t Offset = 0;
    bool IsMacro = false;
    /// The other name that a macro stands for, if that is all it does.
    std::string Alias;
  };

  /// A NUL must follow Text.
  explicit Outline(llvm::StringRef Text);

  /// The innermost.
  std::optional<size_t> branchAt(size_t Offset) const;

  std::vector<Branch> Branches;
  /// Of macros, and of functions, types and constants at file scope.
  std::vector<Definition> Definitions;
  std::vector<std::string> Includes;
  /// Whether it has the keyword anywhere.
  bool MentionsKernel = false;
};

} // namespace clcheck

#endif
