#include "Frontend/Strings/Templates.h"
#include "Frontend/Scan/RawTokens.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

namespace {

struct Field {
  /// Zero if the mark begins no field.
  size_t Length = 0;
  /// Empty for the next position.
  StringRef Key;
  /// Whether the value goes in as it is.
  bool IsPlain = true;
};

} // namespace

MappedText holeAt(Location At) { return {{Hole}, {{0, std::move(At)}}}; }

static Field percentField(StringRef Rest) {
  static const Regex Conversion(
      R"(^%(\(([^)]*)\))?([-#0 +]*[0-9*]*(\.[0-9*]*)?)l?([a-zA-Z]))");
  constexpr size_t Longest = 100;
  SmallVector<StringRef, 6> Parts;
  if (!Conversion.match(Rest.take_front(Longest), &Parts))
    return {};
  return {Parts[0].size(), Parts[2],
          Parts[3].empty() && StringRef("sdiu").contains(Parts[5])};
}

static Field bracedField(StringRef Rest) {
  int Depth = 0;
  size_t End = Rest.find_if(
      [&](char Next) { return (Depth += (Next == '{') - (Next == '}')) <= 0; });
  if (End == 0 || End == StringRef::npos)
    return {};
  StringRef Inside = Rest.slice(1, End);
  StringRef Key = Inside.substr(0, Inside.find_first_of(":!"));
  return {End + 1, Key.trim(), Key == Inside || Inside.ends_with(":d")};
}

static Field dollarField(StringRef Rest) {
  if (Rest.starts_with("${")) {
    Field Inner = bracedField(Rest.drop_front());
    Inner.Length += Inner.Length != 0;
    return Inner;
  }
  StringRef Key = Rest.drop_front().take_while(
      [](char Next) { return isAlnum(Next) || Next == '_'; });
  return {Key.empty() ? 0 : Key.size() + 1, Key};
}

/// A finding in a short value is about the code around the field.
static MappedText valueAt(const std::optional<MappedText> &Value, Location At) {
  if (!Value)
    return holeAt(std::move(At));
  if (StringRef(Value->Text).contains(';') ||
      StringRef(Value->Text).contains('\n'))
    return *Value;
  return {Value->Text, {{0, std::move(At)}}};
}

MappedText fillFields(const MappedText &Template, FieldSyntax Syntax,
                      FieldValues Values) {
  static constexpr std::pair<StringLiteral, Field (*)(StringRef)> Syntaxes[] = {
      {"%", percentField}, {"{}", bracedField}, {"$", dollarField}};
  auto [Marks, Read] = Syntaxes[static_cast<size_t>(Syntax)];
  StringRef Text = Template.Text;
  MappedText Result;
  size_t Done = 0;
  unsigned Position = 0;
  for (size_t At = Text.find_first_of(Marks); At != StringRef::npos;
       At = Text.find_first_of(Marks, Done)) {
    bool IsEscape = Text.substr(At + 1).starts_with(Text[At]);
    Field Next = IsEscape ? Field() : Read(Text.substr(At));
    Result.append(Template.slice(Done, At + !Next.Length));
    Done = At + (Next.Length ? Next.Length : 1 + IsEscape);
    if (!Next.Length)
      continue;
    std::string Key = Next.Key.empty() ? utostr(Position++) : Next.Key.str();
    Result.append(valueAt(Next.IsPlain ? Values(Key) : std::nullopt,
                          Template.placeOf(At)));
  }
  Result.append(Template.slice(Done));
  return Result;
}

MappedText replaceAll(const MappedText &Text, StringRef Old,
                      const std::optional<MappedText> &New) {
  assert(!Old.empty());
  MappedText Result;
  size_t Done = 0;
  for (size_t At = Text.Text.find(Old); At != StringRef::npos;
       At = Text.Text.find(Old, Done)) {
    Result.append(Text.slice(Done, At));
    Result.append(valueAt(New, Text.placeOf(At)));
    Done = At + Old.size();
  }
  Result.append(Text.slice(Done));
  return Result;
}

MappedText withoutOuterHoles(MappedText Source) {
  const std::string Text = Source.Text;
  if (!StringRef(Text).contains(Hole))
    return Source;
  std::ranges::replace(Source.Text, Hole, ' ');
  auto OffsetOf = [&](const char *At) { return At - Text.data(); };
  auto IsHole = [](const RawToken &Next) { return Next.Text.front() == Hole; };
  std::vector<RawToken> Tokens = rawTokens(Text);
  int Depth = 0;
  bool IsBetween = true;
  for (ArrayRef Rest = Tokens; !Rest.empty();) {
    const RawToken &First = Rest.front();
    ArrayRef Unit = Rest.take_front(
        1 + Rest.drop_front()
                .take_while([](const RawToken &Next) {
                  return Next.IsInDirective && !Next.StartsDirective;
                })
                .size());
    Rest = Rest.drop_front(Unit.size());
    if (Unit.size() > 1 && (Unit[1] == "define" || Unit[1] == "pragma") &&
        any_of(Unit, IsHole)) {
      std::fill(Source.Text.begin() + OffsetOf(First.Text.begin()),
                Source.Text.begin() + OffsetOf(Unit.back().Text.end()), ' ');
      continue;
    }
    for (const RawToken &Next : make_filter_range(Unit, IsHole))
      if (Next.IsInDirective || !IsBetween)
        Source.Text[OffsetOf(Next.Text.begin())] = Hole;
    if (First.IsInDirective || IsHole(First))
      continue;
    Depth += (First == "{" || First == "(") - (First == "}" || First == ")");
    IsBetween = Depth == 0 && (First == ";" || First == "}");
  }
  return Source;
}

bool seemsUnfinished(const std::string &Source) {
  // printf's, Mako's, Jinja's, CMake's and Python's own.
  static const Regex Mark(
      R"(^([$@]|%%|%[-0-9.]*l*[sdiufg][fu]?([^[:alnum:]_]|$)|%\([[:alnum:]_]+\)[a-z])"
      R"(|% *(if|for|end)|<%|\{[{%]|\{[[:alnum:]_]*\}))");
  constexpr size_t Longest = 60;
  int Depth = 0;
  bool HasBody = false;
  for (const RawToken &Next : rawTokens(Source)) {
    StringRef Rest =
        StringRef(Source).substr(Next.Text.data() - Source.data(), Longest);
    // "= {0}" is C.
    bool IsInitializer =
        Next == "{" &&
        StringRef(Source.data(), Next.Text.data() - Source.data())
            .rtrim()
            .ends_with("=") &&
        !Rest.starts_with("{%");
    if (Next.Is != RawToken::Kind::String && !IsInitializer &&
        (Mark.match(Rest) || Next.Text.contains('$')))
      return true;
    Depth += (Next == "{") - (Next == "}");
    HasBody |= Next == "{";
  }
  return Depth != 0 || !HasBody;
}

} // namespace clcheck
