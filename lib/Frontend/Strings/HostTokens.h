#ifndef CLCHECK_FRONTEND_STRINGS_HOSTTOKENS_H
#define CLCHECK_FRONTEND_STRINGS_HOSTTOKENS_H

#include "Core/Dependency.h"
#include "Core/FileNames.h"
#include "Core/Program.h"
#include "Core/Suppression.h"
#include "Core/TextMap.h"

namespace clcheck {

/// A token of host code, in a form that is the same for every language.
struct HostToken {
  enum class Kind : uint8_t {
    Name,
    /// Only one that every language prints as it is written here.
    Number,
    String,
    /// Python's f"...", which names what is to fill its braces.
    FormatString,
    Punctuation,
    /// Anything else, and what stands for code that was not read.
    Unknown,
  };

  Kind Is = Kind::Unknown;
  /// A string's value, or else the spelling. Punctuation has no place.
  MappedText Value;

  bool isName() const { return Is == Kind::Name; }
  bool isString() const {
    return Is == Kind::String || Is == Kind::FormatString;
  }
  /// Empty for a literal.
  llvm::StringRef spelling() const {
    return Is == Kind::Name || Is == Kind::Punctuation
               ? llvm::StringRef(Value.Text)
               : "";
  }
  bool operator==(llvm::StringRef Spelling) const {
    return spelling() == Spelling;
  }

  static HostToken punctuation(llvm::StringRef Spelling) {
    return {Kind::Punctuation, {Spelling.str()}};
  }
};

struct HostTokens {
  std::vector<HostToken> Tokens;
  /// Those in the host's own comments.
  std::vector<Suppression> Suppressions;
  std::vector<Dependency> Dependencies;
};

/// C and its kin, with the file's own macros expanded. It needs no header and
/// no option: both sides of an #if that it cannot decide are taken, and a file
/// is included only where it stands within an expression.
HostTokens preprocessedTokens(const Program &File);

/// Python or Rust. Python's blocks get C's braces and semicolons, and its own
/// braces become parentheses.
HostTokens scriptTokens(const Program &File, StringSyntax Syntax);

} // namespace clcheck

#endif
