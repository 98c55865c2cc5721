#include "Server/Positions.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

std::string pathOfUri(StringRef Uri) {
  if (!Uri.consume_front_insensitive("file:"))
    return normalPath("untitled-" + utohexstr(hashOf(Uri)) + ".cl");
  if (Uri.consume_front("//"))
    Uri = Uri.substr(Uri.find('/'));
  std::string Path;
  while (!Uri.empty()) {
    std::string Byte;
    bool IsEscape = Uri.size() >= 3 && Uri[0] == '%' &&
                    tryGetFromHex(Uri.substr(1, 2), Byte);
    Path += IsEscape ? Byte[0] : Uri[0];
    Uri = Uri.drop_front(IsEscape ? 3 : 1);
  }
  return normalPath(Path, "/");
}

static lsp::Position positionOf(const SourceText &Text, unsigned Line,
                                unsigned Column) {
  return {static_cast<int>(Line - 1),
          static_cast<int>(Text.unitsBefore(Line, Column))};
}

lsp::Range rangeOf(const SourceText &Text, size_t Begin, size_t End) {
  auto At = [&](size_t Offset) {
    auto [Line, Column] = Text.placeOf(Offset);
    return positionOf(Text, Line, Column);
  };
  return {At(Begin), At(End)};
}

bool isWordCharacter(char Next) {
  return isAlnum(Next) || Next == '_' || !isASCII(Next);
}

lsp::Range rangeOf(const SourceText &Text, const Location &At) {
  unsigned Line = std::clamp(At.Line, 1U, Text.lineCount());
  StringRef Whole = Text.line(Line).value_or("");
  unsigned Begin = At.SpanEnd ? At.SpanBegin : std::max(At.Column, 1U);
  unsigned End = At.SpanEnd;
  if (!End)
    End = Begin +
          (At.Line
               ? std::max<size_t>(
                     1,
                     Whole.substr(Begin - 1).take_while(isWordCharacter).size())
               : Whole.size());
  return {positionOf(Text, Line, Begin), positionOf(Text, Line, End)};
}

std::optional<size_t> offsetOf(const SourceText &Text,
                               const json::Value *Position) {
  lsp::Position At;
  json::Path::Root Problem;
  if (!Position || !fromJSON(*Position, At, Problem) || At.line < 0 ||
      At.character < 0)
    return std::nullopt;
  return Text.offsetOf(At.line + 1U, At.character);
}

} // namespace clcheck
