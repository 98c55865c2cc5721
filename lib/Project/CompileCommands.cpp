#include "Project/CompileCommands.h"
#include "Core/FileNames.h"
#include "Project/ForeignCommands.h"
#include "Support/Encoding.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "Support/SourceFiles.h"
#include "Support/Text.h"
#include "clang/Options/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::options;

namespace clcheck {

static bool isOpenCl(const clang::tooling::CompileCommand &Entry) {
  StringRef Previous;
  for (StringRef Word : Entry.CommandLine) {
    if (Previous == "-x" || (Word != "-x" && Word.consume_front("-x")))
      return Word == "cl" || Word == "clcpp";
    Previous = Word;
  }
  return isKernelFile(Entry.Filename);
}

static Error addOption(const opt::Arg &Given, BuildOptions &Options) {
  const opt::Option &Known = Given.getOption();
  StringRef Value = Given.getNumValues() ? Given.getValue() : "";
  std::string Spelled = (Given.getSpelling() + Value).str();
  switch (Known.getID()) {
  case OPT_D:
  case OPT_U:
    return Options.add(Known.getPrefixedName(), Value);
  case OPT_I:
  case OPT_iquote:
  case OPT_isystem:
  case OPT_idirafter:
    return Options.add("-I", Value);
  case OPT_include:
  case OPT_imacros:
    return Options.add("-include", Value);
  case OPT_std_EQ:
    return Value.starts_with_insensitive("cl")
               ? Options.add("-cl-", ("std=" + Value).str())
               : Error::success();
  case OPT_x:
    return Value == "clcpp" && !Options.Stated
               ? Options.add("-cl-", "std=CLC++")
               : Error::success();
  case OPT_INPUT:
    // Expansion leaves a response file that it cannot read as it is.
    return Value.starts_with("@") ? failure("cannot read the response file {0}",
                                            Value.drop_front())
                                  : Error::success();
  case OPT_cl_ext_EQ:
  case OPT_cl_no_stdinc:
    return Error::success();
  default:
    break;
  }
  if (Known.getID() == OPT_UNKNOWN)
    Spelled = Value;
  if (StringRef(Spelled).starts_with("-cl-") || Known.matches(OPT_W_Group))
    return Options.addAll(Spelled);
  return Error::success();
}

/// Clang's own table knows which of the other options take a value.
static Error addOptions(ArrayRef<std::string> Command, BuildOptions &Options) {
  std::vector<std::string> Plain = unwrapOptions(Command);
  auto Words = map_to_vector(
      Plain, [](const std::string &Word) { return Word.c_str(); });
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, opt::Visibility(ClangOption));
  if (MissingCount)
    return failure("{0} needs a value", Words[MissingIndex]);
  for (const opt::Arg *Given : Parsed)
    if (Error Bad = addOption(*Given, Options))
      return Bad;
  return Error::success();
}

/// libTooling prints what it cannot parse, and refuses keys that it does not
/// know. So it is handed the entries in plain form.
static Expected<std::string> plainEntries(StringRef Text, StringRef Folder) {
  Expected<json::Value> Root = parseJson(Text);
  if (!Root)
    return Root.takeError();
  if (!Root->getAsArray())
    return failure("it is not a list of entries");
  json::Array Entries;
  for (json::Value &Next : *Root->getAsArray()) {
    json::Object Entry;
    if (json::Object *Fields = Next.getAsObject())
      for (StringRef Key :
           {"directory", "file", "arguments", "command", "output"})
        if (json::Value *Field = Fields->get(Key);
            Field && (Key != "output" || Field->getAsString()))
          Entry[Key] = std::move(*Field);
    Entry = adaptForeignEntry(std::move(Entry), Folder);
    // A relative directory lets a database move with its sources.
    if (std::optional<StringRef> Directory = Entry.getString("directory"))
      Entry["directory"] = asUtf8(normalPath(*Directory, Folder));
    Entries.push_back(std::move(Entry));
  }
  return formatv("{0}", json::Value(std::move(Entries))).str();
}

Expected<std::vector<CompileCommand>>
loadCompileCommands(StringRef Path, Side Wanted,
                    const RecordedBuilds &Recorded) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  std::vector<CompileCommand> Commands;
  // The database of a large C++ project takes long to parse. One that was cut
  // short may have lost its kernels, and is an error.
  if (Wanted == Side::Kernels && Text->size() > (1 << 16) &&
      StringRef(*Text).rtrim().ends_with("]") &&
      none_of(std::array{"cl\"", "CL\"", "cl ", "clcpp"},
              [&](StringRef Sign) { return StringRef(*Text).contains(Sign); }))
    return Commands;
  Expected<std::string> Plain =
      plainEntries(*Text, sys::path::parent_path(Path));
  std::string Problem = Plain ? "" : toString(Plain.takeError());
  std::unique_ptr<clang::tooling::CompilationDatabase> Database;
  if (Problem.empty())
    Database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
        *Plain, Problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return failure("{0} is not a compilation database: {1}", displayPath(Path),
                   Problem);
  Database = clang::tooling::expandResponseFiles(std::move(Database),
                                                 vfs::getRealFileSystem());
  std::set<std::vector<std::string>> Seen;
  for (const clang::tooling::CompileCommand &Entry :
       Database->getAllCompileCommands()) {
    if (Wanted == Side::Kernels
            ? !isOpenCl(Entry)
            : isOpenCl(Entry) || !isHostFile(Entry.Filename))
      continue;
    std::string Folder = storedPath(Entry.Directory, "");
    CompileCommand Next{storedPath(Entry.Filename, Folder),
                        {{Path.str()}, {.Folder = Folder}}};
    if (Wanted == Side::Host)
      Next.Given.HostCommand = Entry.CommandLine;
    else
      Next.Problem =
          toString(addOptions(Entry.CommandLine, Next.Given.Options));
    std::vector<std::string> Identity = Next.Given.Options.Spelled;
    append_values(Identity, Next.File, Folder, Next.Problem);
    if (auto Known = Recorded.find(Entry.Output); Known != Recorded.end()) {
      Next.Given.Recorded = Known->second.Done;
      Next.Given.Pinned = Known->second.Device;
      Next.Given.Device = NoDevice;
      Identity.push_back(Entry.Output);
    }
    if (Seen.insert(Identity).second)
      Commands.push_back(std::move(Next));
  }
  return Commands;
}

std::vector<std::string> databasePlacesIn(StringRef Folder) {
  return {normalPath(CompileCommandsName, Folder),
          normalPath(CompileCommandsName, normalPath("clcheck", Folder))};
}

std::vector<std::string> databasesIn(StringRef Folder) {
  std::vector<std::string> Found = databasePlacesIn(Folder);
  erase_if(Found, [](const std::string &Path) {
    return !sys::fs::is_regular_file(Path);
  });
  return Found;
}

} // namespace clcheck
