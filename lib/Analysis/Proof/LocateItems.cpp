#include "Analysis/Proof/LocateItems.h"

using namespace llvm;

namespace clcheck {

static Polynomial idOf(ProofState &State, unsigned Dimension) {
  return State.Item.query(Query::GlobalId, Dimension) -
         State.Item.query(Query::GlobalOffset, Dimension);
}

/// The first id that is not too low, or else the last one.
static int64_t bisect(const ProofState &State, unsigned Dimension,
                      function_ref<bool(int64_t)> IsTooLow) {
  Extent Range = State.Model.Kernel.Facts.GlobalSize.value_or(Extent{1, 1, 1});
  auto Ids = seq(static_cast<int64_t>(Range[Dimension]) - 1);
  return partition_point(Ids, IsTooLow) - Ids.begin();
}

Extent firstItemWith(ProofState &State, Formula Holds) {
  Algebra &Terms = State.Terms;
  Extent Item = {0, 0, 0};
  for (unsigned Dimension : {2, 1, 0}) {
    Polynomial Id = idOf(State, Dimension);
    int64_t First = bisect(State, Dimension, [&](int64_t Most) {
      return !State.refute(Terms.all({Holds, Terms.atLeast(Most, Id)}), {});
    });
    Holds = Terms.all({Holds, Terms.equal(Id, First)});
    Item[Dimension] = First;
  }
  return Item;
}

Extent lastItemAt(ProofState &State, Block Member) {
  Extent Item = {0, 0, 0};
  for (unsigned Dimension : seq(3U))
    Item[Dimension] = bisect(State, Dimension, [&](int64_t Most) {
      return !State.derive(State.premisesAt(Member),
                           Most - idOf(State, Dimension), /*MayAssume=*/false);
    });
  return Item;
}

} // namespace clcheck
