#include "Support/SourceFiles.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral Bom = "\xEF\xBB\xBF";

SourceText::SourceText(std::string Contents) : Text(std::move(Contents)) {
  for (size_t Start = 0; Start != StringRef::npos;) {
    Starts.push_back(Start);
    Start = text().find_first_of("\r\n", Start);
    if (Start != StringRef::npos)
      Start += text().substr(Start).starts_with("\r\n") ? 2 : 1;
  }
}

std::optional<StringRef> SourceText::line(unsigned Number) const {
  if (Number == 0 || Number > Starts.size() || Text.empty())
    return std::nullopt;
  StringRef Rest = text().substr(Starts[Number - 1]);
  return Rest.substr(0, Rest.find_first_of("\r\n"));
}

std::pair<unsigned, unsigned> SourceText::placeOf(size_t Offset) const {
  unsigned Line = upper_bound(Starts, Offset) - Starts.begin();
  return {Line, Offset - Starts[Line - 1] + 1};
}

/// The bytes and the code units of the first character. A byte that is not
/// UTF-8 is a character of its own.
static std::pair<unsigned, unsigned> firstCharacter(StringRef Text) {
  if (!isLegalUTF8Sequence(Text.bytes_begin(), Text.bytes_end()))
    return {1, 1};
  unsigned Bytes = getNumBytesForUTF8(Text.front());
  return {Bytes, Bytes == 4 ? 2 : 1};
}

unsigned SourceText::unitsBefore(unsigned Line, unsigned Column) const {
  StringRef Before =
      line(Line).value_or("").take_front(Column ? Column - 1 : 0);
  if (!line(Line))
    return Column ? Column - 1 : 0;
  if (Line == 1)
    Before.consume_front(Bom);
  unsigned Count = 0;
  while (!Before.empty()) {
    auto [Bytes, Units] = firstCharacter(Before);
    Before = Before.drop_front(Bytes);
    Count += Units;
  }
  return Count;
}

size_t SourceText::offsetOf(unsigned Line, unsigned Units) const {
  if (!line(Line))
    return Line ? Text.size() : 0;
  StringRef Rest = *line(Line);
  if (Line == 1)
    Rest.consume_front(Bom);
  for (unsigned Count = 0; Count < Units && !Rest.empty();) {
    auto [Bytes, Taken] = firstCharacter(Rest);
    Rest = Rest.drop_front(Bytes);
    Count += Taken;
  }
  return Rest.data() - Text.data();
}

const std::string *unsavedText(const UnsavedFiles &Unsaved, StringRef Path) {
  if (!Unsaved)
    return nullptr;
  auto Found = Unsaved->find(realPath(normalPath(Path)));
  return Found == Unsaved->end() ? nullptr : &Found->second;
}

const SourceText &SourceFiles::operator[](StringRef File) {
  if (auto Found = Read.find(File); Found != Read.end())
    return Found->second;
  std::string Text;
  if (auto Given = Known.find(File); Given != Known.end())
    Text = Given->second;
  else if (sys::fs::is_regular_file(File))
    if (auto Contents = MemoryBuffer::getFile(File))
      Text = (*Contents)->getBuffer();
  return Read.try_emplace(File, std::move(Text)).first->second;
}

std::string asUtf8(StringRef Text) {
  if (json::isUTF8(Text))
    return Text.str();
  std::string Converted;
  convertUTF16ToUTF8String(SmallVector<UTF16>(Text.bytes()), Converted);
  return Converted;
}

Expected<json::Value> parseJson(StringRef Text) {
  constexpr int MostLevels = 200;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MostLevels; ++At) {
    if (Text[At] == '"')
      InString = !InString;
    else if (InString)
      At += Text[At] == '\\';
    else
      Depth += StringRef("[{").contains(Text[At]) -
               StringRef("]}").contains(Text[At]);
  }
  if (Depth > MostLevels)
    return failure("it is nested more than {0} levels deep", MostLevels);
  return json::parse(Text);
}

std::string decodeSource(StringRef Bytes) {
  std::string Converted;
  if (ArrayRef<char> Units(Bytes.begin(), Bytes.end());
      hasUTF16ByteOrderMark(Units) && Bytes.size() % 2 == 0 &&
      convertUTF16ToUTF8String(Units, Converted))
    Bytes = Converted;
  return Bytes.rtrim(StringRef("\0\x1A", 2)).str();
}

Expected<std::string> readSource(StringRef Path) {
  auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return failure("cannot read {0}: {1}", displayPath(Path),
                   Contents.getError().message());
  return decodeSource((*Contents)->getBuffer());
}

Expected<std::string> readTextFile(StringRef Path) {
  Expected<std::string> Contents = readSource(Path);
  if (!Contents)
    return Contents;
  StringRef Text = *Contents;
  Text.consume_front(Bom);
  return asUtf8(Text);
}

} // namespace clcheck
