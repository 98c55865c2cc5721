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
  Expected<FactExpression> Length = FactExpression::parseLength(Text);
  if (!Length)
    return Length.takeError();
  const FactExpression &Known =
      Facts.Buffers.emplace(Name, *Length).first->second;
  if (Known != *Length)
    return failure("buffer={0}={1} contradicts buffer={0}={2}", Name, Text,
                   Known.text());
  return Error::success();
}

static Error addAssumption(LaunchFacts &Facts, StringRef Text) {
  Expected<FactExpression> Condition = FactExpression::parseCondition(Text);
  if (!Condition)
    return Condition.takeError();
  if (!is_contained(Facts.Assumptions, *Condition))
    Facts.Assumptions.push_back(*Condition);
  return Error::success();
}

static Error addSubGroupSize(uint64_t &Known, StringRef Text) {
  constexpr uint64_t Most = 1024;
  uint64_t Size = 0;
  if (!parseNumber(Text, Size) || Size < 1 || Size > Most)
    return failure("sub-group-size={0} is not a number from 1 to {1}", Text,
                   Most);
  if (Known && Known != Size)
    return failure("sub-group-size={0} contradicts sub-group-size={1}", Text,
                   Known);
  Known = Size;
  return Error::success();
}

Error LaunchFacts::add(StringRef Kind, StringRef Value) {
  constexpr uint64_t MostLocal = 1 << 16;
  if (Kind == "assume")
    return addAssumption(*this, Value);
  if (Kind == "sub-group-size")
    return addSubGroupSize(SubGroupSize, Value);
  if (Kind == "lockstep") {
    if (!Value.empty() && Value != "true" && Value != "false")
      return failure("lockstep is true or false, not '{0}'", Value);
    IsLockstep = Value != "false";
    return Error::success();
  }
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
    return failure(
        "unknown launch fact '{0}'{1}", Kind,
        didYouMean(Kind, {"local-size", "global-size", "global-offset", "arg",
                          "buffer", "assume", "sub-group-size", "lockstep"}));
  auto [Name, Text] = Value.split('=');
  if (Name.empty() || Text.empty())
    return failure("{0}={1} is not of the form {0}=NAME={2}", Kind, Value,
                   Kind == "arg" ? "INT" : "ELEMENTS");
  return Kind == "arg" ? addArgument(*this, Name.trim(), Text)
                       : addBuffer(*this, Name.trim(), Text);
}

LaunchFacts &LaunchFacts::ofKernel(StringRef Name) {
  for (LaunchFacts &Own : PerKernel)
    if (Own.Kernel == Name)
      return Own;
  return PerKernel.emplace_back(LaunchFacts{.Kernel = Name.str()});
}

void LaunchFacts::overrideWith(const LaunchFacts &Later) {
  // A kernel's own facts win over the general ones, but not over later ones.
  for (LaunchFacts &Own : PerKernel) {
    for (auto Size : {&LaunchFacts::LocalSize, &LaunchFacts::GlobalSize,
                      &LaunchFacts::GlobalOffset})
      if (Later.*Size)
        Own.*Size = std::nullopt;
    if (!Own.LocalSize && !Own.GlobalSize)
      Own.Dimensions = 0;
    if (Later.SubGroupSize)
      Own.SubGroupSize = 0;
    for (const auto &[Name, Value] : Later.Arguments)
      Own.Arguments.erase(Name);
    for (const auto &[Name, Length] : Later.Buffers)
      Own.Buffers.erase(Name);
  }
  for (const LaunchFacts &Own : Later.PerKernel)
    ofKernel(Own.Kernel).overrideWith(Own);
  for (const FactExpression &Condition : Later.Assumptions)
    if (!is_contained(Assumptions, Condition))
      Assumptions.push_back(Condition);
  if (Later.SubGroupSize)
    SubGroupSize = Later.SubGroupSize;
  IsLockstep |= Later.IsLockstep;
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
  for (const FactExpression &Condition : Assumptions)
    Words.push_back("assume=\"" + Condition.text() + "\"");
  if (SubGroupSize)
    Words.push_back("sub-group-size=" + utostr(SubGroupSize));
  if (IsLockstep)
    Words.emplace_back("lockstep");
  for (const LaunchFacts &Own : PerKernel)
    Words.push_back(Own.Kernel + "(" + join(Own.spelled(), " ") + ")");
  return Words;
}

std::optional<int64_t> LaunchFacts::valueOf(const Quantity &Named) const {
  auto SizeOf = [&](const std::optional<Extent> &Stated) {
    if (Dimensions && Named.Dimension >= Dimensions)
      return std::optional<int64_t>(1);
    return Stated ? std::optional<int64_t>((*Stated)[Named.Dimension])
                  : std::nullopt;
  };
  switch (Named.Is) {
  case Quantity::Kind::Argument:
    if (auto Stated = Arguments.find(Named.Name); Stated != Arguments.end())
      return Stated->second.trySExtValue();
    return std::nullopt;
  case Quantity::Kind::Length:
    if (auto Stated = Buffers.find(Named.Name); Stated != Buffers.end())
      return Stated->second.evaluate(
          std::bind_front(&LaunchFacts::valueOf, this));
    return std::nullopt;
  case Quantity::Kind::LocalSize:
    return SizeOf(LocalSize);
  case Quantity::Kind::GlobalSize:
    return SizeOf(GlobalSize);
  case Quantity::Kind::SubGroupSize:
    return SubGroupSize ? std::optional<int64_t>(SubGroupSize) : std::nullopt;
  case Quantity::Kind::Width:
  case Quantity::Kind::Height:
    if (auto Known = ImageSizes.find(Named.text()); Known != ImageSizes.end())
      return Known->second;
    return std::nullopt;
  }
  llvm_unreachable("unknown quantity");
}

std::string LaunchFacts::valuesIn(const FactExpression &Condition) const {
  std::vector<std::string> Values;
  for (const Quantity &Named : Condition.quantities())
    if (std::optional<int64_t> Value = valueOf(Named))
      if (std::string Next = formatv("{0} = {1}", Named.text(), *Value);
          !is_contained(Values, Next))
        Values.push_back(Next);
  return join(Values, ", ");
}

std::vector<FactExpression> LaunchFacts::brokenPromises() const {
  std::vector<FactExpression> Broken;
  for (const FactExpression &Condition : Promised)
    if (Condition.evaluate(std::bind_front(&LaunchFacts::valueOf, this)) == 0)
      Broken.push_back(Condition);
  return Broken;
}

bool LaunchFacts::constrains(const Quantity &Named) const {
  return any_of(Assumptions, [&](const FactExpression &Condition) {
    return Condition.mentions(Named);
  });
}

bool LaunchFacts::hasUniformGroups() const {
  return !LocalSize || !GlobalSize ||
         llvm::equal(*GlobalSize, *LocalSize,
                     [](uint64_t Global, uint64_t Local) {
                       return Global % Local == 0;
                     });
}

} // namespace clcheck
