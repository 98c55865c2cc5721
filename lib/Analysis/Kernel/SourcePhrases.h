#ifndef CLCHECK_ANALYSIS_KERNEL_SOURCEPHRASES_H
#define CLCHECK_ANALYSIS_KERNEL_SOURCEPHRASES_H

#include "Core/Finding.h"

namespace clcheck {

/// A piece of source as the user wrote it. The text is empty if it is unknown.
struct Phrase {
  Location At;
  std::string Text;
  /// The text is the use of a macro, somewhere inside which the phrase lies.
  bool IsInMacro = false;

  /// "'i < n'", or "a Noun in 'MACRO(x)'".
  std::string quoted(llvm::StringRef Noun) const {
    if (Text.empty())
      return ("this " + Noun).str();
    return (IsInMacro ? "a " + Noun.str() + " in '" : "'") + Text + "'";
  }
};

/// Leads from an instruction's debug location back to the source. It keeps
/// Clang's headers out of the analyses on the IR.
class SourcePhrases {
public:
  virtual ~SourcePhrases() = default;
  /// The condition that a branch at this place tests.
  virtual Phrase conditionAt(const Location &At) = 0;
  virtual Phrase callAt(const Location &At) = 0;
  /// The element or call that a memory access at this place belongs to.
  virtual Phrase accessAt(const Location &At) = 0;
  /// The operator or call that computes at this place.
  virtual Phrase operationAt(const Location &At) = 0;

  /// Adds a flag to the first argument of the call at this place, if the source
  /// spells that as 0 or as constants joined by '|'.
  virtual std::optional<Edit> addFlag(const Location &Call,
                                      llvm::StringRef Flag) = 0;
  /// Puts a statement on a line of its own, before the one at this line.
  virtual std::optional<Edit> insertStatement(const Location &Before,
                                              llvm::StringRef Text) = 0;
};

} // namespace clcheck

#endif
