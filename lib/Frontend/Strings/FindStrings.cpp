#include "Frontend/Strings/FindStrings.h"
#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Scan/RawTokens.h"
#include "Frontend/Strings/Evaluate.h"
#include "Frontend/Strings/Templates.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace clcheck {

using OptionsAre = EmbeddedProgram::OptionsAre;

const EmbeddedProgram *HostStrings::find(StringRef Name) const {
  for (const EmbeddedProgram &Next :
       concat<const EmbeddedProgram>(Programs, Fragments))
    if (Next.Name == Name)
      return &Next;
  return nullptr;
}

std::vector<Location> kernelPlaces(const MappedText &Source) {
  std::vector<Location> Places;
  for (const KernelHead &Head : kernelHeads(Source.Text))
    Places.push_back(Source.placeOf(Head.Offset));
  return Places;
}

/// Apple's Metal has "kernel void" too.
static bool isMetal(const std::string &Text) {
  std::vector<RawToken> Tokens = rawTokens(Text);
  return any_of(zip(Tokens, drop_begin(Tokens)), [](const auto &Pair) {
    const auto &[First, Second] = Pair;
    return Second == "metal_stdlib" || (First == "[" && Second == "[") ||
           (First == "namespace" && Second == "metal");
  });
}

/// One for each set of options that it is built with.
static std::vector<EmbeddedProgram> buildsOf(const StringPool::Entry &Made,
                                             EmbeddedProgram Found) {
  std::vector<EmbeddedProgram> Builds;
  for (const std::optional<std::string> &Options : Made.Builds) {
    EmbeddedProgram &Next = Builds.emplace_back(Found);
    Next.Options = Options.value_or("");
    Next.Given = Options && Found.Given == OptionsAre::Unseen
                     ? OptionsAre::Known
                     : OptionsAre::Computed;
  }
  if (Builds.empty())
    Builds.push_back(std::move(Found));
  return Builds;
}

static void makeNamesUnique(HostStrings &Found) {
  StringSet<> Taken;
  for (EmbeddedProgram &Next :
       concat<EmbeddedProgram>(Found.Programs, Found.Fragments)) {
    std::string Stem = Next.Name;
    for (unsigned Number = 2; !Taken.insert(Next.Name).second; ++Number)
      Next.Name = Stem + "-" + utostr(Number);
  }
}

HostStrings findStrings(const Program &File) {
  StringSyntax Syntax = stringSyntaxOf(File.File);
  HostTokens Read = Syntax == StringSyntax::C ? preprocessedTokens(File)
                                              : scriptTokens(File, Syntax);
  StringPool Pool;
  evaluate(Read.Tokens, Syntax, Pool);
  HostStrings Found{.Suppressions = std::move(Read.Suppressions),
                    .Dependencies = std::move(Read.Dependencies)};
  for (const StringPool::Entry &Made : Pool.entries()) {
    bool IsFinal = !Made.IsUsed || !Made.Builds.empty();
    if (!IsFinal && Made.Name.empty())
      continue;
    MappedText Text = Made.text();
    StringRef Name = Made.Name;
    Name.consume_front("self.");
    EmbeddedProgram Next{Text.placeOf(0), withoutOuterHoles(Text), "",
                         StringRef(Text.Text).contains(Hole)
                             ? OptionsAre::Computed
                             : OptionsAre::Unseen,
                         Name.str()};
    std::vector<KernelHead> Heads = kernelHeads(Next.Source.Text);
    if (Heads.empty() || !IsFinal) {
      if (!Name.empty() && Text.Text.find_first_of(";#") != std::string::npos)
        Found.Fragments.push_back(std::move(Next));
      continue;
    }
    if (isMetal(Text.Text))
      continue;
    // Its first bytes may be those of a prelude that many share.
    Next.At = Next.Source.placeOf(Heads.front().Offset);
    if (Next.Name.empty())
      Next.Name = Heads.front().Name.empty() ? "kernel" : Heads.front().Name;
    for (EmbeddedProgram &Built : buildsOf(Made, std::move(Next)))
      if (none_of(Found.Programs, [&](const EmbeddedProgram &Known) {
            return Known.At.place() == Built.At.place() &&
                   Known.Source.Text == Built.Source.Text &&
                   Known.Options == Built.Options;
          }))
        Found.Programs.push_back(std::move(Built));
  }
  // CUDA's bindings have classes of the same names.
  if (Syntax == StringSyntax::Python &&
      StringRef(File.Text).contains("pyopencl"))
    for (auto [Name, Next] :
         zip(Read.Tokens, drop_begin(Read.Tokens, !Read.Tokens.empty())))
      if (generatesKernel(Name.spelling()) && Next == "(")
        Found.Programs.push_back({.At = Name.Value.placeOf(0),
                                  .Source = holeAt(Name.Value.placeOf(0)),
                                  .Name = Name.Value.Text});
  makeNamesUnique(Found);
  return Found;
}

} // namespace clcheck
