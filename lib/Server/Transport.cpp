#include "Server/Transport.h"
#include "Support/Json.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

std::optional<Expected<json::Value>> MessageReader::take() {
  constexpr StringLiteral Field = "Content-Length:";
  constexpr size_t MostHeaderBytes = 4096;
  constexpr size_t MostBytes = 256 << 20;
  size_t Start = StringRef(Buffer).find_insensitive(Field);
  if (Start == StringRef::npos) {
    Buffer.erase(0, Buffer.size() - std::min(Buffer.size(), Field.size()));
    return std::nullopt;
  }
  Buffer.erase(0, Start);
  StringRef Header = StringRef(Buffer).take_front(MostHeaderBytes);
  size_t End = Header.find("\r\n\r\n");
  if (End == StringRef::npos && Header.size() < MostHeaderBytes)
    return std::nullopt;
  size_t Length = 0;
  if (End == StringRef::npos ||
      Header.drop_front(Field.size())
          .split('\r')
          .first.trim()
          .getAsInteger(10, Length) ||
      Length > MostBytes) {
    Buffer.erase(0, Field.size());
    return failure("the header has no usable Content-Length");
  }
  End += strlen("\r\n\r\n");
  if (Buffer.size() < End + Length)
    return std::nullopt;
  std::string Body = Buffer.substr(End, Length);
  Buffer.erase(0, End + Length);
  return parseJson(jsonText(Body));
}

std::string framed(const json::Value &Message) {
  std::string Body = formatv("{0}", Message);
  return "Content-Length: " + std::to_string(Body.size()) + "\r\n\r\n" + Body;
}

} // namespace clcheck
