#include "Support/Encoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral Utf8Mark = "\xEF\xBB\xBF";

namespace {
/// A file taken apart, so that it can be put together around another text.
struct Decoded {
  StringRef Mark;
  std::string Text;
  std::string Padding;
};
} // namespace

static Decoded decode(StringRef Bytes) {
  ArrayRef Raw(Bytes.data(), Bytes.size());
  Decoded Parts;
  if (Bytes.size() % 2 == 0 && hasUTF16ByteOrderMark(Raw) &&
      convertUTF16ToUTF8String(Raw, Parts.Text)) {
    Parts.Mark = Bytes.take_front(2);
  } else {
    Parts.Mark =
        Bytes.consume_front(Utf8Mark) ? StringRef(Utf8Mark) : StringRef();
    Parts.Text = Bytes;
  }
  size_t Length =
      StringRef(Parts.Text).rtrim(StringLiteral::withInnerNUL("\0\x1A")).size();
  Parts.Padding = Parts.Text.substr(Length);
  Parts.Text.resize(Length);
  return Parts;
}

std::string decodeText(StringRef Bytes) { return decode(Bytes).Text; }

std::string encodeLike(StringRef Text, StringRef Original) {
  Decoded Parts = decode(Original);
  std::string Whole = Text.str() + Parts.Padding;
  std::string Bytes = Parts.Mark.str();
  SmallVector<UTF16> Units;
  if (Parts.Mark.size() != 2 || !convertUTF8ToUTF16String(Whole, Units))
    return Parts.Mark == Utf8Mark ? Bytes + Whole : Whole;
  bool IsBigEndian = Parts.Mark.front() == '\xFE';
  for (UTF16 Unit : Units)
    Bytes += {static_cast<char>(IsBigEndian ? Unit >> 8 : Unit),
              static_cast<char>(IsBigEndian ? Unit : Unit >> 8)};
  return Bytes;
}

bool isBinary(StringRef Bytes) {
  // Clang would warn of each NUL. A few may be a slip, or end the file.
  constexpr ptrdiff_t MostNuls = 16;
  Decoded Parts = decode(Bytes);
  return count(Parts.Text.empty() ? Parts.Padding : Parts.Text, '\0') >
         MostNuls;
}

std::string asUtf8(StringRef Text) {
  if (json::isUTF8(Text))
    return Text.str();
  std::string Converted;
  convertUTF16ToUTF8String(SmallVector<UTF16>(Text.bytes()), Converted);
  return Converted;
}

std::optional<std::string> asLatin1(StringRef Text) {
  SmallVector<UTF16> Units;
  if (!convertUTF8ToUTF16String(Text, Units) ||
      any_of(Units, [](UTF16 Unit) { return Unit > UINT8_MAX; }))
    return std::nullopt;
  return std::string(Units.begin(), Units.end());
}

std::string blankByteOrderMark(StringRef Text) {
  return Text.consume_front(Utf8Mark) ? (" " + Text).str() : Text.str();
}

} // namespace clcheck
