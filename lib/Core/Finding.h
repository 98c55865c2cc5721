#ifndef CLCHECK_CORE_FINDING_H
#define CLCHECK_CORE_FINDING_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

inline constexpr llvm::StringLiteral CompileErrorRule = "compile-error";
inline constexpr llvm::StringLiteral CompileWarningRule = "compile-warning";
inline constexpr llvm::StringLiteral UndecidedRule = "undecided";
inline constexpr llvm::StringLiteral BuildErrorRule = "build-error";
inline constexpr llvm::StringLiteral BuildWarningRule = "build-warning";

/// Lines and byte columns count from 1. Line 0 stands for the file as a whole.
struct Location {
  /// A normal path; see Support/Paths.h.
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  /// The columns to underline on that line, end exclusive; 0 for none.
  unsigned SpanBegin = 0;
  unsigned SpanEnd = 0;

  auto place() const { return std::tie(File, Line, Column); }
  bool sharesLineWith(const Location &Other) const {
    return Line == Other.Line && File == Other.File;
  }
  auto fields() { return std::tie(File, Line, Column, SpanBegin, SpanEnd); }
};

struct Note {
  Location At;
  std::string Message;

  auto fields() { return std::tie(At, Message); }
};

/// Compiler messages on this line that contain Keyword describe the same fault
/// as the finding that holds the claim.
struct Claim {
  Location At;
  std::string Keyword;
  /// Also messages elsewhere that have a note on this line.
  bool CoversNotes = false;

  auto fields() { return std::tie(At, Keyword, CoversNotes); }
};

enum class Severity : uint8_t { Warning, Error };

struct Finding {
  std::string Rule;
  Severity Level = Severity::Warning;
  std::string Message;
  Location At;
  std::vector<Note> Notes;
  std::vector<Claim> Claims;

  template <typename... Ts>
  Finding &note(Location Where, const char *Format, Ts &&...Values) {
    Notes.push_back(
        {std::move(Where), llvm::formatv(Format, std::forward<Ts>(Values)...)});
    return *this;
  }

  Finding &supersedes(Location Where, llvm::StringRef Keyword) {
    Claims.push_back({std::move(Where), Keyword.str()});
    return *this;
  }

  auto fields() { return std::tie(Rule, Level, Message, At, Notes, Claims); }
};

inline llvm::StringRef nameOf(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

} // namespace clcheck

#endif
