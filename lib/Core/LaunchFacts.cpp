#include "Core/LaunchFacts.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

std::string formatExtent(const Extent &Size, unsigned Dimensions) {
  return formatv("{0:$[,]}",
                 make_range(Size.begin(), Size.begin() + Dimensions));
}

unsigned dimensionsOf(const Extent &Size) {
  if (Size[2] > 1)
    return 3;
  return Size[1] > 1 ? 2 : 1;
}

/// Omitted dimensions are Least, which is also the smallest value allowed.
static Error addExtent(std::optional<Extent> &Known, StringRef Kind,
                       StringRef Text, uint64_t Least, uint64_t Most) {
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, ',');
  Extent Size = {Least, Least, Least};
  bool Valid = Parts.size() <= Size.size();
  for (auto [Part, Number] : zip(Parts, Size))
    Valid &= parseNumber(Part, Number) && Least <= Number && Number <= Most;
  if (!Valid)
    return failure(
        "{0}={1} is not X, X,Y or X,Y,Z with numbers from {2} to {3}", Kind,
        Text, Least, Most);
  if (Known && *Known != Size)
    return failure("{0}={1} contradicts {0}={2}", Kind, Text,
                   formatExtent(*Known, std::max<unsigned>(dimensionsOf(*Known),
                                                           Parts.size())));
  Known = Size;
  return Error::success();
}

static Error addArgument(LaunchFacts &Facts, StringRef Name, StringRef Text) {
  StringRef Digits = Text.trim();
  bool Negative = Digits.consume_front("-");
  uint64_t Magnitude = 0;
  if (!parseNumber(Digits, Magnitude))
    return failure("arg={0}={1}: '{1}' is not an integer", Name, Text);
  APInt Value(LaunchFacts::ArgumentBits, Magnitude);
  if (Negative)
    Value.negate();
  const APInt &Known = Facts.Arguments.emplace(Name, Value).first->second;
  if (Known != Value)
    return failure("arg={0}={1} contradicts arg={0}={2}", Name, Text,
                   toString(Known, 10, /*Signed=*/true));
  return Error::success();
}

static Error addBuffer(LaunchFacts &Facts, StringRef Name, StringRef Text) {
  Expected<SizeExpression> Length = SizeExpression::parse(Text);
  if (!Length)
    return Length.takeError();
  const SizeExpression &Known =
      Facts.Buffers.emplace(Name, *Length).first->second;
  if (Known != *Length)
    return failure("buffer={0}={1} contradicts buffer={0}={2}", Name, Text,
                   Known.text());
  return Error::success();
}

Error LaunchFacts::add(StringRef Kind, StringRef Value) {
  constexpr uint64_t MostLocal = 1 << 16;
  if (Kind == "local-size" || Kind == "global-size") {
    if (Error Bad = Kind == "local-size"
                        ? addExtent(LocalSize, Kind, Value, 1, MostLocal)
                        : addExtent(GlobalSize, Kind, Value, 1, LargestRange))
      return Bad;
    Dimensions = std::max<unsigned>(Dimensions, Value.count(',') + 1);
    return Error::success();
  }
  if (Kind == "global-offset")
    return addExtent(GlobalOffset, Kind, Value, 0, LargestRange);
  if (Kind != "arg" && Kind != "buffer")
    return failure("unknown launch fact '{0}'{1}", Kind,
                   didYouMean(Kind, {"local-size", "global-size",
                                     "global-offset", "arg", "buffer"}));
  auto [Name, Text] = Value.split('=');
  if (Name.empty() || Text.empty())
    return failure("{0}={1} is not of the form {0}=NAME={2}", Kind, Value,
                   Kind == "arg" ? "INT" : "ELEMENTS");
  return Kind == "arg" ? addArgument(*this, Name.trim(), Text)
                       : addBuffer(*this, Name.trim(), Text);
}

void LaunchFacts::overrideWith(const LaunchFacts &Later) {
  bool KeepsSize =
      (LocalSize && !Later.LocalSize) || (GlobalSize && !Later.GlobalSize);
  Dimensions = std::max(KeepsSize ? Dimensions : 0, Later.Dimensions);
  for (auto Size : {&LaunchFacts::LocalSize, &LaunchFacts::GlobalSize,
                    &LaunchFacts::GlobalOffset})
    if (Later.*Size)
      this->*Size = Later.*Size;
  for (const auto &[Name, Value] : Later.Arguments)
    Arguments.insert_or_assign(Name, Value);
  for (const auto &[Name, Length] : Later.Buffers)
    Buffers.insert_or_assign(Name, Length);
}

std::vector<std::string> LaunchFacts::spelled() const {
  std::vector<std::string> Words;
  if (LocalSize)
    Words.push_back("local-size=" + formatExtent(*LocalSize, Dimensions));
  if (GlobalSize)
    Words.push_back("global-size=" + formatExtent(*GlobalSize, Dimensions));
  if (GlobalOffset)
    Words.push_back("global-offset=" + formatExtent(*GlobalOffset, 3));
  for (const auto &[Name, Value] : Arguments)
    Words.push_back("arg=" + Name + "=" + toString(Value, 10, /*Signed=*/true));
  for (const auto &[Name, Length] : Buffers)
    Words.push_back("buffer=" + Name + "=" + Length.text());
  return Words;
}

bool LaunchFacts::hasUniformGroups() const {
  return !LocalSize || !GlobalSize ||
         llvm::equal(*GlobalSize, *LocalSize,
                     [](uint64_t Global, uint64_t Local) {
                       return Global % Local == 0;
                     });
}

} // namespace clcheck
