#include "Init/ConfigurationText.h"
#include "Core/FileNames.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

using namespace llvm;

namespace clcheck {

using Words = std::vector<std::string>;

static bool isPlain(StringRef Text) {
  return all_of(Text, [](char Next) {
    return isAlnum(Next) || StringRef("_-+=./").contains(Next);
  });
}

/// JSON's strings are YAML's too.
static std::string scalar(StringRef Text) {
  return isPlain(Text) ? Text.str() : formatv("{0}", json::Value(asUtf8(Text)));
}

/// Breaks lines between words, and starts the later ones with Indent.
static std::string wrapped(std::string Line, ArrayRef<std::string> Items,
                           StringRef Indent) {
  constexpr size_t Width = 100;
  std::string Text;
  for (auto [Index, Item] : enumerate(Items)) {
    if (Index && Line.size() + 1 + Item.size() > Width)
      Text += std::exchange(Line, Indent.str()) + "\n";
    else if (Index)
      Line += " ";
    Line += Item;
  }
  return Text + Line + "\n";
}

static std::string list(const std::string &Head, ArrayRef<std::string> Items) {
  Words Parts;
  for (const std::string &Item : Items)
    Parts.push_back(scalar(Item) + ",");
  Parts.back().back() = ']';
  return wrapped(Head + "[", Parts, "        ");
}

static std::string options(const std::string &Head, const Words &Items) {
  if (Items.empty())
    return Head + "\"\"\n";
  return all_of(Items, isPlain) ? wrapped(Head, Items, "        ")
                                : list(Head, Items);
}

static std::string relative(StringRef Path, StringRef Root) {
  return Path == Root ? "." : pathBelow(Path, Root).str();
}

static std::string origins(ArrayRef<const Setup *> Variants, StringRef Root) {
  SetVector<std::string, Words, std::set<std::string>> Guessed;
  std::map<std::string, SetVector<std::string, Words, std::set<std::string>>>
      Taken;
  for (const Setup *Variant : Variants)
    for (const MacroChoice &Macro : Variant->Macros)
      if (Macro.Is == MacroChoice::Source::Host)
        Taken[scalar(relative(Macro.From.File, Root))].insert(Macro.Name);
      else if (!Macro.Alternatives.empty() || Variants.size() == 1)
        Guessed.insert(Macro.Name);
  std::string Text;
  if (!Guessed.empty())
    Text += wrapped("    # guess: ", Guessed.getArrayRef(), "    #   ");
  for (const auto &[File, Names] : Taken)
    Text +=
        wrapped("    # from " + File + ": ", Names.getArrayRef(), "    #   ");
  return Text;
}

/// All have the same fragments and profile.
static std::string settings(ArrayRef<const Setup *> Variants, StringRef Root) {
  const Setup &First = *Variants.front();
  Words Common = First.options();
  for (const Setup *Next : Variants)
    erase_if(Common, [&](const std::string &Word) {
      return !is_contained(Next->options(), Word);
    });
  std::string Text = origins(Variants, Root);
  if (!Common.empty())
    Text += options("    options: ", Common);
  if (Variants.size() > 1)
    Text += "    variants:\n";
  for (const Setup *Next :
       Variants.size() > 1 ? Variants : decltype(Variants)()) {
    Words Own = Next->options();
    erase_if(Own, [&](const std::string &Word) {
      return is_contained(Common, Word);
    });
    Text += options("      - ", Own);
  }
  if (!First.Profile.empty())
    Text += "    profile: " + First.Profile + "\n";
  if (!First.Profile.empty() || any_of(Variants, [](const Setup *Next) {
        return !Next->Extensions.empty();
      }))
    Text += "    device: none  # it takes a vendor's extensions\n";
  return Text;
}

std::string configurationText(ArrayRef<Setup> All, StringRef Root) {
  SetVector<std::string, Words, std::set<std::string>> Folders;
  using Key = std::tuple<std::string, Words, std::string>;
  MapVector<Key, std::vector<const Setup *>, std::map<Key, unsigned>> Programs;
  std::map<std::string, unsigned> ProgramCounts;
  std::set<std::string> Fragments;
  for (const Setup &Next : All) {
    for (const std::string &Folder : Next.IncludeFolders)
      Folders.insert("-I" + relative(Folder, Root));
    auto &Variants = Programs[{Next.File, Next.Fragments, Next.Profile}];
    ProgramCounts[Next.File] += Variants.empty();
    Variants.push_back(&Next);
    Fragments.insert(Next.Fragments.begin(), Next.Fragments.end());
  }

  std::string Listed;
  MapVector<std::string, Words, std::map<std::string, unsigned>> Overrides;
  for (const auto &Variants : make_second_range(Programs)) {
    const Setup &First = *Variants.front();
    std::string Body = settings(Variants, Root);
    std::string Name = relative(First.File, Root);
    // A fragment is checked within the programs that list it.
    if (Fragments.contains(First.File) && First.Analysed.empty())
      continue;
    // Unlisted, a string that does not compile is a gap and no error.
    if (!splitStringName(First.File).second.empty() &&
        (!First.Problem.empty() || (Body.empty() && First.Fragments.empty() &&
                                    !Fragments.contains(First.File))))
      continue;
    if (First.Fragments.empty() && ProgramCounts[First.File] == 1 &&
        !Fragments.contains(First.File) && isPlain(Name)) {
      if (!Body.empty())
        Overrides[Body].push_back(StringRef(Name).contains('/') ? Name
                                                                : "/" + Name);
      continue;
    }
    Words Files;
    for (const std::string &Part : First.Fragments)
      Files.push_back(relative(Part, Root));
    Files.push_back(Name);
    Listed += list(Body.empty() ? "  - " : "  - files: ", Files) + Body;
  }

  std::string Text = "# How the host builds these kernels. 'clcheck init' "
                     "wrote this; it is yours to edit.\n";
  if (any_of(All, [](const Setup &Next) { return !Next.Macros.empty(); }))
    Text += "# Replace each guess with the value that the host passes.\n";
  Text += "version: 1\n";
  if (!Folders.empty())
    Text += options("options: ", Folders.takeVector());
  if (!Overrides.empty())
    Text += "\n# Options for single files.\noverrides:\n";
  for (const auto &[Body, Files] : Overrides)
    Text += list("  - files: ", Files) + Body;
  if (!Listed.empty())
    Text += "\n# Files and strings, in the order in which the host joins "
            "them.\nprograms:\n" +
            Listed;
  return Text;
}

} // namespace clcheck
