#include "Project/ProjectIndex.h"
#include "Core/FileNames.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

/// How host code begins a macro for its kernels.
static constexpr StringLiteral OptionMarks[] = {"-D", "\"#define ",
                                                "\\n#define "};

static bool isInName(char Next) { return isAlnum(Next) || Next == '_'; }

static bool mayPassOptions(StringRef File) {
  return stringSyntaxOf(File) != StringSyntax::None ||
         is_contained({".cmake", ".mk", ".sh"},
                      sys::path::extension(File).lower()) ||
         is_contained({"CMakeLists.txt", "Makefile", "meson.build"},
                      sys::path::filename(File));
}

static Location placeIn(const std::string &File, StringRef Text,
                        size_t Offset) {
  StringRef Before = Text.take_front(Offset);
  return {File, static_cast<unsigned>(Before.count('\n') + 1),
          static_cast<unsigned>(Offset - (Before.rfind('\n') + 1) + 1)};
}

/// How many folders two paths share.
static size_t closenessOf(StringRef Left, StringRef Right) {
  auto Ends =
      std::mismatch(Left.begin(), Left.end(), Right.begin(), Right.end());
  return std::count(Left.begin(), Ends.first, '/');
}

/// What the host's code calls a kernel file or a string.
static StringRef stemOf(StringRef Path) {
  StringRef Name = splitStringName(Path).second;
  return Name.empty() ? sys::path::stem(Path) : Name;
}

ProjectIndex::ProjectIndex(StringRef Root, Depth Reach, StringReader StringsOf)
    : Files(walkFolder(Root, Reach, [](StringRef File) {
              return isKernelFile(File) || mayPassOptions(File);
            }).Files) {
  std::set<std::string, std::less<>> Folders;
  std::set<std::string, std::less<>> Used;
  for (const std::string &File : Files)
    if (isKernelFile(File))
      Folders.insert(sys::path::parent_path(File).str());
  auto Add = [&](const std::string &Path, const std::string &Text) {
    for (const RawToken &Next : rawTokens(Text))
      if (Next.isName() && Next.Text.size() > 2)
        Used.insert(Next.Text.str());
    Sources.try_emplace(Path, Path, SourceText(Text), Outline(Text));
    if (!isHeaderFile(Path))
      Users[stemOf(Path)];
  };
  for (const std::string &File : Files) {
    if (StringsOf && !isKernelFile(File))
      for (const auto &[Name, Text] : StringsOf(File))
        Add(formatv("{0}#{1}", File, Name), Text);
    // Other headers are the host's, and define much that no kernel means.
    if (isKernelFile(File) || isKernelHeader(File) ||
        (isHeaderFile(File) &&
         Folders.contains(std::string_view(sys::path::parent_path(File)))))
      Add(File, expectedToOptional(readSource(File)).value_or(""));
  }
  std::map<std::string, std::string> WithOptions;
  for (const std::string &File : Files) {
    if (!mayPassOptions(File))
      continue;
    std::string Text = expectedToOptional(readSource(File)).value_or("");
    if (!Sources.contains(File))
      readConstants(File, Text);
    if (any_of(OptionMarks,
               [&](StringRef Mark) { return StringRef(Text).contains(Mark); }))
      WithOptions[File] = std::move(Text);
  }
  for (const std::string &Name : Used)
    for (const auto &[At, Written] : Constants.lookup(Name))
      if (std::optional<std::string> Value = expand(Written, At.File))
        Settings[Name].push_back({At, Value});
  for (const auto &[File, Text] : WithOptions) {
    StringRef Read = Text;
    readOptions(File, Text);
    for (auto &[Stem, Naming] : Users)
      if (Read.contains(Stem))
        Naming.insert(File);
  }
}

/// Empty unless the text spells it out whole.
static std::optional<std::string> valueAt(StringRef Rest, bool IsOption) {
  // With no value, it is a switch, or the host only looks for the option.
  if (IsOption && !Rest.consume_front("="))
    return std::nullopt;
  StringRef Value = Rest.ltrim(IsOption ? "" : " \t").take_while([](char Next) {
    return isInName(Next) || Next == '.' || Next == '-';
  });
  Rest = Rest.drop_front(Value.end() - Rest.begin());
  if (Value.empty() || Rest.empty() ||
      !StringRef(" \"'\\\r\n);").contains(Rest[0]))
    return std::nullopt;
  return Value.str();
}

/// The constant in `" + std::to_string(NAME)` or `" << NAME`; or empty.
static StringRef operandAt(StringRef Rest) {
  static const Regex Operand(
      R"(^[= ]*" *(\+ *(std::)?(to_string|str)\(|<< *)([A-Za-z_][A-Za-z0-9_]*) *[);<])");
  constexpr size_t Longest = 120;
  SmallVector<StringRef, 5> Parts;
  return Operand.match(Rest.take_front(Longest), &Parts) ? Parts[4] : "";
}

void ProjectIndex::readOptions(const std::string &File, StringRef Text) {
  static const Regex FloatFormat("^[= ]%[.0-9]*l?[aefg]");
  for (StringRef Mark : OptionMarks) {
    bool IsOption = Mark == "-D";
    for (size_t At = Text.find(Mark); At != StringRef::npos;
         At = Text.find(Mark, At + 1)) {
      StringRef Rest = Text.drop_front(At + Mark.size()).ltrim(' ');
      StringRef Name = Rest.take_while(isInName);
      if (!isIdentifier(Name) || (IsOption && At && isInName(Text[At - 1])))
        continue;
      Rest = Rest.drop_front(Name.size());
      std::optional<std::string> Value = valueAt(Rest, IsOption);
      Settings[Name].push_back({placeIn(File, Text, At),
                                Value ? Value : expand(operandAt(Rest), File),
                                /*IsOption=*/true,
                                FloatFormat.match(Rest.take_front(10))});
    }
  }
}

/// A host often passes a constant under its own name.
void ProjectIndex::readConstants(const std::string &File, StringRef Text) {
  unsigned Number = 0;
  for (StringRef Whole : split(Text, '\n')) {
    ++Number;
    StringRef Line = Whole.ltrim();
    unsigned Column = Whole.size() - Line.size() + 1;
    Line.consume_front("static ");
    Line.consume_front("inline ");
    bool IsMacro = Line.consume_front("#define ");
    if (!IsMacro && !Line.starts_with("constexpr ") &&
        !(Column == 1 && Line.starts_with("const ")))
      continue;
    auto [Head, Value] =
        Line.split("//").first.ltrim().split(IsMacro ? ' ' : '=');
    Head = Head.rtrim();
    StringRef Name = Head.substr(Head.find_last_of(' ') + 1);
    Value = Value.split("/*").first.trim(" \t\r;");
    if (isIdentifier(Name) && !Value.empty())
      Constants[Name].push_back({{File, Number, Column}, Value.str()});
  }
}

std::optional<std::string>
ProjectIndex::expand(StringRef Written, StringRef File, unsigned Depth) const {
  constexpr unsigned MostDepth = 4;
  std::string Copy = Written.str();
  std::vector<RawToken> Tokens = rawTokens(Copy);
  std::string Result;
  for (const RawToken &Next : Tokens) {
    if (Next.Is == RawToken::Kind::Number ||
        is_contained({"+", "-", "*", "/", "%", "<<", ">>", "!=", "(", ")"},
                     Next.Text)) {
      Result += Next.Text;
      continue;
    }
    auto Seen = Constants.lookup(Next.Text);
    erase_if(Seen, [&](const auto &Known) {
      return Known.first.File != File && !isHeaderFile(Known.first.File);
    });
    // Of several, nothing tells which is meant.
    std::optional<std::string> Value =
        Seen.size() == 1 && Depth < MostDepth
            ? expand(Seen[0].second, Seen[0].first.File, Depth + 1)
            : std::nullopt;
    if (!Value)
      return std::nullopt;
    Result += *Value;
  }
  if (Tokens.size() == 3 && Tokens[0] == "(" &&
      Tokens[1].Is == RawToken::Kind::Number)
    return Tokens[1].Text.str();
  if (Tokens.empty())
    return std::nullopt;
  return Tokens.size() == 1 ? Result : "(" + Result + ")";
}

std::vector<ProjectIndex::Setting>
ProjectIndex::settingsOf(StringRef Name, StringRef From) const {
  std::vector<Setting> Found = Settings.lookup(Name);
  std::set<std::string> Naming = Users.lookup(stemOf(From));
  // Only its own file sees a constant that stands in no header.
  erase_if(Found, [&, All = Found](const Setting &Next) {
    return !isHeaderFile(Next.At.File) &&
           none_of(All, [&](const Setting &Other) {
             return Other.IsOption && Other.At.File == Next.At.File;
           });
  });
  // What another kernel's host passes under the same name says little.
  auto IsOwn = [&](const Setting &Next) {
    return Naming.contains(Next.At.File);
  };
  if (any_of(Found, IsOwn))
    erase_if(Found, [&](const Setting &Next) {
      return Next.IsOption && !IsOwn(Next);
    });
  stable_sort(Found, [&](const Setting &Left, const Setting &Right) {
    return std::pair(Left.IsOption, closenessOf(Left.At.File, From)) >
           std::pair(Right.IsOption, closenessOf(Right.At.File, From));
  });
  return Found;
}

std::vector<
    std::pair<const ProjectIndex::Source *, const Outline::Definition *>>
ProjectIndex::definitionsOf(StringRef Name, StringRef From) const {
  std::vector<std::pair<const Source *, const Outline::Definition *>> Found;
  for (const Source &File : make_second_range(Sources))
    for (const Outline::Definition &Next : File.Parts.Definitions)
      if (Next.Name == Name)
        Found.emplace_back(&File, &Next);
  auto RankOf = [&](const auto &Next) {
    return std::pair(Next.first->Path == From,
                     closenessOf(Next.first->Path, From));
  };
  stable_sort(Found, [&](const auto &Left, const auto &Right) {
    return RankOf(Left) > RankOf(Right);
  });
  return Found;
}

std::string ProjectIndex::folderWith(StringRef Header, StringRef From) const {
  StringRef Best;
  for (StringRef File : Files)
    if (File.consume_back(Header) && File.consume_back("/") &&
        (Best.empty() || closenessOf((File + "/").str(), From) >
                             closenessOf((Best + "/").str(), From)))
      Best = File;
  return Best.str();
}

} // namespace clcheck
