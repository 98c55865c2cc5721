#include "Analysis/Witness/GroupSizes.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

namespace {

class SizeList {
public:
  SizeList(const KernelModel &Model, const LaunchShape &Shape)
      : Model(Model), Shape(Shape) {}

  void add(const Extent &Size) {
    if (std::optional<Extent> Sensible = Shape.sensibleGroup(Size);
        Sensible && !is_contained(Sizes, *Sensible))
      Sizes.push_back(*Sensible);
  }
  /// Lengths are for the dimensions in Used, in their order.
  void add(ArrayRef<unsigned> Used, const Extent &Lengths) {
    Extent Size = {1, 1, 1};
    for (auto [Dimension, Length] : zip(Used, Lengths))
      Size[Dimension] = Length;
    add(Size);
  }
  void addLoopSteps(ArrayRef<unsigned> Used);
  void addArraySides(ArrayRef<unsigned> Used);
  void addCombinations(ArrayRef<unsigned> Used, ArrayRef<uint64_t> Lengths);

  std::vector<Extent> Sizes;

private:
  bool movesWithLoop(const Access &Made) const {
    ValueSet Parts;
    collectOperands(*Made.Pointer, Parts);
    return any_of(make_filter_range(Parts, IsaPred<PHINode>),
                  [&](const Value *Phi) {
                    return Model.Flow.loopCarrying(*cast<PHINode>(Phi));
                  });
  }

  const KernelModel &Model;
  const LaunchShape &Shape;
};

} // namespace

/// "for (i = get_local_id(0); i < n; i += 64)" is written for 64 work-items.
void SizeList::addLoopSteps(ArrayRef<unsigned> Used) {
  for (const Loop *Around : Model.Flow.Loops.getLoopsInPreorder()) {
    if (Used.size() != 1 || !Around->getLoopPreheader() ||
        !Around->getLoopLatch())
      continue;
    for (const PHINode &Counter : Around->getHeader()->phis()) {
      const Value *Start =
          Counter.getIncomingValueForBlock(Around->getLoopPreheader());
      while (isa<CastInst>(Start))
        Start = cast<CastInst>(Start)->getOperand(0);
      if (uint64_t Step = 0;
          queryOf(*Start) == Query::LocalId &&
          match(Counter.getIncomingValueForBlock(Around->getLoopLatch()),
                m_Add(m_Specific(&Counter), m_ConstantInt(Step))) &&
          Step >= 4)
        add(Used, {Step, 1, 1});
    }
  }
}

/// Local arrays are mostly as large as a group, give or take a halo.
void SizeList::addArraySides(ArrayRef<unsigned> Used) {
  for (const MemoryObject &Object : Model.Memory.objects()) {
    if (Object.Space != AddressSpace::Local || !Object.Declared ||
        Object.Declared->Lengths.empty() || Object.Declared->Lengths.back() < 4)
      continue;
    ArrayRef<uint64_t> Sides = Object.Declared->Lengths;
    uint64_t Width = bit_floor(Sides.back());
    // One that loops fill says little, and large groups are slow to run.
    if (Used.size() <= 1 &&
        all_of(Model.Memory.to(Object), [&](const Access *Made) {
          return !Made->writes() || movesWithLoop(*Made);
        }))
      Width = std::min<uint64_t>(Width, 64);
    uint64_t Root = uint64_t(1) << Log2_64(Width) / 2;
    if (Used.size() <= 1 || Sides.size() > 1)
      add(Used, {Width, bit_floor(Sides.take_back(2).front()), 2});
    else
      add(Used, {Width / Root, Root, 2});
  }
}

void SizeList::addCombinations(ArrayRef<unsigned> Used,
                               ArrayRef<uint64_t> Lengths) {
  for (uint64_t Length : Lengths)
    add(Used, {Length, Length, std::min<uint64_t>(Length, 4)});
  if (Used.size() <= 1)
    return;
  add(Used, {2, 2, 2});
  for (uint64_t Length : Lengths) {
    for (uint64_t Other : {1, 2, 4, 8, 16}) {
      if (Length * Other > 256 && Other > 1)
        continue;
      add(Used, {Length, Other, Shape.readsLocalId(2) ? 2U : 1U});
      add(Used, {Other, Length, Shape.readsLocalId(2) ? 2U : 1U});
    }
  }
}

/// Count as a product of the lengths in Dimensions, as alike as can be.
static Extent factored(uint64_t Count, ArrayRef<unsigned> Dimensions) {
  Extent Size = {1, 1, 1};
  for (; !Dimensions.empty(); Dimensions = Dimensions.drop_back()) {
    uint64_t &Length = Size[Dimensions.back()];
    for (uint64_t Factor = 2;
         std::pow(Factor, Dimensions.size()) <= static_cast<double>(Count);
         ++Factor)
      if (Count % Factor == 0)
        Length = Factor;
    Count /= Length;
  }
  return Size;
}

static SmallVector<unsigned, 3>
dimensionsWithLocalId(const LaunchShape &Shape) {
  return SmallVector<unsigned, 3>(make_filter_range(
      seq(3U), std::bind_front(&LaunchShape::readsLocalId, &Shape)));
}

std::optional<Extent> groupOfOddArray(const KernelModel &Model,
                                      const LaunchShape &Shape) {
  constexpr uint64_t WidestHalo = 8;
  if (Model.Kernel.Facts.LocalSize || !Shape.tileShapes().empty())
    return std::nullopt;
  for (const MemoryObject &Object : Model.Memory.objects()) {
    if (Object.Space != AddressSpace::Local || !Object.Declared || !Object.Size)
      continue;
    uint64_t Count = *Object.Size / Object.elementSize();
    if (Count <= LargestGroup && Count > bit_floor(Count) + WidestHalo)
      return Shape.sensibleGroup(factored(Count, dimensionsWithLocalId(Shape)));
  }
  return std::nullopt;
}

/// For any one dimension.
static SmallVector<uint64_t, 16> lengthsToTry(const KernelModel &Model,
                                              const LaunchShape &Shape,
                                              ArrayRef<int64_t> Constants) {
  constexpr size_t MostLengths = 48;
  const LaunchFacts &Facts = Model.Kernel.Facts;
  SmallSetVector<uint64_t, 16> Lengths;
  for (const FactExpression &Condition : Facts.Assumptions)
    for (int64_t Part : Condition.partialValues(
             std::bind_front(&LaunchFacts::valueOf, &Facts)))
      if (Part > 1 && Part <= static_cast<int64_t>(LargestGroup))
        Lengths.insert(Part);
  for (uint64_t Length = 4;
       Length <= (Shape.dependsOnGroups() ? LargestGroup : 8); Length *= 2)
    Lengths.insert(Length);
  for (const MemoryObject &Object : Model.Memory.objects()) {
    for (uint64_t Side : Object.Declared ? ArrayRef(Object.Declared->Lengths)
                                         : ArrayRef<uint64_t>()) {
      // Fewer than four work-items only if some array is that short.
      if (Side < 4 || Object.Space == AddressSpace::Local)
        Lengths.insert(Side);
      for (uint64_t Near :
           {Side - 1, Side - 2, Side - 4, Side / 2, Side / 3, Side / 4})
        if (Object.Space == AddressSpace::Local && Near >= 4 && Near < Side)
          Lengths.insert(Near);
    }
  }
  for (int64_t Number : Constants)
    if (Shape.dependsOnGroups() && Number >= 4 && Lengths.size() < MostLengths)
      Lengths.insert(Number);
  return Lengths.takeVector();
}

std::vector<Extent> groupSizesToTry(const KernelModel &Model,
                                    const LaunchShape &Shape,
                                    ArrayRef<int64_t> Constants) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  if (Facts.LocalSize)
    return {*Facts.LocalSize};
  SmallVector<unsigned, 3> Parallel(make_filter_range(
      seq(3U), std::bind_front(&LaunchShape::isParallelIn, &Shape)));
  // A kernel that shares work out by some local ids is likely to have groups
  // that are one item thick in the other dimensions.
  SmallVector<unsigned, 3> Shared = dimensionsWithLocalId(Shape);
  if (Shared.empty())
    Shared = Parallel;

  SizeList List(Model, Shape);
  List.addLoopSteps(Shared);
  for (const Extent &Size : Shape.tileShapes())
    List.add(Size);
  List.addArraySides(Shared);
  List.add(Shared, {Shared.size() <= 1 ? 8U : 4U, 4, 2});
  SmallVector<uint64_t, 16> Lengths = lengthsToTry(Model, Shape, Constants);
  List.addCombinations(Shared, Lengths);
  List.addCombinations(Parallel, Lengths);
  // A stated range may have no such divisor.
  for (uint64_t Length = 2;
       Facts.GlobalSize && List.Sizes.empty() && Length <= LargestGroup;
       ++Length)
    for (uint64_t Other : {uint64_t(1), Length})
      List.add(Parallel, {Length, Other, 1});
  if (List.Sizes.empty())
    return {{1, 1, 1}};
  return std::move(List.Sizes);
}

} // namespace clcheck
