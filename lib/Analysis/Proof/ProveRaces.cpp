#include "Analysis/Kernel/CopyWindows.h"
#include "Analysis/Proof/Prover.h"

using namespace llvm;

namespace clcheck {

using Op = Solver::Op;

/// With no divergence, the work-items of a group pass each barrier in the same
/// passes of the loops around it. So two accesses share a phase only if both
/// can be traced back to one barrier in the same passes.
Term Prover::sharesPhase(const Access &First, const Access &Second,
                         const MemoryObject &Object) {
  Fence Needed = Object.OrderedBy;
  const Phases &Stretches =
      PhasesByFence.try_emplace(Needed, Model.Flow, Model.Memory, Needed)
          .first->second;
  auto &[Logic, One, Two] = *engine();
  if (!Stretches.isComplete())
    return Logic->number(1, 1);
  auto Follows = [&](SymbolicItem &Item, const Access &Made,
                     const Instruction *Start) {
    SmallVector<Term> Ways;
    for (const PhasePath &Path : Stretches.pathsTo(Made)) {
      if (Path.Start != Start)
        continue;
      SmallVector<Term> Holds;
      for (const Rounds &Gone : Path.Loops) {
        Term AtStart =
            Gone.IsFresh
                ? Logic->number(0)
                : Logic->unknown("start" + Twine(Gone.Of->getLoopDepth()), 64);
        Term Pass = Item.passOf(*Gone.Of);
        Term Since = Logic->apply(Op::Sub, Pass, AtStart);
        Holds.push_back(Logic->apply(Op::ULessEqual, AtStart, Pass));
        Holds.push_back(Logic->apply(Gone.Count == Rounds::Many ? Op::ULessEqual
                                                                : Op::Equal,
                                     Logic->number(Gone.Count), Since));
      }
      Ways.push_back(Logic->all(Holds));
    }
    return Logic->any(Ways);
  };
  SmallSetVector<const Instruction *, 4> Starts;
  for (const PhasePath &Mine : Stretches.pathsTo(First))
    if (any_of(Stretches.pathsTo(Second), [&](const PhasePath &Theirs) {
          return Theirs.Start == Mine.Start;
        }))
      Starts.insert(Mine.Start);
  if (Starts.empty())
    return {};
  SmallVector<Term> Shared;
  for (const Instruction *Start : Starts)
    Shared.push_back(
        Logic->all({Follows(One, First, Start), Follows(Two, Second, Start)}));
  return Logic->any(Shared);
}

Term Prover::overlaps(const Access &First, const Access &Second,
                      const MemoryObject &Object) {
  auto &[Logic, One, Two] = *engine();
  SmallVector<Term> Holds;
  if (First.Coordinate && Second.Coordinate) {
    // A 3D image's coordinate has a fourth lane that counts for nothing.
    const auto *Vector = dyn_cast<FixedVectorType>(First.Coordinate->getType());
    for (unsigned Lane = 0;
         Lane < std::min(3U, Vector ? Vector->getNumElements() : 1); ++Lane)
      if (First.Coordinate->getType() == Second.Coordinate->getType())
        Holds.push_back(Logic->equal(One.value(*First.Coordinate, Lane),
                                     Two.value(*Second.Coordinate, Lane)));
    auto LevelOf = [&](SymbolicItem &Item, const Access &Made) {
      return Made.Level ? Item.value(*Made.Level) : Logic->number(0, 32);
    };
    Holds.push_back(Logic->equal(LevelOf(One, First), LevelOf(Two, Second)));
    return Logic->all(Holds);
  }
  auto BytesOf = [&](SymbolicItem &Item, const Access &Made) {
    return Made.Vector && First.writes() && Second.writes()
               ? std::pair(Item.offsetOf(*Made.Vector),
                           Logic->number(Made.VectorSize))
               : std::pair(Item.offsetOf(*Made.Pointer), Item.spanOf(Made));
  };
  auto [Start, Span] = BytesOf(One, First);
  auto [OtherStart, OtherSpan] = BytesOf(Two, Second);
  Term Id = Logic->number(Object.Id, ObjectIdWidth);
  Term Gap = Logic->apply(Op::Sub, OtherStart, Start);
  Term BackGap = Logic->apply(Op::Sub, Start, OtherStart);
  return Logic->all(
      {Logic->equal(One.objectOf(*First.Pointer), Id),
       Logic->equal(Two.objectOf(*Second.Pointer), Id),
       Logic->any({Logic->apply(Op::ULess, Gap, Span),
                   Logic->apply(Op::ULess, BackGap, OtherSpan)})});
}

/// With nothing stated, some launch has work-items that the kernel cannot tell
/// apart, or whose ids overflow its arithmetic. Asking the solver only takes
/// time.
static bool isLaunchOpen(const LaunchFacts &Facts, const MemoryObject &Object) {
  return !Facts.Dimensions && Facts.Assumptions.empty() &&
         !(Facts.LocalSize && Object.Space == AddressSpace::Local);
}

Prover::Outcome Prover::provePair(const Access &First, const Access &Second,
                                  const MemoryObject &Object) {
  if (!First.IsResolved || !Second.IsResolved)
    return Reason::UnknownPointer;
  if (isLaunchOpen(Model.Kernel.Facts, Object))
    return Reason::UnknownDimensions;
  if (!engine())
    return Reason::NoSolver;
  auto &[Logic, One, Two] = *engine();
  Term SameGroup = One.shares(Query::GroupId, Two);
  SmallVector<Term, 2> Unordered;
  if (Object.Space != AddressSpace::Local)
    Unordered.push_back(Logic->negate(SameGroup));
  // A copy runs on beside the whole group, past barriers, until its wait.
  if (First.IsCopy || Second.IsCopy) {
    if (mayMeetCopy(Model, First, Second, Object))
      Unordered.push_back(SameGroup);
  } else if (Term SamePhase =
                 std::min(First.Scope, Second.Scope) < MemoryScope::Group
                     ? sharesPhase(First, Second, Object)
                     : Term()) {
    Unordered.push_back(
        Logic->all({SameGroup, Logic->negate(One.shares(Query::LocalId, Two)),
                    SamePhase}));
  }
  for (Term Case : Unordered)
    if (Outcome Failed = refute(
            Logic->all({overlaps(First, Second, Object), Case,
                        One.isAt(First.block()), Two.isAt(Second.block())}),
            {First.Pointer, Second.Pointer, First.Coordinate,
             Second.Coordinate}))
      return Failed;
  return std::nullopt;
}

bool Prover::areApartInGroup(const Access &First, const Access &Second,
                             const MemoryObject &Object) {
  if (!First.IsResolved || !Second.IsResolved ||
      isLaunchOpen(Model.Kernel.Facts, Object) ||
      Model.Data.on(*First.Pointer) || Model.Data.on(*Second.Pointer) ||
      !isReducible() || !engine())
    return false;
  auto &[Logic, One, Two] = *engine();
  return !refute(
      Logic->all({overlaps(First, Second, Object),
                  One.shares(Query::GroupId, Two),
                  Logic->negate(One.shares(Query::LocalId, Two)),
                  One.isAt(First.block()), Two.isAt(Second.block())}),
      {});
}

void Prover::addRaces(const MemoryObject &Object, Effort Spent,
                      std::vector<Obstacle> &Into) {
  if (!Object.isShared())
    return;
  ArrayRef<const Access *> All = Model.Memory.to(Object);
  for (auto [Index, Later] : enumerate(All)) {
    for (const Access *Earlier : All.take_front(Index + 1)) {
      if (!(Earlier->writes() || Later->writes()) ||
          std::min(Earlier->Scope, Later->Scope) >= Object.sharedWithin())
        continue;
      auto [Known, IsNew] =
          Pairs.try_emplace({Earlier->Id, Later->Id, Object.Id});
      if (IsNew)
        Known->second = provePair(*Earlier, *Later, Object);
      if (!Known->second)
        continue;
      Into.push_back({*Known->second, Later->At, Earlier->At, &Object});
      // One fact settles all of these.
      if (Spent == Effort::FirstObstacle ||
          Known->second == Reason::UnknownDimensions)
        return;
      break;
    }
  }
}

} // namespace clcheck
