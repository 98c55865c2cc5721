#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace clcheck {

bool isIdentifier(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) &&
         all_of(Text, [](char Next) { return isAlnum(Next) || Next == '_'; });
}

bool matchesGlob(StringRef Name, StringRef Pattern) {
  // GlobPattern has ranges, but not their POSIX names.
  static constexpr std::pair<StringRef, StringRef> Classes[] = {
      {"[:alnum:]", "A-Za-z0-9"}, {"[:alpha:]", "A-Za-z"},
      {"[:digit:]", "0-9"},       {"[:lower:]", "a-z"},
      {"[:upper:]", "A-Z"},       {"[:xdigit:]", "0-9A-Fa-f"},
      {"[:space:]", " \t-\r"},    {"[:blank:]", " \t"}};
  std::string Plain = Pattern.str();
  for (auto [Class, Ranges] : Classes)
    if (Pattern.contains(Class))
      Plain = join(to_vector(split(Plain, Class)), Ranges);
  std::optional<GlobPattern> Glob =
      expectedToOptional(GlobPattern::create(Plain));
  return Glob ? Glob->match(Name) : Name == Pattern;
}

uint64_t hashOf(StringRef Text) { return xxh3_64bits(Text); }

std::string printable(StringRef Text) {
  std::string Result;
  for (const UTF8 *At = Text.bytes_begin(); At != Text.bytes_end();) {
    const UTF8 *Next = At;
    UTF32 Character = 0;
    if (convertUTF8Sequence(&Next, Text.bytes_end(), &Character,
                            strictConversion) == conversionOK &&
        sys::unicode::isPrintable(static_cast<int>(Character))) {
      Result.append(At, Next);
      At = Next;
    } else {
      Result += "<" + utohexstr(*At++, /*LowerCase=*/false, 2) + ">";
    }
  }
  return Result;
}

StringRef closestName(StringRef Name, ArrayRef<StringRef> Candidates) {
  StringRef Best;
  unsigned BestDistance = std::min<size_t>(3, Name.size() / 3) + 1;
  for (StringRef Candidate : Candidates) {
    unsigned Distance = Name.edit_distance_insensitive(Candidate);
    if (Distance < BestDistance) {
      Best = Candidate;
      BestDistance = Distance;
    }
  }
  return Best;
}

std::string didYouMean(StringRef Name, ArrayRef<StringRef> Candidates) {
  StringRef Best = closestName(Name, Candidates);
  return Best.empty() ? "" : formatv("; did you mean '{0}'?", Best).str();
}

std::string counted(uint64_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string listed(ArrayRef<std::string> Items) {
  if (Items.size() < 2)
    return join(Items, "");
  return join(Items.drop_back(), ", ") + " and " + Items.back();
}

} // namespace clcheck
