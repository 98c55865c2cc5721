#ifndef CLCHECK_ANALYSIS_SOURCE_PHRASEINDEX_H
#define CLCHECK_ANALYSIS_SOURCE_PHRASEINDEX_H

#include "Analysis/Kernel/SourcePhrases.h"
#include "Analysis/Source/SourceFacts.h"

namespace clcheck {

/// Finds phrases by the places at which Clang's code generator puts them.
class PhraseIndex final : public SourcePhrases {
public:
  explicit PhraseIndex(const SourceFacts &Source) : Source(Source) {}

  Phrase conditionAt(const Location &At) override;
  Phrase callAt(const Location &At) override;
  Phrase accessAt(const Location &At) override;
  Phrase operationAt(const Location &At) override;
  std::optional<Edit> addFlag(const Location &Call,
                              llvm::StringRef Flag) override;
  std::optional<Edit> insertStatement(const Location &Before,
                                      llvm::StringRef Text) override;

private:
  using Chooser =
      llvm::function_ref<const clang::Stmt *(const clang::Stmt &Node)>;

  bool isAt(clang::SourceLocation Candidate, const Location &At) const;
  /// The first node near At that Choose turns into one, or null.
  const clang::Stmt *findNode(const Location &At, Chooser Choose) const;
  const clang::Stmt *findCall(const Location &At) const;
  Phrase phraseOf(const clang::Stmt *Found, const Location &At) const;
  Phrase find(const Location &At, Chooser Choose) const {
    return phraseOf(findNode(At, Choose), At);
  }

  const SourceFacts &Source;
};

} // namespace clcheck

#endif
