#include "Analysis/Simulation/LaunchValues.h"
#include "Analysis/Simulation/Arithmetic.h"

using namespace llvm;

namespace clcheck {

using Kind = Quantity::Kind;

std::optional<size_t> LaunchValues::inputOf(const Quantity &Named) const {
  for (auto [Index, Chosen] : enumerate(Inputs))
    if (Model.Kernel.parameter(*Chosen.Passed).Name == Named.Name &&
        Chosen.Lane == (Named.Is == Kind::Height))
      return Index;
  return std::nullopt;
}

std::optional<int64_t>
LaunchValues::withoutAssumedLengths(const Quantity &Named) const {
  const auto &Buffers = Model.Kernel.Facts.Buffers;
  switch (Named.Is) {
  case Kind::LocalSize:
    return Run.Local[Named.Dimension];
  case Kind::GlobalSize:
    return Run.Global[Named.Dimension];
  case Kind::SubGroupSize:
    return Run.SubGroupSize;
  case Kind::Length:
    if (auto Stated = Buffers.find(Named.Name); Stated != Buffers.end())
      return Stated->second.evaluate(*this);
    return std::nullopt;
  default:
    std::optional<size_t> Index = inputOf(Named);
    return Index ? std::optional(Run.Inputs[*Index]) : std::nullopt;
  }
}

std::optional<int64_t> LaunchValues::leastLength(const Quantity &Named) const {
  std::optional<int64_t> Least;
  for (const FactExpression &Condition : Model.Kernel.Facts.Assumptions) {
    if (!Condition.mentions(Named))
      continue;
    auto Fails = [&](int64_t Length) {
      return Condition.evaluate([&](const Quantity &Asked) {
        return Asked == Named ? Length : withoutAssumedLengths(Asked);
      }) == 0;
    };
    for (int64_t Part : Condition.partialValues(
             std::bind_front(&LaunchValues::withoutAssumedLengths, this)))
      if (Part >= 0 && Part < INT64_MAX)
        for (int64_t Length : {Part, Part + 1})
          if (!Fails(Length) && Fails(Length - 1) && Fails(0))
            Least = std::max(Least.value_or(0), Length);
  }
  return Least;
}

std::optional<int64_t> LaunchValues::operator()(const Quantity &Named) const {
  std::optional<int64_t> Known = withoutAssumedLengths(Named);
  return Known || Named.Is != Kind::Length ? Known : leastLength(Named);
}

const FactExpression *LaunchValues::brokenAssumption() const {
  for (const FactExpression &Condition : Model.Kernel.Facts.Assumptions) {
    // One on a buffer of open length can be met by choosing that length.
    bool IsOpen = any_of(Condition.quantities(), [&](const Quantity &Named) {
      return !(*this)(Named).has_value();
    });
    if (Condition.evaluate(*this).value_or(IsOpen) == 0)
      return &Condition;
  }
  return nullptr;
}

uint64_t bitsOf(const Input &Chosen, int64_t Value) {
  unsigned Width = Chosen.Type->getScalarSizeInBits();
  return Chosen.Type->isIntegerTy()
             ? Value & maskTrailingOnes<uint64_t>(Width)
             : fromDouble(static_cast<double>(Value) / 2, Width);
}

} // namespace clcheck
