#include "Analysis/Proof/Delinearize.h"

using namespace llvm;

namespace clcheck {

namespace {

class Splitter {
public:
  Splitter(ProofState &State, const Premises &Known, const Polynomial &Mine,
           const Polynomial &Theirs, bool MayAssume)
      : State(State), Known(Known), MayAssume(MayAssume) {
    InMine.add(Mine);
    InTheirs.add(Theirs);
  }

  /// What follows if Whole is zero.
  Formula split(const Polynomial &Whole, unsigned Depth = 0);

  Conditions Needed;

private:
  std::vector<Polynomial> pitchesOf(const Polynomial &Gap) const;
  bool shows(ArrayRef<Polynomial> Goals, bool Assumes);

  ProofState &State;
  const Premises &Known;
  bool MayAssume;
  AtomCollector InMine, InTheirs;
};

} // namespace

/// What the ids and counters are multiplied by, the outermost first. Any
/// polynomial would be sound as a pitch; these are the ones that can work.
std::vector<Polynomial> Splitter::pitchesOf(const Polynomial &Gap) const {
  SmallVector<std::pair<Monomial, Polynomial>> ByIndex;
  for (const auto &[Of, Factor] : Gap.terms()) {
    Monomial Index;
    Monomial Shared;
    for (const Atom *Part : Of)
      (Part->IsParameter || (InMine.contains(Part) && InTheirs.contains(Part))
           ? Shared
           : Index)
          .push_back(Part);
    if (Index.empty())
      continue;
    auto *Entry =
        find_if(ByIndex, [&](const auto &Next) { return Next.first == Index; });
    if (Entry == ByIndex.end())
      Entry = &ByIndex.emplace_back(Index, 0);
    Entry->second = Entry->second + Polynomial(Shared, Factor);
  }
  // The first work-item's atoms are ranked by dimension and by depth of loop.
  std::stable_partition(ByIndex.begin(), ByIndex.end(), [&](const auto &Next) {
    return InMine.contains(Next.first.front());
  });
  std::vector<Polynomial> Pitches;
  for (const Polynomial &Scale : make_second_range(ByIndex))
    if (Polynomial Pitch = Scale.terms().front().Factor < 0 ? -Scale : Scale;
        Pitch != 1 && !is_contained(Pitches, Pitch))
      Pitches.push_back(Pitch);
  // An argument is taken to be wider than a number, and a group to be narrower
  // than a large one.
  auto RankOf = [&](const Polynomial &Pitch) {
    if (Pitch.isConstant())
      return Pitch.constantTerm() >= 64 ? 1 : 3;
    return Pitch == State.Launch.localSize(0) ? 2 : 0;
  };
  stable_sort(Pitches, [&](const Polynomial &Left, const Polynomial &Right) {
    return RankOf(Left) < RankOf(Right);
  });
  return Pitches;
}

bool Splitter::shows(ArrayRef<Polynomial> Goals, bool Assumes) {
  std::optional<Conditions> More = State.derive(Known, Goals, Assumes);
  if (More)
    append_range(Needed, *More);
  return More.has_value();
}

Formula Splitter::split(const Polynomial &Whole, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  Algebra &Terms = State.Terms;
  Formula IsZero = Terms.equal(Whole, 0);
  if (IsZero->Is != FormulaNode::Kind::Zero || Depth == MaxDepth)
    return IsZero;
  const Polynomial &Gap = IsZero->Of;
  for (bool Assumes : {false, true}) {
    if (Assumes && !MayAssume)
      break;
    for (const Polynomial &Pitch : pitchesOf(Gap)) {
      auto [Outer, Inner] = Gap.divide(Pitch);
      // A constant may belong to this row or to the next.
      SmallVector<Integer, 2> Carries = {Integer(0)};
      if (Pitch.isConstant() && Inner.constantTerm() != 0) {
        Integer Rows = floorDiv(Inner.constantTerm(), Pitch.constantTerm());
        Carries = {Rows, Rows + 1};
      }
      for (const Integer &Carry : Carries) {
        Polynomial Rest = Inner - Pitch * Carry;
        if (!shows({Pitch - 1 - Rest, Pitch - 1 + Rest}, Assumes))
          continue;
        Formula Rows = split(Outer + Carry, Depth + 1);
        return Rows->isFalse() ? Rows
                               : Terms.all({Rows, split(Rest, Depth + 1)});
      }
    }
    // One lies wholly above the other, as the halves of a buffer do.
    if (shows(Gap - 1, Assumes) || shows(-Gap - 1, Assumes))
      return Terms.truth(false);
  }
  return IsZero;
}

Dimensions delinearize(ProofState &State, const Premises &Known,
                       const Polynomial &Mine, const Polynomial &Theirs,
                       bool MayAssume) {
  Splitter Parts(State, Known, Mine, Theirs, MayAssume);
  Formula Equal = Parts.split(Mine - Theirs);
  return {Equal, std::move(Parts.Needed)};
}

} // namespace clcheck
