#include "Project/Configuration.h"
#include "Device/ProfileFile.h"
#include "Project/YamlTree.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/SourceFiles.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Keeps the first problem, and reads on with harmless values.
class Reader {
public:
  explicit Reader(Configuration &Into) : Into(Into) {}

  void readTop(const YamlTree &Root);

  std::string Problem;

private:
  using Kind = YamlTree::Kind;

  void check(const YamlTree &At, Error Failed) {
    std::string Message = toString(std::move(Failed));
    if (Problem.empty() && !Message.empty())
      Problem =
          formatv("{0}:{1}: {2}", displayPath(Into.Path), At.Line, Message);
  }

  ArrayRef<YamlTree> childrenOf(const YamlTree &Node, Kind Wanted);
  /// A map's entries, if all of its keys are among Known.
  ArrayRef<YamlTree> entriesOf(const YamlTree &Node, ArrayRef<StringRef> Known);
  std::string textOf(const YamlTree &Node);
  /// One value, or lists of them, flattened.
  std::vector<const YamlTree *> itemsOf(const YamlTree &Node);
  std::vector<std::string> textsOf(const YamlTree &Node);
  std::vector<std::string> patternsOf(const YamlTree &Node);

  Settings settingsAt(const YamlTree &Node) const;
  void readOptions(const YamlTree &Node, BuildOptions &Options);
  void readRules(const YamlTree &Node, RuleChanges &Rules);
  void readLaunch(const YamlTree &Node, LaunchFacts &Facts);
  std::vector<Variant> readVariants(const YamlTree &Node);
  Section readSection(const YamlTree &Node, ArrayRef<StringRef> OwnKeys);
  Section readProgram(const YamlTree &Node);

  Configuration &Into;
};

} // namespace

static const YamlTree *entryOf(const YamlTree &Map, StringRef Key) {
  auto Found = find_if(Map.Children,
                       [&](const YamlTree &Entry) { return Entry.Key == Key; });
  return Found == Map.Children.end() ? nullptr : &*Found;
}

static std::string subjectOf(const YamlTree &Node) {
  return Node.Key.empty() ? "this" : "'" + Node.Key + "'";
}

ArrayRef<YamlTree> Reader::childrenOf(const YamlTree &Node, Kind Wanted) {
  if (Node.Is == Wanted || Node.Is == Kind::Null)
    return Node.Children;
  check(Node,
        failure("{0} must be {1}", subjectOf(Node),
                Wanted == Kind::List ? "a list" : "of the form 'key: value'"));
  return {};
}

ArrayRef<YamlTree> Reader::entriesOf(const YamlTree &Node,
                                     ArrayRef<StringRef> Known) {
  ArrayRef<YamlTree> Entries = childrenOf(Node, Kind::Map);
  for (const YamlTree &Entry : Entries) {
    if (is_contained(Known, Entry.Key))
      continue;
    std::string Hint = didYouMean(Entry.Key, Known);
    check(Entry,
          failure("unknown key '{0}'{1}", Entry.Key,
                  Hint.empty() ? "; the keys here are " + join(Known, ", ")
                               : Hint));
  }
  return Entries;
}

std::string Reader::textOf(const YamlTree &Node) {
  if (Node.Is != Kind::Scalar || StringRef(Node.Text).trim().empty())
    check(Node, failure("{0} needs one value", subjectOf(Node)));
  return Node.Text;
}

std::vector<const YamlTree *> Reader::itemsOf(const YamlTree &Node) {
  if (Node.Is == Kind::Scalar)
    return {&Node};
  std::vector<const YamlTree *> Items;
  for (const YamlTree &Item : childrenOf(Node, Kind::List))
    append_range(Items, itemsOf(Item));
  return Items;
}

std::vector<std::string> Reader::textsOf(const YamlTree &Node) {
  std::vector<std::string> Texts;
  for (const YamlTree *Item : itemsOf(Node))
    Texts.push_back(textOf(*Item));
  return Texts;
}

std::vector<std::string> Reader::patternsOf(const YamlTree &Node) {
  for (const YamlTree *Item : itemsOf(Node))
    if (Item->Text.starts_with('!'))
      check(*Item, failure("a pattern cannot be negated with '!'"));
  return textsOf(Node);
}

Settings Reader::settingsAt(const YamlTree &Node) const {
  return {{Into.Path, Node.Line}, {.Folder = Into.Folder}};
}

/// One string is split as by a shell. In a list, each item is one option.
void Reader::readOptions(const YamlTree &Node, BuildOptions &Options) {
  if (Node.Is != Kind::Scalar)
    return check(Node, Options.addAll(textsOf(Node)));
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Node.Text, Saver, Words);
  check(Node,
        Options.addAll(std::vector<std::string>(Words.begin(), Words.end())));
}

void Reader::readRules(const YamlTree &Node, RuleChanges &Rules) {
  ArrayRef<YamlTree> Entries = entriesOf(Node, {"only", "enable", "disable"});
  if (const YamlTree *Only = entryOf(Node, "only"))
    for (const YamlTree *Item : itemsOf(*Only))
      check(*Item, Rules.keepOnly(textOf(*Item)));
  for (const YamlTree &Entry : Entries)
    if (Entry.Key != "only")
      for (const YamlTree *Item : itemsOf(Entry))
        check(*Item, Entry.Key == "enable" ? Rules.enable(Item->Text)
                                           : Rules.disable(Item->Text));
}

void Reader::readLaunch(const YamlTree &Node, LaunchFacts &Facts) {
  std::vector<StringRef> Keys = {
      "local-size", "global-size", "global-offset",  "args",
      "buffers",    "assume",      "sub-group-size", "lockstep"};
  if (Facts.Kernel.empty())
    Keys.emplace_back("kernels");
  for (const YamlTree &Entry : entriesOf(Node, Keys)) {
    if (Entry.Key == "kernels")
      for (const YamlTree &Named : childrenOf(Entry, Kind::Map))
        readLaunch(Named, Facts.ofKernel(Named.Key));
    else if (Entry.Key == "assume")
      for (const YamlTree *Item : itemsOf(Entry))
        check(*Item, Facts.add(Entry.Key, textOf(*Item)));
    else if (Entry.Key == "args" || Entry.Key == "buffers")
      for (const YamlTree &Named : childrenOf(Entry, Kind::Map))
        check(Named, Facts.add(StringRef(Entry.Key).drop_back(),
                               Named.Key + "=" + textOf(Named)));
    else
      check(Entry, Facts.add(Entry.Key, join(textsOf(Entry), ",")));
  }
}

/// A map names its variants, and in a list they go by their options.
std::vector<Variant> Reader::readVariants(const YamlTree &Node) {
  std::vector<Variant> Variants;
  for (const YamlTree &Entry :
       childrenOf(Node, Node.Is == Kind::Map ? Kind::Map : Kind::List)) {
    Settings Given = settingsAt(Entry);
    readOptions(Entry, Given.Options);
    std::string Name =
        Node.Is == Kind::Map ? Entry.Key : join(Given.Options.Spelled, " ");
    Variants.push_back({Name.empty() ? "default" : Name, std::move(Given)});
  }
  return Variants;
}

Section Reader::readSection(const YamlTree &Node, ArrayRef<StringRef> OwnKeys) {
  std::vector<StringRef> Keys = {"options", "variants", "rules",
                                 "profile", "device",   "launch"};
  append_range(Keys, OwnKeys);
  Section Result{{}, settingsAt(Node)};
  for (const YamlTree &Entry : entriesOf(Node, Keys)) {
    if (Entry.Key == "options")
      readOptions(Entry, Result.Given.Options);
    else if (Entry.Key == "variants")
      Result.Variants = readVariants(Entry);
    else if (Entry.Key == "rules")
      readRules(Entry, Result.Given.Rules);
    else if (Entry.Key == "profile")
      check(Entry, loadProfile(textOf(Entry), Into.Folder)
                       .moveInto(Result.Given.Pinned));
    else if (Entry.Key == "device")
      Result.Given.Device = textOf(Entry);
    else if (Entry.Key == "launch")
      readLaunch(Entry, Result.Given.Facts);
    else if (Entry.Key == "files")
      Result.Files = patternsOf(Entry);
  }
  if (is_contained(OwnKeys, "files") && Result.Files.empty())
    check(Node, failure("this entry needs 'files'"));
  return Result;
}

/// A program that needs nothing else is just the list of its files.
Section Reader::readProgram(const YamlTree &Node) {
  Section Result = Node.Is == Kind::Map
                       ? readSection(Node, {"files"})
                       : Section{textsOf(Node), settingsAt(Node)};
  if (Result.Files.empty())
    check(Node, failure("a program needs at least one file"));
  for (std::string &File : Result.Files)
    File = storedPath(File, Into.Folder);
  return Result;
}

void Reader::readTop(const YamlTree &Root) {
  // A later version may have other keys, so this comes first.
  if (const YamlTree *Version = entryOf(Root, "version");
      Version && textOf(*Version) != "1")
    check(*Version,
          failure("this clcheck reads version 1, not {0}", Version->Text));
  Into.Top = readSection(Root, {"version", "exclude", "overrides", "programs",
                                "baseline", "compile-commands"});
  for (const YamlTree &Entry : childrenOf(Root, Kind::Map)) {
    if (Entry.Key == "exclude")
      Into.Excluded = patternsOf(Entry);
    else if (Entry.Key == "baseline")
      Into.Top.Given.Baseline = storedPath(textOf(Entry), Into.Folder);
    else if (Entry.Key == "compile-commands")
      Into.CompileCommands = storedPath(textOf(Entry), Into.Folder);
    else if (Entry.Key == "overrides")
      for (const YamlTree &Item : childrenOf(Entry, Kind::List))
        Into.Overrides.push_back(readSection(Item, {"files"}));
    else if (Entry.Key == "programs")
      for (const YamlTree &Item : childrenOf(Entry, Kind::List))
        Into.Programs.push_back(readProgram(Item));
  }
}

Expected<Configuration> Configuration::load(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  // Examples that are copied from a web page bring non-breaking spaces.
  *Text = join(to_vector(split(*Text, "\xC2\xA0")), " ");
  Expected<YamlTree> Root = YamlTree::parse(*Text, displayPath(Path));
  if (!Root)
    return Root.takeError();
  Configuration Result{Path.str(), sys::path::parent_path(Path).str()};
  Reader Read(Result);
  Read.readTop(*Root);
  if (!Read.Problem.empty())
    return failure("{0}", Read.Problem);
  return Result;
}

bool Configuration::matches(StringRef File,
                            ArrayRef<std::string> Patterns) const {
  StringRef Below = pathBelow(File, Folder);
  return any_of(Patterns, [&](StringRef Pattern) {
    return matchesPattern(Below, Pattern) ||
           matchesPattern(asUtf8(Below), Pattern);
  });
}

} // namespace clcheck
