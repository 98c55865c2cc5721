#ifndef CLCHECK_FRONTEND_SCAN_RAWTOKENS_H
#define CLCHECK_FRONTEND_SCAN_RAWTOKENS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace clcheck {

/// A token of C or C++ as it is written, before any preprocessing.
struct RawToken {
  enum class Kind : uint8_t { Name, Number, String, Other };

  /// It points into the text that was read.
  llvm::StringRef Text;
  Kind Is = Kind::Other;
  /// The first is the directive's '#'.
  bool StartsDirective = false, IsInDirective = false;

  bool isName() const { return Is == Kind::Name; }
  bool operator==(llvm::StringRef Spelling) const { return Text == Spelling; }
};

/// Without comments. A NUL must follow Text.
std::vector<RawToken> rawTokens(llvm::StringRef Text);

} // namespace clcheck

#endif
