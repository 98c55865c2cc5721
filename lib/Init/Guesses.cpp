#include "Init/Guesses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

using Kind = MissingName::Kind;
using Values = std::vector<std::string>;

static bool matches(StringRef Name, StringRef Pattern) {
  return Regex(Pattern, Regex::IgnoreCase).match(Name);
}

static Values typesFor(StringRef Name) {
  // Hosts often name the macro after what it stands for, as in "uchar_t".
  static const Regex Builtin("^(u?(char|short|int|long)|float)[0-9]*");
  if (SmallVector<StringRef, 3> Parts; Builtin.match(Name, &Parts))
    return {Parts[0].str(), "float", "int", "float4", "int4"};
  StringRef Lanes = Name.substr(Name.find_last_not_of("0123456789") + 1);
  if (is_contained({"2", "3", "4", "8", "16"}, Lanes))
    return {("float" + Lanes).str(), "float", ("int" + Lanes).str(), "int"};
  if (matches(Name, "dim|idx|index|size|count|offset|key"))
    return {"int", "float", "uchar", "int4"};
  return {"float", "int", "uchar", "float4", "float2", "int4"};
}

/// XX, YDIM and AXIS_Z tell which dimension they are.
static Values indicesFor(StringRef Name) {
  if (matches(Name, "^y|_y$"))
    return {"1", "0", "2"};
  if (matches(Name, "^z|_z$"))
    return {"2", "1", "0"};
  return {"0", "1", "2"};
}

static Values numbersFor(StringRef Name, Kind Use) {
  if (matches(Name, "warp|wave|simd|sub_?group"))
    return {"32", "64", "16", "8", "1"};
  if (Use != Kind::Length &&
      matches(Name,
              "(^|_)(pad|offset|idx|index|zero|init|anchor)|idx$|^an[xy]$"))
    return {"0", "1", "2"};
  if (matches(Name, "^n?_?dims?$"))
    return {"3", "2", "1", "4"};
  if (matches(Name, "^(is|use|has|same)_"))
    return {"1", "0"};
  // The bytes of one element.
  if (matches(Name, "^(p|t|src|dst|elem|pix|pixel|type)_?(sz|size)$"))
    return {"4", "1", "16", "8", "2"};
  // A group holds whole waves, and whole teams of work-items.
  if (matches(Name, "group_?size|threads_?per_?(group|block)"))
    return {"64", "256", "128", "32", "16", "1"};
  if (matches(Name, "threads_?per"))
    return {"16", "32", "4", "64", "1"};
  if (matches(Name, "per|radius|stride|step|^.{0,3}cn$|chan"))
    return {"1", "2", "4", "3", "16"};
  // Half of a window, which must fit into the whole.
  if (matches(Name, "half|size2$"))
    return {"2", "1", "4", "16"};
  if (matches(Name, "order|degree"))
    return {"4", "2", "3", "1"};
  if (matches(Name, "pitch"))
    return {"1024", "65536", "64", "1"};
  if (Use == Kind::Dividend)
    return {"64", "128", "256", "32", "16", "4"};
  if (Use == Kind::Length ||
      matches(Name, "size|dim|wg|group|block|blk|tile|width|bins|len"))
    return {"16", "64", "32", "256", "8", "4", "1"};
  return {"1", "4", "16", "64", "2", "3"};
}

static Values guessesFor(const MissingName &Missing, size_t Position) {
  // These are a vendor's, and no host defines them.
  if (matches(Missing.Name,
              "^(amd|arm|intel|qcom|clk?)_|^__builtin|"
              "^(u?(char|short|int|long)|half|float|double)[0-9]+$"))
    return {};
  switch (Missing.Is) {
  case Kind::Number:
  case Kind::Dividend:
  case Kind::Length:
    return numbersFor(Missing.Name, Missing.Is);
  case Kind::Label:
    return {utostr(Position)};
  case Kind::Index:
    return indicesFor(Missing.Name);
  case Kind::Elements:
    // Long enough for any filter's taps.
    return {"[1023]=1", "1"};
  case Kind::Type:
    return typesFor(Missing.Name);
  case Kind::Qualifier:
    return {"", "float"};
  case Kind::Conversion:
    if (!matches(Missing.Name, "conv|cvt|cast|^to|^as_"))
      return {};
    // With no value, the call's parentheses are left around its argument.
    return {"", "convert_float", "convert_int", "convert_float4",
            "convert_int4"};
  case Kind::Function:
    // What a reduction or an element-wise kernel applies.
    return matches(Missing.Name, "op$") ? Values{"max"} : Values();
  case Kind::Pasted:
    return {};
  }
  llvm_unreachable("unknown kind of name");
}

std::optional<MacroChoice> valueFor(const MissingName &Missing, size_t Position,
                                    const ProjectIndex &Project,
                                    StringRef File) {
  Values Guesses = guessesFor(Missing, Position);
  bool IsNumber = Missing.Is <= Kind::Length;
  std::vector<ProjectIndex::Setting> Settings =
      Project.settingsOf(Missing.Name, File);
  if (IsNumber && !Settings.empty() && Settings.front().IsFloat)
    Guesses = {"1.0f"};
  for (const ProjectIndex::Setting &Next : Settings) {
    if (!Next.Value || !(Next.IsOption || IsNumber))
      continue;
    // A file that also computes the value may mean this one for another kernel.
    bool IsCertain = none_of(Settings, [&](const ProjectIndex::Setting &Other) {
      return Next.IsOption && !Other.Value && Other.At.File == Next.At.File;
    });
    if (!IsCertain)
      Guesses.insert(Guesses.begin(), *Next.Value);
    return MacroChoice{Missing.Name,
                       *Next.Value,
                       IsCertain ? MacroChoice::Source::Host
                                 : MacroChoice::Source::Guess,
                       Next.At,
                       Guesses,
                       Missing.Is == Kind::Length};
  }
  if (Guesses.empty())
    return std::nullopt;
  return MacroChoice{.Name = Missing.Name,
                     .Value = Guesses.front(),
                     .Alternatives = Guesses,
                     .IsLength = Missing.Is == Kind::Length};
}

} // namespace clcheck
