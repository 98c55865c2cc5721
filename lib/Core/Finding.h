#ifndef CLCHECK_CORE_FINDING_H
#define CLCHECK_CORE_FINDING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

inline constexpr llvm::StringLiteral CompileErrorRule = "compile-error";
inline constexpr llvm::StringLiteral CompileWarningRule = "compile-warning";
inline constexpr llvm::StringLiteral UndecidedRule = "undecided";
inline constexpr llvm::StringLiteral UnusedSuppressionRule =
    "unused-suppression";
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

/// Whole lines of one file, both ends included.
struct LineRange {
  std::string File;
  unsigned First = 0;
  unsigned Last = 0;

  bool contains(const Location &At) const {
    return At.File == File && First <= At.Line && At.Line <= Last;
  }
  auto fields() { return std::tie(File, First, Last); }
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
  bool IsForErrorsOnly = false;

  /// Covers all that a driver says, since it lacks what Clang lacked.
  static Claim ofConsequences() { return {}; }
  bool isOfConsequences() const { return At.File.empty(); }

  auto fields() { return std::tie(At, Keyword, CoversNotes, IsForErrorsOnly); }
};

/// Replaces bytes of a file as it lies on disk, whatever #line says.
struct Edit {
  /// A normal path.
  std::string File;
  /// Of the contents that Offset refers to; see hashOf.
  uint64_t FileHash = 0;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  auto fields() { return std::tie(File, FileHash, Offset, Length, Text); }
  auto operator<=>(const Edit &) const = default;
};

/// Only a safe fix is applied without the user looking at it. One on trial
/// becomes safe if the mended program passes, and is dropped otherwise.
enum class Safety : uint8_t { Suggested, Safe, OnTrial };

/// Edits that together mend a finding.
struct Fix {
  std::string Title;
  Safety Is = Safety::Suggested;
  std::vector<Edit> Edits;
  /// It also suits a program that compiles the same text and does not have the
  /// finding.
  bool IsHarmless = false;

  auto fields() { return std::tie(Title, Is, Edits, IsHarmless); }
};

/// A launch that shows a finding in Oclgrind.
struct Reproducer {
  /// The program as one text.
  std::string Source;
  /// What follows the source's name in a .sim file.
  std::string Launch;
  /// For oclgrind-kernel.
  std::string Options;
  /// Why there is no Launch; empty also if none was wanted.
  std::string Obstacle;

  auto fields() { return std::tie(Source, Launch, Options, Obstacle); }
};

enum class Severity : uint8_t { Warning, Error };

struct Finding {
  std::string Rule;
  Severity Level = Severity::Warning;
  std::string Message;
  Location At;
  std::vector<Note> Notes;
  std::vector<Claim> Claims;
  std::vector<Fix> Fixes;
  /// Further places at which a NOLINT comment covers it.
  std::vector<Location> Anchors;
  /// Further places at which a baseline may hold it.
  std::vector<Location> Aliases;
  /// The variants that it occurs in; empty for a program that has none.
  std::vector<std::string> Variants;
  /// The same for the targets, in a run that has several.
  std::vector<std::string> Targets;
  /// It is an error only for want of something that the profile does not list.
  /// A driver that builds the program makes it a warning.
  bool RestsOnProfile = false;
  Reproducer Shown;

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

  /// Makes the place of the last note an anchor.
  Finding &anchor() {
    Anchors.push_back(Notes.back().At);
    return *this;
  }

  /// Turns the last note into a fix, unless one of the edits cannot be made.
  Finding &fix(Safety Is, llvm::ArrayRef<std::optional<Edit>> Edits) {
    if (Edits.empty() || llvm::is_contained(Edits, std::nullopt))
      return *this;
    Fixes.push_back({Notes.back().Message, Is});
    for (const std::optional<Edit> &Next : Edits)
      Fixes.back().Edits.push_back(*Next);
    return *this;
  }

  /// The same for a safe fix that is harmless; see Fix.
  Finding &fixHarmlessly(llvm::ArrayRef<std::optional<Edit>> Edits) {
    size_t Before = Fixes.size();
    if (fix(Safety::Safe, Edits).Fixes.size() > Before)
      Fixes.back().IsHarmless = true;
    return *this;
  }

  bool hidesConsequences() const {
    return llvm::any_of(Claims, std::mem_fn(&Claim::isOfConsequences));
  }

  const Fix *safeFix() const {
    auto Found = llvm::find_if(
        Fixes, [](const Fix &Offered) { return Offered.Is == Safety::Safe; });
    return Found == Fixes.end() ? nullptr : &*Found;
  }

  auto fields() {
    return std::tie(Rule, Level, Message, At, Notes, Claims, Fixes, Anchors,
                    Aliases, Variants, Targets, RestsOnProfile, Shown);
  }
};

inline llvm::StringRef nameOf(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

} // namespace clcheck

#endif
