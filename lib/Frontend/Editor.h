#ifndef CLCHECK_FRONTEND_EDITOR_H
#define CLCHECK_FRONTEND_EDITOR_H

#include "Core/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace clcheck {

/// Makes edits for fixes. The result is empty wherever an edit could change
/// other code as well: in a macro's body, or in an argument of a macro that
/// quotes or pastes.
class Editor {
public:
  explicit Editor(clang::Preprocessor &Lexed) : Lexed(Lexed) {}

  std::optional<Edit> replace(clang::SourceRange Tokens, llvm::StringRef Text);
  std::optional<Edit> insertBefore(clang::SourceRange Tokens,
                                   llvm::StringRef Text);
  std::optional<Edit> insertAfter(clang::SourceRange Tokens,
                                  llvm::StringRef Text);

  /// Puts whole lines above a declaration and the comment that belongs to it,
  /// with the file's own line ends.
  std::optional<Edit> insertLinesAbove(clang::SourceLocation Declaration,
                                       llvm::ArrayRef<std::string> Lines);

  /// The same for one line, indented like the statement that starts at Next.
  /// Empty unless that is the first thing on its line.
  std::optional<Edit> insertStatementAbove(clang::SourceLocation Next,
                                           llvm::StringRef Text);

private:
  bool isQuotedOrPasted(clang::SourceLocation At) const;
  std::optional<Edit> editAt(clang::FileID File, unsigned Offset,
                             unsigned Length, std::string Text);

  clang::Preprocessor &Lexed;
  llvm::DenseMap<clang::FileID, uint64_t> Hashes;
};

} // namespace clcheck

#endif
