#include "Analysis/Proof/ProveBounds.h"
#include "Analysis/Policy/CallersDuties.h"

using namespace llvm;

namespace clcheck {

static Polynomial countOf(ProofState &State, const Value *Given,
                          const Access &Made) {
  return Given ? State.Item.number(*Given, /*IsSigned=*/false, *Made.At) : 1;
}

Polynomial spanOf(ProofState &State, const Access &Made) {
  Polynomial Gaps = countOf(State, Made.Count, Made) - 1;
  return (Gaps * countOf(State, Made.Stride, Made) + 1) * int64_t(Made.Size);
}

Formula touchesAny(ProofState &State, const Access &Made) {
  return State.Terms.atLeast(countOf(State, Made.Count, Made), 1);
}

namespace {

/// That an access stays inside, if it goes to one of its objects.
struct Containment {
  Formula If;
  /// All are at least zero.
  SmallVector<Polynomial> Goals;
};

} // namespace

/// An offset that is shown to lie inside has not wrapped, so its residue
/// serves.
static SmallVector<Containment, 1> containmentsOf(ProofState &State,
                                                  const Access &Made) {
  auto [Target, Start] = State.Item.address(*Made.Pointer);
  SmallVector<Containment, 1> All;
  for (const MemoryObject *Object : Made.Objects) {
    Containment Next = {State.Terms.all(
        {State.Terms.equal(Target, Object->Id), touchesAny(State, Made)})};
    for (const Subscript &Level : Made.Subscripts) {
      Polynomial Index =
          State.Item.number(*Level.Index, /*IsSigned=*/true, *Made.At);
      Next.Goals.append({Index, int64_t(Level.Length) - 1 - Index});
    }
    Next.Goals.append(
        {Start, *State.Launch.sizeOf(*Object) - Start - spanOf(State, Made)});
    All.push_back(std::move(Next));
  }
  return All;
}

static Formula leaves(ProofState &State, const Access &Made,
                      const Containment &Wanted) {
  Algebra &Terms = State.Terms;
  SmallVector<Formula> Ways;
  for (const Polynomial &Goal : Wanted.Goals)
    Ways.push_back(Terms.atLeast(-1, Goal));
  Formula Bad =
      Terms.all({State.Item.reaches(Made.block()), Wanted.If, Terms.any(Ways)});
  return Terms.all({Bad, State.Item.historyOf(AtomCollector().add(Bad))});
}

/// In "if (lid % (2 * s) == 0) t[lid] += t[lid + s]", the group's shape keeps
/// the index inside, and not an array twice as long as the group.
static bool fitsPowerOfTwo(ProofState &State, const Access &Made,
                           const Containment &Wanted) {
  AtomCollector Parts;
  if (State.Model.Kernel.Facts.LocalSize ||
      Made.Objects.front()->Space != AddressSpace::Local ||
      none_of(Parts.add(Wanted.Goals.back()).atoms(),
              [](const Atom *Part) { return Part->Is == Atom::Kind::Power; }))
    return false;
  Clause Guess = powerOfTwoClause();
  if (State.refute(State.Terms.all(
                       {leaves(State, Made, Wanted), State.formulaOf(Guess)}),
                   {Made.Pointer, Made.Count}))
    return false;
  State.assume(Guess);
  return true;
}

Failure proveInBounds(ProofState &State, const Access &Made) {
  for (const Containment &Wanted : containmentsOf(State, Made)) {
    const Premises &Known =
        State.under(State.premisesAt(Made.block()), Wanted.If);
    std::optional<Conditions> Needed =
        State.derive(Known, Wanted.Goals, State.Effort.MayAssume);
    if (Needed && !Needed->empty() && fitsPowerOfTwo(State, Made, Wanted))
      continue;
    // A length that nothing bounds yet cannot suffice, whatever the solver
    // does.
    bool IsPlain = Needed && all_of(*Needed, [&](const Condition &Next) {
                     std::optional<Quantity> Top =
                         State.Launch.quantityOf(*Next.Of.top());
                     return Top && Top->Is == Quantity::Kind::Length;
                   });
    if (!IsPlain) {
      Failure Failed =
          State.refute(leaves(State, Made, Wanted), {Made.Pointer, Made.Count},
                       Needed ? Means::LinearSolver : Means::BitSolver);
      if (!Failed)
        continue;
      if (!Needed)
        return Failed;
    }
    State.assume(*Needed, Made.block());
  }
  return std::nullopt;
}

Formula overrunOf(ProofState &State, const Access &Made) {
  SmallVector<Formula> Ways;
  for (const Containment &Wanted : containmentsOf(State, Made))
    Ways.push_back(leaves(State, Made, Wanted));
  return State.Terms.any(Ways);
}

} // namespace clcheck
