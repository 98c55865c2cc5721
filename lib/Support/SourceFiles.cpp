#include "Support/SourceFiles.h"
#include "Support/Encoding.h"
#include "Support/Limits.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace clcheck {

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
      Text = decodeText((*Contents)->getBuffer());
  return Read.try_emplace(File, std::move(Text)).first->second;
}

static StringRef afterComments(StringRef Text) {
  for (Text = Text.ltrim(); Text.starts_with("//") || Text.starts_with("/*");)
    Text = (Text.starts_with("//") ? Text.substr(Text.find_first_of("\r\n"))
                                   : Text.substr(2).split("*/").second)
               .ltrim();
  return Text;
}

std::string decodeSource(StringRef Bytes) {
  constexpr size_t LongestDelimiter = 16;
  std::string Text = decodeText(Bytes);
  std::string Unwrapped = Text;
  auto Blank = [&](const char *Start, size_t Length) {
    Unwrapped.replace(Start - Text.data(), Length, Length, ' ');
  };
  StringRef Rest = Text;
  // Some compilers limit a literal's length, so there may be several.
  for (Rest = afterComments(Rest); Rest.starts_with("R\"");
       Rest = afterComments(Rest)) {
    StringRef Delimiter = Rest.substr(2).split('(').first;
    std::string Closer =
        (")" + Delimiter.take_front(LongestDelimiter) + "\"").str();
    size_t End = Rest.find(Closer, Delimiter.size() + 3);
    if (End == StringRef::npos)
      return Text;
    Blank(Rest.data(), Delimiter.size() + 3);
    Blank(Rest.data() + End, Closer.size());
    Rest = Rest.substr(End + Closer.size());
  }
  if (Rest.starts_with(";") && Unwrapped != Text &&
      afterComments(Rest.substr(1)).empty())
    Blank(Rest.data(), 1);
  else if (!Rest.empty())
    return Text;
  return Unwrapped;
}

static Error unreadable(StringRef Path, const Twine &Cause) {
  return failure("cannot read {0}: {1}", displayPath(Path), Cause.str());
}

Expected<std::string> readSourceBytes(StringRef Path) {
  bool IsInput = Path == StandardInputName;
  Expected<sys::fs::file_t> File = IsInput
                                       ? sys::fs::getStdinHandle()
                                       : sys::fs::openNativeFileForRead(Path);
  if (!File)
    return unreadable(Path, toString(File.takeError()));
  scope_exit Close([&] {
    if (!IsInput)
      consumeError(errorCodeToError(sys::fs::closeFile(*File)));
  });
  std::string Bytes;
  for (char Piece[1 << 16]; Bytes.size() <= MostFileBytes;) {
    Expected<size_t> Size = sys::fs::readNativeFile(*File, Piece);
    if (!Size)
      return unreadable(Path, toString(Size.takeError()));
    if (*Size == 0)
      return Bytes;
    Bytes.append(Piece, *Size);
  }
  return unreadable(Path,
                    formatv("it is larger than {0} MiB", MostFileBytes >> 20));
}

Expected<std::string> readSource(StringRef Path) {
  Expected<std::string> Bytes = readSourceBytes(Path);
  if (!Bytes)
    return Bytes;
  return decodeSource(*Bytes);
}

Expected<std::string> readTextFile(StringRef Path) {
  auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return unreadable(Path, Contents.getError().message());
  return asUtf8(decodeText((*Contents)->getBuffer()));
}

} // namespace clcheck
