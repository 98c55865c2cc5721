#include "Project/IncludeScan.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

/// A macro such as "common.h" may be what an #include names.
static void addQuotedName(StringRef Value, std::vector<std::string> &Names) {
  Value = Value.trim();
  if (Value.consume_front("\"") && Value.split('"').first.contains('.'))
    Names.push_back(Value.split('"').first.str());
}

static std::vector<std::string> includesIn(StringRef Text) {
  constexpr StringLiteral Word = "include";
  std::vector<std::string> Names;
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1)) {
    if (!Text.take_front(At).rtrim(" \t").ends_with("#"))
      continue;
    StringRef Rest = Text.substr(At + Word.size());
    Rest = Rest.substr(0, Rest.find_first_of("\r\n")).trim();
    if (Rest.consume_front("\"") || Rest.consume_front("<")) {
      Names.push_back(Rest.substr(0, Rest.find_first_of("\">")).str());
      continue;
    }
    // "#include QUOTE(FOLDER/common.h)" still shows the file's name.
    Rest = Rest.split(')').first;
    Rest = Rest.substr(Rest.find_last_of("(/, ") + 1);
    if (Rest.contains('.'))
      Names.push_back(Rest.str());
  }
  for (size_t At = Text.find("define "); At != StringRef::npos;
       At = Text.find("define ", At + 1))
    addQuotedName(Text.substr(At + strlen("define "))
                      .ltrim(' ')
                      .drop_until(isSpace)
                      .take_until([](char Next) { return Next == '\n'; }),
                  Names);
  return Names;
}

const IncludeScan::ScannedFile &IncludeScan::scan(StringRef Path) {
  auto [Entry, IsNew] = Files.try_emplace(Path);
  ScannedFile &File = Entry->second;
  if (!IsNew)
    return File;
  File.State.Path = Path;
  auto Take = [&](StringRef Text) {
    File = {Dependency::ofFile(Path, Text), includesIn(decodeText(Text))};
  };
  if (const std::string *Text = unsavedText(Unsaved, Path)) {
    Take(*Text);
    return File;
  }
  sys::fs::file_type Type = sys::fs::get_file_type(Path);
  if (Type == sys::fs::file_type::directory_file)
    File.State.Is = Dependency::Kind::Folder;
  if (Type != sys::fs::file_type::regular_file)
    return File;
  if (auto Bytes = expectedToOptional(readSourceBytes(Path)))
    Take(*Bytes);
  return File;
}

std::vector<Dependency> IncludeScan::reachOf(const Program &Source) {
  const BuildOptions &Options = Source.Options;
  std::vector<std::string> Folders = Options.IncludeFolders;
  Folders.push_back(normalPath(".", Options.Folder));
  std::vector<Dependency> Reached;
  std::set<std::string> Seen;
  auto Reaches = [&](StringRef Name, StringRef Folder) {
    const Dependency &State = stateOf(normalPath(Name, Folder));
    if (Seen.insert(State.Path).second)
      Reached.push_back(State);
    return State.Is == Dependency::Kind::File;
  };
  auto Seek = [&](StringRef Name) {
    for (const std::string &Folder : Folders)
      if (Reaches(Name, Folder))
        break;
  };
  for_each(Options.ForcedIncludes, Seek);
  Reaches(Source.File, "");
  std::vector<std::string> Named;
  for (const Macro &Given : Options.Macros)
    addQuotedName(Given.Value.value_or(""), Named);
  for (const std::string &Name : Named) {
    Reaches(Name, sys::path::parent_path(Source.File));
    Seek(Name);
  }
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const ScannedFile &File = scan(std::string(Reached[Next].Path));
    // <name> skips the file's own folder, so the others count in any case.
    for (const std::string &Name : File.Includes) {
      Reaches(Name, sys::path::parent_path(File.State.Path));
      Seek(Name);
    }
  }
  return Reached;
}

} // namespace clcheck
