#ifndef CLCHECK_FRONTEND_COMMENTS_H
#define CLCHECK_FRONTEND_COMMENTS_H

#include "Core/Suppression.h"
#include "Frontend/Locations.h"
#include "clang/Lex/Preprocessor.h"

namespace clcheck {

/// Starts a line of a comment that states launch facts.
inline constexpr llvm::StringLiteral LaunchCommentMark = "clcheck:";

struct SourceComment {
  clang::SourceLocation At;
  llvm::StringRef Text;
};

/// While it lives, it notes the comments that speak to clcheck, unless the
/// preprocessor skips them.
class CommentCollector final : public clang::CommentHandler {
public:
  explicit CommentCollector(clang::Preprocessor &Lexed) : Lexed(Lexed) {
    Lexed.addCommentHandler(this);
  }
  CommentCollector(const CommentCollector &) = delete;
  CommentCollector &operator=(const CommentCollector &) = delete;
  ~CommentCollector() override { Lexed.removeCommentHandler(this); }

  bool HandleComment(clang::Preprocessor &,
                     clang::SourceRange Comment) override;

  /// Reads NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND as clang-tidy
  /// does.
  std::vector<Suppression> suppressions(const Locator &Places) const;
  const std::vector<SourceComment> &launchComments() const { return Launches; }

private:
  clang::Preprocessor &Lexed;
  std::vector<SourceComment> Nolints, Launches;
};

} // namespace clcheck

#endif
