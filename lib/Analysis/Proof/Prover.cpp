#include "Analysis/Proof/Prover.h"
#include "Analysis/Proof/LocateItems.h"
#include "Analysis/Proof/ProveBounds.h"
#include "Analysis/Proof/ProveRaces.h"
#include "Analysis/Proof/Survey.h"
#include "Analysis/Simulation/Slice.h"
#include "Solver/Solver.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

using Reason = Obstacle::Reason;

static bool mayConflict(const Access &First, const Access &Second,
                        const MemoryObject &Object) {
  return (First.writes() || Second.writes()) &&
         std::min(First.Scope, Second.Scope) < Object.sharedWithin();
}

/// The work on one property.
class Prover::Attempt {
public:
  Attempt(const KernelModel &Model, const Survey &Open, Goal Sought,
          ArrayRef<FactExpression> Further, Means Allowed,
          int64_t Steps = StepsPerProof)
      : Effort{.Work = {Steps},
               .MayAssume = Sought == Goal::Conditions,
               .Allowed = Allowed},
        Model(Model), Open(Open), Sought(Sought), Further(Further) {}

  Result run(Property Wanted);
  /// Encodes the kernel until all that Encode asks for is justified. False if
  /// the budget ends first.
  bool settle(function_ref<void()> Encode);
  /// With nothing stated, some launch has work-items that the kernel cannot
  /// tell apart. Asking the solver only takes time.
  bool isLaunchOpen(const MemoryObject &Object) const;

  ProofEffort Effort;
  std::optional<ProofState> State;
  std::optional<RaceProver> Races;

private:
  bool isEnough() const {
    return Sought != Goal::AllObstacles && !Found.empty();
  }
  bool isSized(const MemoryObject &Object) const;
  /// Runs Prove once Encode has settled. At is blamed if it does not.
  void attempt(const Instruction &At, function_ref<void()> Encode,
               function_ref<void()> Prove);
  void addOverruns();
  void addRaces(const MemoryObject &Object);
  void addConflicts(ArrayRef<const MemoryObject *> Objects, Property Wanted);
  std::vector<const MemoryObject *> steeringObjects() const;

  const KernelModel &Model;
  const Survey &Open;
  Goal Sought;
  ArrayRef<FactExpression> Further;
  std::vector<Obstacle> Found;
};

bool Prover::Attempt::settle(function_ref<void()> Encode) {
  constexpr int64_t SetUp = 300;
  while (Effort.Work.spend(State ? 0 : SetUp)) {
    if (!State) {
      State.emplace(Model, Open.HasGroups, Further, Effort);
      Races.emplace(*State);
    }
    Encode();
    if (State->discharge())
      return true;
    Races.reset();
    State.reset();
  }
  return false;
}

void Prover::Attempt::attempt(const Instruction &At,
                              function_ref<void()> Encode,
                              function_ref<void()> Prove) {
  size_t Before = Found.size();
  bool IsSettled = settle(Encode);
  if (IsSettled)
    Prove();
  if (Found.size() == Before && !(IsSettled && State->discharge()))
    Found.push_back({Reason::TooHard, &At});
}

bool Prover::Attempt::isLaunchOpen(const MemoryObject &Object) const {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  return !Effort.MayAssume && !Facts.Dimensions && Facts.Assumptions.empty() &&
         Further.empty() &&
         !(Facts.LocalSize && Object.Space == AddressSpace::Local) &&
         !all_of(seq(3U),
                 std::bind_front(&LaunchShape::isParallelIn, &Open.Shape));
}

bool Prover::Attempt::isSized(const MemoryObject &Object) const {
  if (Object.hasLength() || Object.Is != MemoryObject::Kind::Buffer)
    return Object.hasLength();
  return Effort.MayAssume || any_of(Further, [&](const FactExpression &Stated) {
           return Stated.mentions(
               {Quantity::Kind::Length, Object.Declared->Name});
         });
}

void Prover::Attempt::addOverruns() {
  // An unknown length settles the verdict at once.
  for (const MemoryObject &Object : Model.Memory.objects())
    if (ArrayRef<const Access *> All = Model.Memory.to(Object);
        Object.Is != MemoryObject::Kind::Image && !All.empty() &&
        !isSized(Object))
      Found.push_back(
          {Reason::UnknownLength, All.front()->At, nullptr, &Object});
  std::vector<const Access *> Left;
  for (const Access &Made : Model.Memory.all()) {
    if (isEnough())
      return;
    if (Made.Coordinate)
      continue;
    if (!Made.IsResolved)
      Found.push_back({Reason::UnknownPointer, Made.At});
    else if (all_of(make_pointee_range(Made.Objects),
                    std::bind_front(&Attempt::isSized, this)) &&
             !Model.Bounds.isInBounds(Made))
      Left.push_back(&Made);
  }
  if (Left.empty() || isEnough())
    return;
  attempt(
      *Left.front()->At,
      [&] {
        for (const Access *Made : Left)
          overrunOf(*State, *Made);
      },
      [&] {
        for (const Access *Made : Left)
          if (Failure Failed =
                  isEnough() ? std::nullopt : proveInBounds(*State, *Made))
            Found.push_back(
                {*Failed, Made->At, nullptr,
                 Made->Objects.size() == 1 ? Made->Objects[0] : nullptr});
      });
}

void Prover::Attempt::addRaces(const MemoryObject &Object) {
  ArrayRef<const Access *> All = Model.Memory.to(Object);
  for (auto [Index, Later] : enumerate(All)) {
    // An access and itself most often tell that there is no proof.
    for (const Access *Earlier : reverse(All.take_front(Index + 1))) {
      if (isEnough())
        return;
      if (Failure Failed = mayConflict(*Earlier, *Later, Object)
                               ? Races->provePair(*Earlier, *Later, Object)
                               : std::nullopt) {
        Found.push_back({*Failed, Later->At, Earlier->At, &Object});
        break;
      }
    }
  }
}

/// Reads from one address count as equal only if nothing races with them.
std::vector<const MemoryObject *> Prover::Attempt::steeringObjects() const {
  if (Model.Memory.collectives().empty())
    return {};
  Watch Control(Model.Memory);
  append_range(Control.Collectives, Model.Memory.collectives());
  Slice Needed(Model, Control);
  std::vector<const MemoryObject *> Objects = Open.Contended;
  erase_if(Objects, [&](const MemoryObject *Object) {
    return !Needed.needsContents(*Object);
  });
  return Objects;
}

/// Races on these objects, and divergences. Each proof rests on the other.
void Prover::Attempt::addConflicts(ArrayRef<const MemoryObject *> Objects,
                                   Property Wanted) {
  std::vector<const MemoryObject *> Left;
  for (const MemoryObject *Object : Objects) {
    ArrayRef<const Access *> All = Model.Memory.to(*Object);
    const Access *Write = *find_if(All, std::mem_fn(&Access::writes));
    const auto *Lost = find_if_not(All, std::mem_fn(&Access::IsResolved));
    if (Lost != All.end())
      Found.push_back({Reason::UnknownPointer, (*Lost)->At, nullptr, Object});
    else if (isLaunchOpen(*Object))
      Found.push_back(
          {Reason::UnknownDimensions, Write->At, Write->At, Object});
    else
      Left.push_back(Object);
  }
  auto Encode = [&] {
    for (const MemoryObject *Object : Left)
      for (const Access *Made : Model.Memory.to(*Object))
        Races->encode(*Made);
    for (const Survey::Agreement &Next : Open.Agreements)
      if (Next.Of)
        encodeAgreement(*State, *Next.Of, Next.In);
  };
  auto Prove = [&] {
    for (const MemoryObject *Object : Left)
      addRaces(*Object);
    for (const auto &[Of, In, Call, Branch] : Open.Agreements) {
      if (isEnough() || (Wanted == Property::RaceFree && !Found.empty()))
        break;
      if (Failure Failed =
              Of ? proveAgreement(*State, *Of, In, toleratedBy(*Call))
                 : Reason::Unconstrained)
        Found.push_back(Wanted == Property::RaceFree
                            ? Obstacle{Reason::NeedsConvergence, Call}
                            : Obstacle{*Failed, Call, Branch});
    }
  };
  if (!isEnough() && !(Left.empty() && Open.Agreements.empty()))
    attempt(Left.empty() ? *Open.Agreements.front().Call
                         : *Model.Memory.to(*Left.front()).front()->At,
            Encode, Prove);
  for (Obstacle &Next : Found)
    if (Wanted == Property::Convergent && Next.Object)
      Next = {Reason::NeedsRaceFreedom, Next.At, nullptr, Next.Object};
}

Prover::Result Prover::Attempt::run(Property Wanted) {
  int64_t Steps = Effort.Work.Left;
  if (std::vector<Obstacle> Left = Open.unmodelledFor(Wanted); !Left.empty())
    return {Left};
  if (Wanted == Property::InBounds)
    addOverruns();
  else
    addConflicts(Wanted == Property::RaceFree ? Open.Contended
                                              : steeringObjects(),
                 Wanted);
  return {std::move(Found), State ? State->clauses() : std::vector<Clause>(),
          Steps - Effort.Work.Left, Effort.Used};
}

Prover::Prover(const KernelModel &Model) : Model(Model) {}
Prover::~Prover() = default;

const Survey &Prover::survey() {
  if (!Surveyed)
    Surveyed = std::make_unique<Survey>(Model);
  return *Surveyed;
}

bool Prover::hasGroups() { return survey().HasGroups; }

Prover::Result Prover::prove(Property Wanted, Goal Sought,
                             ArrayRef<FactExpression> Further, Means Allowed,
                             int64_t Steps) {
  return Attempt(Model, survey(), Sought, Further, Allowed, Steps).run(Wanted);
}

std::vector<Extent> Prover::innerItems(ArrayRef<const Access *> MayOverrun,
                                       ArrayRef<const Access *> MayRace) {
  constexpr size_t MostItems = 4;
  if ((MayOverrun.empty() && MayRace.empty()) || !survey().Unmodelled.empty())
    return {};
  Attempt Asking(Model, survey(), Goal::FirstObstacle, {}, Means::LinearSolver,
                 StepsPerProof / 2);
  std::optional<ProofState> &State = Asking.State;
  auto Encode = [&] {
    for (const Access *Made : MayOverrun)
      overrunOf(*State, *Made);
    for (const Access *Made : MayRace)
      State->premisesAt(Made->block());
  };
  if (!Asking.settle(Encode))
    return {};
  SetVector<Extent, std::vector<Extent>, std::set<Extent>> Items;
  for (const Access *Made : MayOverrun)
    if (Items.size() < MostItems &&
        proveInBounds(*State, *Made) == Reason::Unconstrained)
      Items.insert(firstItemWith(*State, overrunOf(*State, *Made)));
  for (const Access *Made : MayRace.take_back(MostItems))
    if (Items.size() < MostItems)
      Items.insert(lastItemAt(*State, Made->block()));
  return Items.takeVector();
}

bool Prover::hasContradiction() {
  Block Last = Model.Flow.afterPreconditions();
  if ((Model.Kernel.Facts.Assumptions.empty() &&
       none_of(*Last, IsaPred<AssumeInst>)) ||
      any_of(survey().Unmodelled, [](const Obstacle &Next) {
        return Next.Because == Reason::IrreducibleLoop;
      }))
    return false;
  Attempt Asking(Model, survey(), Goal::FirstObstacle, {}, Means::BitSolver);
  std::optional<ProofState> &State = Asking.State;
  return Asking.settle([&] { State->Item.reaches(Last); }) &&
         !State->refute(State->Terms.all(
                            {State->Launch.facts(), State->Item.reaches(Last)}),
                        {});
}

bool Prover::admitsSensibleLaunch(ArrayRef<FactExpression> Further) {
  Attempt Asking(Model, survey(), Goal::FirstObstacle, Further,
                 Means::Elimination);
  std::optional<ProofState> &State = Asking.State;
  Block Last = Model.Flow.afterPreconditions();
  if (!Asking.settle([&] { State->Item.reaches(Last); }))
    return false;
  Algebra &Terms = State->Terms;
  SymbolicLaunch &Launch = State->Launch;
  SmallVector<Formula> Holds = {Launch.facts(), State->Item.reaches(Last)};
  const LaunchShape &Shape = survey().Shape;
  for (unsigned Dimension : seq(3U)) {
    auto AddSeveral = [&](bool Matters, Query Size) {
      if (Matters && !Model.Bounds.ofQuery(Size, Dimension).isSingleElement())
        Holds.push_back(Terms.atLeast(State->Item.query(Size, Dimension), 2));
    };
    AddSeveral(Shape.isParallelIn(Dimension), Query::GlobalSize);
    AddSeveral(Shape.readsLocalId(Dimension), Query::EnqueuedLocalSize);
    AddSeveral(hasGroups() && Shape.spansGroups(Dimension), Query::NumGroups);
  }
  return Solver::canHold(scriptOf(Terms, Terms.all(Holds), Theory::Nonlinear),
                         Theory::Nonlinear,
                         Asking.Effort.Work) == Solver::Answer::Possibly;
}

bool Prover::leavesWorkUndone(ArrayRef<FactExpression> Further,
                              ArrayRef<FactExpression> Before) {
  constexpr size_t MostAsked = 4;
  SmallSetVector<Block, 8> Writing;
  for (const Access &Made : Model.Memory.all())
    if (Made.writes() &&
        any_of(Made.Objects, std::mem_fn(&MemoryObject::isShared)))
      Writing.insert(Made.block());
  auto IsIdle = [&](Block Member, ArrayRef<FactExpression> Given) {
    Attempt Asking(Model, survey(), Goal::FirstObstacle, Given,
                   Means::Elimination);
    std::optional<ProofState> &State = Asking.State;
    if (!Asking.settle([&] { State->Item.reaches(Member); }))
      return false;
    Algebra &Terms = State->Terms;
    SmallVector<Formula> Holds = {State->Launch.facts(),
                                  State->Item.reaches(Member)};
    for (unsigned Dimension : seq(3U))
      if (survey().Shape.isParallelIn(Dimension))
        Holds.push_back(
            Terms.atLeast(State->Item.query(Query::GlobalId, Dimension), 1));
    for (const Loop *Around = Model.Flow.Loops.getLoopFor(Member); Around;
         Around = Around->getParentLoop())
      Holds.push_back(Terms.atLeast(State->Item.passOf(*Around), 1));
    return Solver::canHold(scriptOf(Terms, Terms.all(Holds), Theory::Linear),
                           Theory::Linear,
                           Asking.Effort.Work) == Solver::Answer::Never;
  };
  return any_of(Writing.getArrayRef().take_back(MostAsked), [&](Block Member) {
    return IsIdle(Member, Further) && !IsIdle(Member, Before);
  });
}

bool Prover::areApartInGroup(const Access &First, const Access &Second,
                             const MemoryObject &Object) {
  if (!First.IsResolved || !Second.IsResolved ||
      Model.Data.on(*First.Pointer) || Model.Data.on(*Second.Pointer) ||
      !survey().Unmodelled.empty())
    return false;
  if (!ForBarriers)
    ForBarriers =
        std::make_unique<Attempt>(Model, survey(), Goal::FirstObstacle,
                                  ArrayRef<FactExpression>(), Means::BitSolver);
  std::optional<RaceProver> &Races = ForBarriers->Races;
  auto Encode = [&] {
    Races->encode(First);
    Races->encode(Second);
  };
  return !ForBarriers->isLaunchOpen(Object) && ForBarriers->settle(Encode) &&
         Races->areApartInGroup(First, Second, Object);
}

} // namespace clcheck
