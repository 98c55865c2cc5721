#include "Analysis/Proof/SymbolicItem.h"

using namespace llvm;

namespace clcheck {

Polynomial SymbolicItem::unknown(const Twine &Name, Spread Differs,
                                 IntegerRange Range,
                                 std::optional<Polynomial> Most) {
  if (Most)
    Range.High = std::clamp(Most->range().High, Range.Low, Range.High);
  return Terms.unknown({.Name = Name.str(),
                        .Range = Range,
                        .Most = std::move(Most),
                        .Tag = static_cast<uint8_t>(Differs)});
}

Polynomial SymbolicItem::query(Query Asks, unsigned Dimension) {
  IntegerRange Range =
      rangeOf(Model.Bounds.ofQuery(Asks, Dimension), /*IsSigned=*/false);
  if (Dimension > 2)
    return Range.Low;
  auto Of = [&](Query Other) { return query(Other, Dimension); };
  auto Below = [&](const Polynomial &End, Spread Differs) {
    return unknown(formatv("#{0}.{1}", static_cast<unsigned>(Asks), Dimension),
                   Differs, Range, End - 1);
  };
  auto Linear = [&](Query Id, Query Size) {
    Polynomial Sum;
    for (unsigned Next : {2, 1, 0})
      Sum = Sum * query(Size, Next) + query(Id, Next) -
            (Id == Query::GlobalId ? query(Query::GlobalOffset, Next) : 0);
    return Sum;
  };
  auto Volume = [&] {
    return Launch.localSize(0) * Launch.localSize(1) * Launch.localSize(2);
  };
  switch (Asks) {
  case Query::GlobalId:
    if (Launch.hasGroups())
      return Of(Query::GroupId) * Launch.localSize(Dimension) +
             Of(Query::LocalId) + Of(Query::GlobalOffset);
    return Below(Launch.globalSize(Dimension) + Of(Query::GlobalOffset),
                 Spread::Item);
  case Query::LocalId:
    return Below(Of(Query::LocalSize), Spread::Item);
  case Query::GroupId:
    return Below(Launch.groups(Dimension), Spread::Group);
  case Query::GlobalSize:
    return Launch.globalSize(Dimension);
  case Query::LocalSize:
    if (!Model.Kernel.Facts.hasUniformGroups())
      return Terms.minimum(Launch.localSize(Dimension),
                           Launch.globalSize(Dimension) -
                               Of(Query::GroupId) *
                                   Launch.localSize(Dimension));
    [[fallthrough]];
  case Query::EnqueuedLocalSize:
    return Launch.localSize(Dimension);
  case Query::NumGroups:
    return Launch.groups(Dimension);
  case Query::GlobalOffset:
    return Range.Low;
  case Query::WorkDim:
    return Below(4, Spread::Launch);
  case Query::GlobalLinearId:
    return Linear(Query::GlobalId, Query::GlobalSize);
  case Query::LocalLinearId:
    return Linear(Query::LocalId, Query::LocalSize);
  case Query::MaxSubGroupSize:
    return Launch.valueOf({Quantity::Kind::SubGroupSize});
  case Query::NumSubGroups:
    return Below(Volume() + 1, Spread::Group);
  case Query::SubGroupId:
    return Below(Of(Query::NumSubGroups), Spread::SubGroup);
  case Query::SubGroupSize:
    return Below(Of(Query::MaxSubGroupSize) + 1, Spread::SubGroup);
  case Query::SubGroupLocalId:
    return Below(Of(Query::SubGroupSize), Spread::Item);
  case Query::None:
    break;
  }
  llvm_unreachable("no work-item function");
}

/// Only the last sub-group may be smaller. Which work-items share one is the
/// implementation's choice.
Formula SymbolicItem::subGroupFacts() {
  if (!Model.Kernel.Facts.hasUniformGroups())
    return Terms.truth(true);
  return Terms.atLeast(
      Launch.localSize(0) * Launch.localSize(1) * Launch.localSize(2),
      query(Query::SubGroupId, 0) * query(Query::MaxSubGroupSize, 0) +
          query(Query::SubGroupSize, 0));
}

} // namespace clcheck
