#include "Frontend/Locations.h"
#include "Support/Paths.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

CharSourceRange Locator::inFile(SourceRange Span) const {
  CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Span), Sources, Lang);
  if (Written.isValid())
    return Written;
  return Lexer::makeFileCharRange(Sources.getExpansionRange(Span), Sources,
                                  Lang);
}

Location Locator::locate(SourceLocation At, SourceRange Span) const {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(At));
  if (Place.isInvalid())
    return {};
  Location Result{normalPath(Place.getFilename()), Place.getLine(),
                  Place.getColumn()};
  CharSourceRange Written = Span.isValid() ? inFile(Span) : CharSourceRange();
  if (Written.isInvalid())
    return Result;
  PresumedLoc Begin = Sources.getPresumedLoc(Written.getBegin());
  PresumedLoc End = Sources.getPresumedLoc(Written.getEnd());
  if (Begin.getFileID() == Place.getFileID() &&
      Begin.getLine() == Result.Line && End.getLine() == Result.Line) {
    Result.SpanBegin = Begin.getColumn();
    Result.SpanEnd = End.getColumn();
  }
  return Result;
}

std::string Locator::textOf(SourceRange Span) const {
  constexpr size_t MaxLength = 72;
  SmallVector<StringRef> Words;
  llvm::SplitString(Lexer::getSourceText(inFile(Span), Sources, Lang), Words);
  llvm::erase(Words, "\\");
  std::string Text = llvm::join(Words, " ");
  if (Text.size() > MaxLength)
    Text = Text.substr(0, std::min(Text.rfind(' ', MaxLength), MaxLength)) +
           " ...";
  return Text;
}

bool Locator::isUserCode(SourceLocation At) const {
  if (At.isInvalid())
    return false;
  SourceLocation InFile = Sources.getFileLoc(At);
  if (Sources.isInPredefinedFile(InFile))
    return false;
  // OpenCL C has no libraries, so a header that only calls itself a system
  // header is the user's, and its kernels are launched like any others.
  return !Sources.isInSystemHeader(InFile) ||
         (Lang.OpenCL &&
          !Sources.getFilename(InFile).starts_with(BuiltinFolder));
}

} // namespace clcheck
