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

static json::Value positionOf(const SourceText &Text, unsigned Line,
                              unsigned Column) {
  return json::Object{{"line", Line - 1},
                      {"character", Text.unitsBefore(Line, Column)}};
}

json::Value rangeOf(const SourceText &Text, size_t Begin, size_t End) {
  auto At = [&](size_t Offset) {
    auto [Line, Column] = Text.placeOf(Offset);
    return positionOf(Text, Line, Column);
  };
  return json::Object{{"start", At(Begin)}, {"end", At(End)}};
}

bool isWordCharacter(char Next) {
  return isAlnum(Next) || Next == '_' || !isASCII(Next);
}

json::Value rangeOf(const SourceText &Text, const Location &At) {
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
  return json::Object{{"start", positionOf(Text, Line, Begin)},
                      {"end", positionOf(Text, Line, End)}};
}

std::optional<size_t> offsetOf(const SourceText &Text,
                               const json::Value *Position) {
  const json::Object *Fields = Position ? Position->getAsObject() : nullptr;
  int64_t Line = Fields ? Fields->getInteger("line").value_or(-1) : -1;
  int64_t Units = Fields ? Fields->getInteger("character").value_or(-1) : -1;
  if (!isUInt<31>(Line) || !isUInt<31>(Units))
    return std::nullopt;
  return Text.offsetOf(Line + 1, Units);
}

} // namespace clcheck
