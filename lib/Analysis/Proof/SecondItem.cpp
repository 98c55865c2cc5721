#include "Analysis/Proof/SecondItem.h"

using namespace llvm;

namespace clcheck {

/// Of whether a loop runs, and of the pass in which it is left.
static Spread spreadOfTrips(const KernelModel &Model, const Loop &Counted) {
  Spread Widest = Model.Uniform.ofRunning(Counted.getHeader());
  for (Block Exit : Model.Flow.exitsOf(Counted))
    Widest = std::max({Widest, Model.Uniform.of(*Exit->getTerminator()),
                       Model.Uniform.ofRunning(Exit)});
  return Widest;
}

Substitution secondItem(ProofState &State, Spread Shared, Block Mine,
                        Block Theirs, PassLeads Leads) {
  return {
      State.Terms,
      [=, &State, Leads = std::move(Leads)](const Atom &Original, Atom Copy) {
        Spread Differs = SymbolicItem::spreadOf(Original);
        if (const Loop *Counted = State.Item.loopOf(Original)) {
          if (auto Known = Leads.find(Counted);
              Known != Leads.end() && &State.Item.passOf(*Counted) == &Original)
            return Original + Polynomial(Known->second);
          if (!Counted->contains(Mine) && !Counted->contains(Theirs))
            Differs = spreadOfTrips(State.Model, *Counted);
        }
        if (Differs > Shared)
          Copy.Name += "'";
        return State.Terms.unknown(std::move(Copy));
      }};
}

/// The value's lanes, and all that is known where it is computed.
static std::pair<SmallVector<Polynomial, 2>, Formula>
describe(ProofState &State, const Value &Computed, Block In) {
  SmallVector<Polynomial, 2> Lanes;
  if (Computed.getType()->isPointerTy()) {
    auto [Object, Offset] = State.Item.address(Computed);
    Lanes = {Object, Offset};
  } else {
    assert(Computed.getType()->isIntegerTy() && "a condition, count or flag");
    Lanes = {State.Item.residue(Computed)};
  }
  Formula Reached = State.Item.reaches(In);
  AtomCollector Involved;
  for (const Polynomial &Lane : Lanes)
    Involved.add(Lane);
  return {Lanes, State.Terms.all(
                     {Reached, State.Item.historyOf(Involved.add(Reached))})};
}

void encodeAgreement(ProofState &State, const Value &Computed, Block In) {
  describe(State, Computed, In);
}

Failure proveAgreement(ProofState &State, const Value &Computed, Block In,
                       Spread Unit) {
  Algebra &Terms = State.Terms;
  PassLeads Leads;
  for (const Loop *Around = State.Model.Flow.Loops.getLoopFor(In); Around;
       Around = Around->getParentLoop())
    Leads[Around] = 0;
  Substitution Second = secondItem(State, Unit, In, In, Leads);
  auto [Lanes, Known] = describe(State, Computed, In);
  SmallVector<Formula, 2> Differences;
  for (const Polynomial &Lane : Lanes)
    Differences.push_back(Terms.unequal(Lane, Second(Lane)));
  return State.refute(Terms.all({Terms.any(Differences), Known, Second(Known)}),
                      &Computed);
}

} // namespace clcheck
