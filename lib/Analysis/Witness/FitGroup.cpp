#include "Analysis/Witness/SearchState.h"

using namespace llvm;

namespace clcheck {

/// What becomes of a work-item for which the kernel has no place: it leaves an
/// array, or stores where another does.
static bool showsSurplus(const FaultKey &Key) {
  return Key.Kind == FaultKind::OutOfBounds ||
         (Key.Kind == FaultKind::RaceInGroup && isa<StoreInst>(Key.At) &&
          isa<StoreInst>(Key.Other));
}

/// The largest group that has no such work-item, by bisection in one dimension
/// after the other. It finds sizes that the source holds only as a difference
/// or a product. Empty if the kernel sets no limit.
std::optional<Extent> Search::largestFittingGroup(const Launch &Base) {
  // Such faults come early.
  constexpr uint64_t MostSteps = 150'000;
  const LaunchShape &Shape = Space.shape();
  Extent Size = {1, 1, 1};
  for (auto [Dimension, Length] : enumerate(Size))
    Length += Shape.readsLocalId(Dimension);
  if (Model.Kernel.Facts.LocalSize || Model.Kernel.Facts.GlobalSize ||
      Shape.sensibleGroup(Size) != Size)
    return std::nullopt;
  Plan Brief{.Among = Plan::Groups::First, .MostSteps = MostSteps};
  Trial Smallest = simulate(Space.reshaped(Base, Size), Brief);
  auto IsNew = [&](const FaultKey &Key) {
    return showsSurplus(Key) && !Smallest.find(Key);
  };
  Brief.EndsAt = IsNew;
  bool HasLimit = false;
  for (unsigned Dimension : seq(3U)) {
    auto Fits = [&](uint64_t Length) {
      Extent Wider = Size;
      Wider[Dimension] = Length;
      if (Shape.sensibleGroup(Wider) != Wider)
        return false;
      bool IsOverfull =
          any_of(simulate(Space.reshaped(Base, Wider), Brief).Faults,
                 [&](const Fault &Seen) { return IsNew(Seen.Key); });
      HasLimit |= IsOverfull;
      return !IsOverfull;
    };
    if (Shape.readsLocalId(Dimension))
      Size[Dimension] =
          *partition_point(seq<uint64_t>(3, LargestGroup + 2), Fits) - 1;
  }
  return HasLimit ? std::optional(Size) : std::nullopt;
}

} // namespace clcheck
