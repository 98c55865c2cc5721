#include "Analysis/Proof/ProveRaces.h"
#include "Analysis/Kernel/CopyWindows.h"
#include "Analysis/Proof/Delinearize.h"
#include "Analysis/Proof/ProveBounds.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

RaceProver::RaceProver(ProofState &State) : State(State) {
  for (const CallBase *Call : State.Model.Memory.collectives())
    HasSubGroupBarriers |= builtinOf(*Call).IsSubGroup &&
                           builtinOf(*Call).Kind == CallKind::Barrier;
  UsesSubGroups =
      HasSubGroupBarriers || any_of(instructions(State.Model.Kernel.Body),
                                    [](const Instruction &Step) {
                                      return queryOf(Step) >= Query::SubGroupId;
                                    });
}

const RaceProver::Footprint &RaceProver::footprintOf(const Access &Made) {
  auto [Entry, IsNew] = Footprints.try_emplace(Made.Id);
  Footprint &Found = Entry->second;
  if (!IsNew)
    return Found;
  SymbolicItem &Item = State.Item;
  if (Made.Coordinate) {
    // A 3D image's coordinate has a fourth lane that counts for nothing.
    const auto *Vector = dyn_cast<FixedVectorType>(Made.Coordinate->getType());
    for (unsigned Lane :
         seq(std::min(3U, Vector ? Vector->getNumElements() : 1)))
      Found.Coordinates.push_back(
          Item.number(*Made.Coordinate, /*IsSigned=*/true, *Made.At, Lane));
    Found.Coordinates.push_back(
        Made.Level ? Item.number(*Made.Level, /*IsSigned=*/true, *Made.At) : 0);
  } else {
    Found.Object = Item.address(*Made.Pointer).Object;
    Found.Start = Item.offset(*Made.Pointer, *Made.At);
    Found.Span = spanOf(State, Made);
    Found.VectorStart =
        Made.Vector ? Item.offset(*Made.Vector, *Made.At) : Found.Start;
    Found.VectorSpan = Made.Vector ? int64_t(Made.VectorSize) : Found.Span;
  }
  Found.Reached =
      State.Terms.all({Item.reaches(Made.block()), touchesAny(State, Made)});
  AtomCollector Involved;
  for (const Polynomial &Part : Found.Coordinates)
    Involved.add(Part);
  Involved.add(Found.Reached)
      .add(Found.Object)
      .add(Found.Start)
      .add(Found.Span);
  Found.History = Item.historyOf(Involved);
  return Found;
}

RaceProver::Meeting RaceProver::meeting(Spread Shared, bool AreParted) const {
  Formula Anything = State.Terms.truth(true);
  return {.Shared = Shared,
          .AreParted = AreParted,
          .Mine = Anything,
          .Theirs = Anything};
}

/// Both have come from one barrier in the same passes, each by its own path.
RaceProver::Meeting RaceProver::align(Meeting How, const PhasePath &Mine,
                                      const PhasePath &Theirs) {
  Algebra &Terms = State.Terms;
  auto CountsOf = [&](const PhasePath &Path) {
    SmallVector<Formula> Holds;
    for (const Rounds &Gone : Path.Loops)
      Holds.push_back(
          Gone.IsFresh && Gone.Count < Rounds::Many
              ? Terms.equal(State.Item.passOf(*Gone.Of), Gone.Count)
              : Terms.atLeast(State.Item.passOf(*Gone.Of), Gone.Count));
    return Terms.all(Holds);
  };
  How.Mine = CountsOf(Mine);
  How.Theirs = CountsOf(Theirs);
  for (const Rounds &First : Mine.Loops)
    for (const Rounds &Second : Theirs.Loops)
      if (First.Of == Second.Of && First.IsFresh == Second.IsFresh &&
          std::max(First.Count, Second.Count) < Rounds::Many)
        How.Leads[First.Of] = Second.Count - First.Count;
  return How;
}

/// With no divergence, the work-items of a group pass each barrier in the same
/// passes of the loops around it. So two accesses share a phase only if both
/// can be traced back to one barrier in the same passes.
std::vector<RaceProver::Meeting>
RaceProver::meetingsInPhase(const Pair &Asked, const Meeting &Base) {
  Fence Needed = Asked.Object.OrderedBy;
  bool InSubGroup = Base.Shared == Spread::SubGroup;
  const Phases &Stretches =
      PhasesByFence
          .try_emplace({Needed, InSubGroup}, State.Model.Flow,
                       State.Model.Memory, Needed, InSubGroup)
          .first->second;
  if (!Stretches.isComplete())
    return {Base};
  std::vector<Meeting> All;
  for (const PhasePath &Mine : Stretches.pathsTo(Asked.First))
    for (const PhasePath &Theirs : Stretches.pathsTo(Asked.Second))
      if (Mine.Start == Theirs.Start && State.Effort.Work.spend(5))
        if (Meeting Next = align(Base, Mine, Theirs); !is_contained(All, Next))
          All.push_back(std::move(Next));
  return State.Effort.Work.isSpent() ? std::vector{Base} : All;
}

/// Sets of equations between ids. None of them holds in full, as that would
/// make the work-items one, or put them in one unit.
SmallVector<SmallVector<Formula, 3>, 2>
RaceProver::identities(const Meeting &How, Substitution &Second) {
  auto Same = [&](Query Id, unsigned Dimensions) {
    SmallVector<Formula, 3> Equal;
    for (unsigned Dimension : seq(Dimensions)) {
      Polynomial Mine = State.Item.query(Id, Dimension);
      Equal.push_back(State.Terms.equal(Mine, Second(Mine)));
    }
    return Equal;
  };
  if (How.Shared == Spread::Launch)
    return {
        Same(State.Launch.hasGroups() ? Query::GroupId : Query::GlobalId, 3)};
  SmallVector<SmallVector<Formula, 3>, 2> All;
  if (How.AreDistinct)
    All.push_back(Same(Query::LocalId, 3));
  if (How.AreDistinct && UsesSubGroups) {
    All.push_back(Same(Query::SubGroupId, 1));
    if (!How.AreParted || How.Shared == Spread::SubGroup)
      All.back().append(Same(Query::SubGroupLocalId, 1));
  }
  return All;
}

/// Also adds the pairs of indices that are equal if the accesses overlap.
Formula
RaceProver::overlap(const Pair &Asked, Substitution &Second,
                    SmallVectorImpl<std::pair<Polynomial, Polynomial>> &Equal) {
  Algebra &Terms = State.Terms;
  const Footprint &Mine = footprintOf(Asked.First);
  const Footprint &Theirs = footprintOf(Asked.Second);
  if (Asked.First.Coordinate || Asked.Second.Coordinate) {
    SmallVector<Formula> Holds;
    if (Mine.Coordinates.size() == Theirs.Coordinates.size())
      for (auto [Left, Right] : zip(Mine.Coordinates, Theirs.Coordinates))
        Equal.emplace_back(Left, Second(Right));
    for (const auto &[Left, Right] : Equal)
      Holds.push_back(Terms.equal(Left, Right));
    return Terms.all(Holds);
  }
  bool AreStores = Asked.First.writes() && Asked.Second.writes();
  Polynomial Start = AreStores ? Mine.VectorStart : Mine.Start;
  Polynomial Span = AreStores ? Mine.VectorSpan : Mine.Span;
  Polynomial OtherStart = Second(AreStores ? Theirs.VectorStart : Theirs.Start);
  Polynomial OtherSpan = Second(AreStores ? Theirs.VectorSpan : Theirs.Span);
  Polynomial Gap = Start - OtherStart;
  if (Integer Unit = gcd(Start.content(), OtherStart.content());
      Unit != 0 && Span.isConstant() && OtherSpan.isConstant()) {
    // In units, and without their constants, the starts differ by one of these.
    IntegerRange Leads = {
        ceilDiv(1 - Span.constantTerm() - Gap.constantTerm(), Unit),
        floorDiv(OtherSpan.constantTerm() - 1 - Gap.constantTerm(), Unit)};
    if (Leads.Low > Leads.High)
      return Terms.truth(false);
    Polynomial Lead = Terms.unknown(
        {.Name = "lead " + toDecimal(Leads.Low) + " " + toDecimal(Leads.High),
         .Range = Leads});
    Equal.emplace_back(
        (Start - Start.constantTerm()).divide(Unit).first,
        (OtherStart - OtherStart.constantTerm()).divide(Unit).first + Lead);
  }
  return Terms.all({Terms.equal(Mine.Object, Asked.Object.Id),
                    Terms.equal(Second(Theirs.Object), Asked.Object.Id),
                    Terms.atLeast(Gap + Span, 1),
                    Terms.atLeast(OtherSpan - Gap, 1)});
}

Failure RaceProver::prove(const Pair &Asked, const Meeting &How,
                          bool MayAssume) {
  constexpr int64_t Cost = 30;
  if (!State.Effort.Work.spend(Cost))
    return Obstacle::Reason::TooHard;
  Algebra &Terms = State.Terms;
  const LoopInfo &Loops = State.Model.Flow.Loops;
  Block Here = Asked.First.block();
  Block There = Asked.Second.block();
  Substitution &Second =
      Seconds
          .try_emplace({How.Shared, Loops.getLoopFor(Here),
                        Loops.getLoopFor(There), How.Leads},
                       secondItem(State, How.Shared, Here, There, How.Leads))
          .first->second;
  const Footprint &Mine = footprintOf(Asked.First);
  const Footprint &Theirs = footprintOf(Asked.Second);
  SmallVector<std::pair<Polynomial, Polynomial>, 1> Indices;
  Formula Paths = Terms.all({Mine.Reached, How.Mine,
                             Second(Terms.all({Theirs.Reached, How.Theirs}))});
  SmallVector<Formula> Holds = {overlap(Asked, Second, Indices), Paths,
                                Mine.History, Second(Theirs.History)};
  auto Identities = identities(How, Second);
  for (ArrayRef<Formula> Same : Identities)
    Holds.push_back(Terms.negate(Terms.all(Same)));
  if (UsesSubGroups)
    Holds.append(
        {State.Item.subGroupFacts(), Second(State.Item.subGroupFacts())});
  Formula Bad = Terms.all(Holds);
  if (Bad->isFalse() || Refuted.contains(Bad))
    return std::nullopt;

  const Premises &Known = State.under(State.premisesAt(Here), Paths);
  auto Split = [&](bool Assumes) {
    Dimensions All = {Terms.truth(!Known.IsAbsurd)};
    for (const auto &[Left, Right] : Indices) {
      Dimensions Next = delinearize(State, Known, Left, Right, Assumes);
      All.Equal = Terms.all({All.Equal, Next.Equal});
      append_range(All.Needed, Next.Needed);
    }
    return All;
  };
  auto Refute = [&](const Dimensions &Given, Means AtMost) {
    SmallVector<Formula> Equal = conjunctsOf(Given.Equal);
    bool AreOne = any_of(Identities, [&](ArrayRef<Formula> Same) {
      return all_of(Same, [&](Formula Id) {
        return Id->isTrue() || is_contained(Equal, Id);
      });
    });
    Failure Failed =
        AreOne ? std::nullopt
               : State.refute(Terms.all({Bad, Given.Equal}),
                              {Asked.First.Pointer, Asked.Second.Pointer,
                               Asked.First.Coordinate, Asked.Second.Coordinate},
                              AtMost);
    if (!Failed) {
      State.assume(Given.Needed, {Here, There});
      Refuted.insert(Bad);
    }
    return Failed;
  };
  Dimensions Parts = Split(/*Assumes=*/false);
  if (MayAssume) {
    if (!Refute(Parts, Means::LinearSolver))
      return std::nullopt;
    Parts = Split(/*Assumes=*/true);
  }
  return Refute(Parts, Means::BitSolver);
}

Failure RaceProver::provePair(const Access &First, const Access &Second,
                              const MemoryObject &Object) {
  Pair Asked = {First, Second, Object};
  std::vector<Meeting> Unordered;
  if (Object.Space != AddressSpace::Local)
    Unordered.push_back(meeting(Spread::Launch, /*AreParted=*/true));
  if (!State.Launch.hasGroups()) {
    assert(!Unordered.empty() && "local memory comes with groups");
  } else if (First.IsCopy || Second.IsCopy) {
    // A copy runs on beside the whole group, past barriers, until its wait.
    if (mayMeetCopy(State.Model, First, Second, Object))
      Unordered.emplace_back(meeting(Spread::Group, /*AreParted=*/false))
          .AreDistinct = false;
  } else if (std::min(First.Scope, Second.Scope) < MemoryScope::Group) {
    append_range(
        Unordered,
        meetingsInPhase(Asked, meeting(Spread::Group, HasSubGroupBarriers)));
    if (HasSubGroupBarriers)
      append_range(Unordered,
                   meetingsInPhase(Asked, meeting(Spread::SubGroup, true)));
  }
  for (const Meeting &How : Unordered)
    if (Failure Failed = prove(Asked, How, State.Effort.MayAssume))
      return Failed;
  return std::nullopt;
}

bool RaceProver::areApartInGroup(const Access &First, const Access &Second,
                                 const MemoryObject &Object) {
  assert(State.Launch.hasGroups() && "a barrier comes with groups");
  return !prove({First, Second, Object},
                meeting(Spread::Group, /*AreParted=*/false),
                /*MayAssume=*/false);
}

} // namespace clcheck
