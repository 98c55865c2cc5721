#include "Project/ForeignCommands.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace clcheck {

static bool isAbsoluteOnWindows(StringRef Path) {
  return sys::path::is_absolute(Path, sys::path::Style::windows);
}

static std::string withSlashes(StringRef Path) {
  return sys::path::convert_to_slash(Path, sys::path::Style::windows);
}

static std::vector<std::string> wordsOf(const json::Object &Entry,
                                        bool IsFromWindows) {
  std::vector<std::string> Words;
  if (const json::Array *Arguments = Entry.getArray("arguments")) {
    for (const json::Value &Word : *Arguments)
      Words.emplace_back(Word.getAsString().value_or(""));
    return Words;
  }
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  (IsFromWindows ? cl::TokenizeWindowsCommandLine : cl::TokenizeGNUCommandLine)(
      Entry.getString("command").value_or(""), Saver, Split,
      /*MarkEOLs=*/false);
  return {Split.begin(), Split.end()};
}

/// The folder that holds both the directory and the file, there and here. Empty
/// if there is no such folder here.
static std::pair<std::string, std::string>
rootsOf(StringRef Directory, StringRef File, StringRef Folder) {
  SmallString<256> There = File;
  if (!File.starts_with("/") && !isAbsoluteOnWindows(File))
    There = (Directory + "/" + File).str();
  sys::path::remove_dots(There, /*remove_dot_dot=*/true);
  StringRef Root = Directory.rtrim('/');
  while (!Root.empty() && pathBelow(There, Root).empty())
    Root = sys::path::parent_path(Root);
  for (; Root.size() > 1 && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (sys::fs::is_regular_file(storedPath(pathBelow(There, Root), Folder)))
      return {Root.str(), asUtf8(Folder)};
  return {};
}

json::Object adaptForeignEntry(json::Object Entry, StringRef Folder) {
  std::string Directory = Entry.getString("directory").value_or("").str();
  std::string File = Entry.getString("file").value_or("").str();
  bool IsFromWindows = isAbsoluteOnWindows(Directory) ||
                       StringRef(Directory + File).contains('\\');
  bool IsAbsolute =
      Directory.starts_with('/') || isAbsoluteOnWindows(Directory);
  if (Directory.empty() || File.empty() || (!IsFromWindows && !IsAbsolute) ||
      sys::fs::exists(storedPath(File, storedPath(Directory, Folder))))
    return Entry;
  if (IsFromWindows) {
    Directory = withSlashes(Directory);
    File = withSlashes(File);
  }
  // A file that is missing from a directory on this machine is simply missing.
  auto [There, Here] = IsAbsolute && !sys::fs::exists(Directory)
                           ? rootsOf(Directory, File, Folder)
                           : std::pair<std::string, std::string>();
  if (!IsFromWindows && There.empty())
    return Entry;
  auto Moved = [&](StringRef Word) {
    size_t At = There.empty() ? StringRef::npos : Word.find(There);
    StringRef Rest =
        At == StringRef::npos ? "" : Word.substr(At + There.size());
    if (At == StringRef::npos || (!Rest.empty() && Rest.front() != '/'))
      return Word.str();
    return (Word.take_front(At) + Here + Rest).str();
  };
  json::Array Arguments;
  StringRef Previous;
  for (const std::vector<std::string> Words = wordsOf(Entry, IsFromWindows);
       StringRef Word : Words) {
    // A macro's value may hold an escape.
    bool IsMacro = Word.substr(1).starts_with("D") || Previous.substr(1) == "D";
    Arguments.push_back(
        Moved(IsFromWindows && !IsMacro ? withSlashes(Word) : Word.str()));
    Previous = Word;
  }
  Entry.erase("command");
  Entry["arguments"] = std::move(Arguments);
  Entry["directory"] = Moved(Directory);
  Entry["file"] = Moved(File);
  return Entry;
}

std::vector<std::string> unwrapOptions(ArrayRef<std::string> Command) {
  bool IsCl =
      is_contained(Command, "--driver-mode=cl") ||
      (!Command.empty() &&
       is_contained({"cl", "clang-cl"},
                    sys::path::stem(Command.front(), sys::path::Style::windows)
                        .lower()));
  std::vector<std::string> Words;
  for (StringRef Word : Command.drop_front(!Command.empty())) {
    if (Word == "-Xclang" || Word == "-Xpreprocessor")
      continue;
    if (Word.consume_front("-Wp,")) {
      for (StringRef Part : split(Word, ','))
        Words.push_back(Part.str());
    } else if (!IsCl || sys::fs::exists(Word) ||
               (!Word.consume_front("/") && !Word.consume_front("-")) ||
               Word.consume_front("clang:")) {
      Words.push_back(Word.str());
    } else if (Word.consume_front("FI")) {
      Words.push_back("-include" + Word.str());
    } else if (Word.consume_front("external:I") ||
               Word.consume_front("imsvc")) {
      Words.push_back("-I" + Word.str());
    } else if (Word.starts_with("cl-") || Word.find_first_of("DUIx") == 0) {
      Words.push_back("-" + Word.str());
    }
  }
  return Words;
}

} // namespace clcheck
