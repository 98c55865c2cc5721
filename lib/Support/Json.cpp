#include "Support/Json.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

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

std::string jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value jsonTexts(ArrayRef<std::string> Texts) {
  return json::Array(map_range(Texts, jsonText));
}

} // namespace clcheck
