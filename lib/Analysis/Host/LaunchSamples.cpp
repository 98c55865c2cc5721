#include "Analysis/Host/LaunchSamples.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace clang;

namespace clcheck {

namespace {

/// Chooses values for the symbols of one launch.
class Sampler {
public:
  Sampler(const HostLaunch &Launch, const KernelSignature &Kernel,
          Terms &Numbers);

  std::vector<LaunchSample> samples();

private:
  void findRoundedSymbols();
  /// Each symbol is Factor times the unit, and Largest is LargestFactor times.
  std::optional<LaunchSample> sample(int64_t Factor, int64_t GroupSide,
                                     const Term *Largest = nullptr,
                                     int64_t LargestFactor = 0);
  std::optional<uint64_t> sizeOf(const Term *Size);
  bool addArgument(const HostLaunch::Argument &Given,
                   const KernelParameter &Wanted, RecordedArgument &Into);

  const HostLaunch &Launch;
  const KernelSignature &Kernel;
  Terms &Numbers;
  /// Those that get values: of the local size, and the others. An argument with
  /// any further symbol is left unknown.
  Symbols GroupSizes, Sizes;
  /// The range is rounded up from these, so the author expects them not to be
  /// multiples of the group's size.
  Symbols Rounded;
  /// A multiple of each small constant that the range is computed with.
  int64_t Unit = 16;
  Assignment Values;
};

} // namespace

static const Term *lengthOf(const HostLaunch::Argument &Given) {
  if (Given.Is == KernelArgument::Kind::Local)
    return Given.Bytes;
  return Given.Memory ? Given.Memory->Bytes : nullptr;
}

Sampler::Sampler(const HostLaunch &Launch, const KernelSignature &Kernel,
                 Terms &Numbers)
    : Launch(Launch), Kernel(Kernel), Numbers(Numbers) {
  for (const Term *Size : Launch.Local)
    GroupSizes.set_union(symbolsIn(Size));
  for (const Term *Size : Launch.Global)
    Sizes.set_union(symbolsIn(Size));
  // A length tells something only beside a range or an argument that is made of
  // the same symbols.
  Symbols Lengths;
  for (const HostLaunch::Argument &Given : Launch.Arguments)
    Lengths.set_union(symbolsIn(lengthOf(Given)));
  for (const HostLaunch::Argument &Given : Launch.Arguments)
    for (const auto &[Offset, Bytes, Number] : Given.Integers)
      for (const Term *Symbol : symbolsIn(Number))
        if (Lengths.contains(Symbol))
          Sizes.insert(Symbol);
  Sizes.set_subtract(GroupSizes);
  if (!GroupSizes.empty())
    Unit = 64;
  for (const Term *Size :
       llvm::concat<const Term *const>(Launch.Global, Launch.Local))
    forEachTerm(Size, [&](const Term &Part) {
      bool Divides = Part.Is == Term::Kind::Binary &&
                     (Part.Op == BO_Div || Part.Op == BO_Rem);
      const Term *Divisor = Divides ? Part.Operands[1] : &Part;
      int64_t Factor = Divisor->Is == Term::Kind::Real &&
                               Divisor->Real <= 1024 && Divisor->Real >= 1
                           ? int64_t(Divisor->Real)
                           : integerIn(Divisor).value_or(0);
      if ((Divides || llvm::is_contained(Launch.Local, &Part)) && 1 < Factor &&
          Factor <= 1024 && Unit <= 4096)
        Unit = std::lcm(Unit, Factor);
    });
  findRoundedSymbols();
}

void Sampler::findRoundedSymbols() {
  for (const Term *Size : Launch.Global)
    forEachTerm(Size, [&](const Term &Part) {
      const Term *Operand = Part.Operands[0];
      bool IsBinary = Part.Is == Term::Kind::Binary;
      // ceil(n / 64.0), (n + 63) / 64, (n + 63) & ~63, or a test of n % 64.
      if (Part.Is == Term::Kind::Ceil || (IsBinary && Part.Op == BO_Rem) ||
          (IsBinary && llvm::is_contained({BO_Div, BO_Shr, BO_And}, Part.Op) &&
           Operand->Is == Term::Kind::Binary &&
           BinaryOperator::isAdditiveOp(Operand->Op)))
        Rounded.set_union(symbolsIn(Operand));
    });
  // Such as the next power of two.
  Rounded.remove_if(std::mem_fn(&Term::IsComputed));
}

/// Empty if it has no value, or one that an int in the host may not hold.
std::optional<uint64_t> Sampler::sizeOf(const Term *Size) {
  std::optional<int64_t> Known = Numbers.evaluate(Size, Values);
  if (!Known || *Known < 0 || (*Known > INT32_MAX && !Size->isConstant()))
    return std::nullopt;
  return *Known;
}

bool Sampler::addArgument(const HostLaunch::Argument &Given,
                          const KernelParameter &Wanted,
                          RecordedArgument &Into) {
  using Kind = KernelArgument::Kind;
  auto HasValue = [&](const Term *Number) {
    return Number && llvm::all_of(symbolsIn(Number), [&](const Term *Symbol) {
             return Values.contains(Symbol);
           });
  };
  if (Given.Is == Kind::Value && Wanted.Is == KernelParameter::Kind::Value &&
      Wanted.Holds && Wanted.Holds->Size == integerIn(Given.Bytes)) {
    Into.Is = RecordedArgument::Kind::Value;
    Into.Contents.assign(Wanted.Holds->Size, -1);
    for (const auto &[Offset, Bytes, Number] : Given.Integers)
      if (std::optional<int64_t> Known = Numbers.evaluate(Number, Values))
        for (uint64_t Index = 0; Index < std::min<uint64_t>(Bytes, 8); ++Index)
          Into.Contents[Offset + Index] = uint8_t(*Known >> 8 * Index);
    return true;
  }
  bool IsLocal =
      Given.Is == Kind::Local && Wanted.Is == KernelParameter::Kind::Local;
  if (!IsLocal &&
      (Given.Is != Kind::Memory || Wanted.Is != KernelParameter::Kind::Buffer))
    return true;
  Into.Is =
      IsLocal ? RecordedArgument::Kind::Local : RecordedArgument::Kind::Buffer;
  Into.Memory = llvm::find_if(Launch.Arguments,
                              [&](const HostLaunch::Argument &Other) {
                                return Other.Memory == Given.Memory;
                              }) -
                Launch.Arguments.begin();
  // A fixed buffer may be all that the real sizes need. Local memory goes by
  // the group's size alone.
  const Term *Bytes = lengthOf(Given);
  if (!HasValue(Bytes) || !Wanted.Holds ||
      (Bytes->isConstant() && !(IsLocal ? GroupSizes.empty() : Values.empty())))
    return true;
  Into.Bytes = sizeOf(Bytes).value_or(0);
  return Into.Bytes != 0;
}

std::optional<LaunchSample> Sampler::sample(int64_t Factor, int64_t GroupSide,
                                            const Term *Largest,
                                            int64_t LargestFactor) {
  Values.clear();
  for (const Term *Symbol : GroupSizes)
    Values[Symbol] = GroupSide;
  for (const Term *Symbol : Sizes)
    Values[Symbol] = Unit * (Symbol == Largest ? LargestFactor : Factor) +
                     Rounded.contains(Symbol);
  if (llvm::any_of(Launch.Conditions, [&](const Term *Holds) {
        return Numbers.evaluate(Holds, Values) == 0;
      }))
    return std::nullopt;

  LaunchSample Made{{Kernel.Name}, !Values.empty()};
  for (auto [From, Into] : {std::pair(&Launch.Global, &Made.Launch.Global),
                            {&Launch.Local, &Made.Launch.Local},
                            {&Launch.Offset, &Made.Launch.Offset}})
    for (const Term *Size : *From) {
      std::optional<uint64_t> Known = sizeOf(Size);
      if (!Known || (!*Known && From != &Launch.Offset))
        return std::nullopt;
      Into->push_back(*Known);
    }
  for (auto [Global, Local] : llvm::zip(Made.Launch.Global, Made.Launch.Local))
    if (Global % Local && !Values.empty())
      return std::nullopt;
  for (auto [Given, Wanted] : llvm::zip(Launch.Arguments, Kernel.Parameters))
    if (!addArgument(Given, Wanted, Made.Launch.Arguments.emplace_back()))
      return std::nullopt;
  std::vector<std::string> Named;
  for (const Term *Symbol : llvm::concat<const Term *const>(Sizes, GroupSizes))
    if (!Symbol->Name.empty())
      Named.push_back(llvm::formatv("{0} = {1}", Symbol->Name, Values[Symbol]));
  Made.Values = llvm::join(Named, ", ");
  return Made;
}

std::vector<LaunchSample> Sampler::samples() {
  constexpr size_t MostSymbols = 6;
  // The host has chosen a group that suits the kernel, and a sample may not.
  if (Launch.Global.empty() || Launch.ShortList || Sizes.size() > MostSymbols ||
      (Kernel.RequiredGroup && !GroupSizes.empty()))
    return {};
  int64_t LargeSide = Launch.Local.size() == 1 ? 64 : 8;
  std::vector<std::optional<LaunchSample>> All = {sample(1, LargeSide)};
  if (!Values.empty())
    All.push_back(sample(4, 2));
  for (const Term *Symbol : Sizes) {
    All.emplace_back();
    for (int64_t Factor = 1 << 16; Factor >= 16 && !All.back(); Factor /= 16)
      All.back() = sample(1, LargeSide, Symbol, Factor);
  }
  std::vector<LaunchSample> Made;
  for (std::optional<LaunchSample> &Next : All) {
    if (!Next)
      return {};
    Made.push_back(std::move(*Next));
  }
  return Made;
}

LaunchOutcome outcomeOf(const HostLaunch &Launch, const HostFacts &Host) {
  std::optional<LaunchOutcome> Common;
  for (const KernelSignature *Kernel : Launch.Kernel->Kernels) {
    std::vector<LaunchSample> Samples =
        Sampler(Launch, *Kernel, Host.trace().Numbers).samples();
    if (Samples.empty())
      return {};
    for (const LaunchSample &Sample : Samples) {
      std::vector<LaunchFault> Faults =
          Host.Kernels->faultsOf(*Kernel, Sample.Launch);
      if (!Common)
        Common = {Sample, Faults};
      llvm::erase_if(Common->Faults, [&](const LaunchFault &Known) {
        return llvm::none_of(Faults, [&](const LaunchFault &Next) {
          return Next.Effect == Known.Effect;
        });
      });
      if (Common->Faults.empty())
        return {};
    }
  }
  return Common.value_or(LaunchOutcome());
}

} // namespace clcheck
