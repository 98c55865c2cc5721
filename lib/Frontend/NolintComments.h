#ifndef CLCHECK_FRONTEND_NOLINTCOMMENTS_H
#define CLCHECK_FRONTEND_NOLINTCOMMENTS_H

#include "Core/Report.h"
#include "Frontend/Locations.h"
#include "clang/Lex/Preprocessor.h"

namespace clcheck {

/// While it lives, it notes the comments that the preprocessor does not skip.
class NolintComments final : public clang::CommentHandler {
public:
  explicit NolintComments(clang::Preprocessor &Lexed) : Lexed(Lexed) {
    Lexed.addCommentHandler(this);
  }
  NolintComments(const NolintComments &) = delete;
  NolintComments &operator=(const NolintComments &) = delete;
  ~NolintComments() override { Lexed.removeCommentHandler(this); }

  bool HandleComment(clang::Preprocessor &,
                     clang::SourceRange Comment) override;

  /// Reads NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND as clang-tidy
  /// does.
  std::vector<Suppression> read(const Locator &Places) const;

private:
  clang::Preprocessor &Lexed;
  std::vector<std::pair<clang::SourceLocation, llvm::StringRef>> Found;
};

} // namespace clcheck

#endif
