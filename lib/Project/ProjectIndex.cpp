#include "Project/ProjectIndex.h"
#include "Core/FileNames.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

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
    if (isKernelFile(File) || StringRef(File).ends_with(".clh") ||
        (isHeaderFile(File) &&
         Folders.contains(std::string_view(sys::path::parent_path(File)))))
      Add(File, expectedToOptional(readSource(File)).value_or(""));
  }
  for (const std::string &File : Files) {
    if (!mayPassOptions(File))
      continue;
    std::string Text = expectedToOptional(readSource(File)).value_or("");
    StringRef Read = Text;
    readConstants(File, Text, Used);
    if (!Read.contains("-D") && !Read.contains("\"#define"))
      continue;
    readOptions(File, Text);
    for (auto &[Stem, Naming] : Users)
      if (Read.contains(Stem))
        Naming.insert(File);
  }
}

/// Empty unless the text spells it out whole.
static std::optional<std::string> valueAt(StringRef Rest, bool IsOption) {
  if (IsOption && !Rest.consume_front("="))
    return Rest.starts_with("%") || Rest.starts_with("{")
               ? std::nullopt
               : std::optional<std::string>("1");
  StringRef Value = Rest.ltrim(IsOption ? "" : " \t").take_while([](char Next) {
    return isInName(Next) || Next == '.' || Next == '-';
  });
  Rest = Rest.drop_front(Value.end() - Rest.begin());
  if (Value.empty() || Rest.empty() ||
      !StringRef(" \"'\\\r\n);").contains(Rest[0]))
    return std::nullopt;
  return Value.str();
}

void ProjectIndex::readOptions(const std::string &File, StringRef Text) {
  for (StringRef Mark : {"-D", "\"#define "}) {
    bool IsOption = Mark == "-D";
    for (size_t At = Text.find(Mark); At != StringRef::npos;
         At = Text.find(Mark, At + 1)) {
      StringRef Rest = Text.drop_front(At + Mark.size()).ltrim(' ');
      StringRef Name = Rest.take_while(isInName);
      if (isIdentifier(Name) && !(At && isInName(Text[At - 1])))
        Settings[Name].push_back(
            {placeIn(File, Text, At),
             valueAt(Rest.drop_front(Name.size()), IsOption),
             /*IsOption=*/true});
    }
  }
}

/// A host often passes a constant under its own name.
void ProjectIndex::readConstants(
    const std::string &File, StringRef Text,
    const std::set<std::string, std::less<>> &Wanted) {
  for (StringRef Mark : {"#define ", "constexpr "}) {
    for (size_t At = Text.find(Mark); At != StringRef::npos;
         At = Text.find(Mark, At + 1)) {
      StringRef Line =
          Text.drop_front(At + Mark.size()).take_until([](char Next) {
            return Next == '\n';
          });
      auto [Head, Value] =
          Line.split("//").first.split(Mark[0] == '#' ? ' ' : '=');
      StringRef Name = Head.rtrim().rsplit(' ').second.empty()
                           ? Head.rtrim()
                           : Head.rtrim().rsplit(' ').second;
      Value = Value.trim(" \t\r;()");
      if (!Value.empty() && isDigit(Value[0]) && !Value.contains(' ') &&
          Wanted.contains(std::string_view(Name)) && !Sources.contains(File))
        Settings[Name].push_back({placeIn(File, Text, At), Value.str()});
    }
  }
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
