#include "Analysis/Proof/Prover.h"
#include "Analysis/Simulation/Slice.h"
#include "Analysis/Witness/Suspects.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

using Op = Solver::Op;

Prover::Engine *Prover::engine() {
  if (!Started) {
    Started.emplace();
    if (std::optional<std::unique_ptr<Solver>> Logic =
            expectedToOptional(Solver::start())) {
      Solver &Shared = **Logic;
      Started = std::make_unique<Engine>(Engine{
          std::move(*Logic), {Model, Shared, "one."}, {Model, Shared, "two."}});
    }
  }
  return Started->get();
}

Prover::Outcome Prover::refute(Term Bad,
                               std::initializer_list<const Value *> Inputs) {
  switch (engine()->Logic->canHold(Bad)) {
  case Solver::Answer::Never:
    return std::nullopt;
  case Solver::Answer::GaveUp:
    return Reason::TooHard;
  case Solver::Answer::Possibly:
    break;
  }
  return any_of(
             Inputs,
             [&](const Value *Input) { return Input && Model.Data.on(*Input); })
             ? Reason::DependsOnData
             : Reason::Unconstrained;
}

bool Prover::isReducible() const {
  ReversePostOrderTraversal<const Function *> Blocks(&Model.Kernel.Body);
  return !containsIrreducibleCFG<Block>(Blocks, Model.Flow.Loops);
}

bool Prover::hasContradiction() {
  // Blocks that every work-item runs.
  Block Last = Model.Kernel.Facts.Assumptions.empty()
                   ? nullptr
                   : Model.Flow.blocks().front();
  for (Block Member = Model.Flow.blocks().front(); Member;
       Member = Model.Flow.rejoinOf(Member))
    if (any_of(*Member, IsaPred<AssumeInst>))
      Last = Member;
  return Last && isReducible() && engine() &&
         engine()->Logic->canHold(engine()->One.isAt(Last)) ==
             Solver::Answer::Never;
}

Prover::Outcome Prover::proveInBounds(const Access &Made,
                                      const MemoryObject *&Blamed) {
  if (Made.Coordinate || Model.Bounds.isInBounds(Made))
    return std::nullopt;
  if (!Made.IsResolved)
    return Reason::UnknownPointer;
  for (const MemoryObject *Object : Made.Objects) {
    Blamed = Object;
    if (!Object->hasLength())
      return Reason::UnknownLength;
  }
  if (!engine())
    return Reason::NoSolver;
  auto &[Logic, Item, Unused] = *engine();
  Term Start =
      Logic->resize(Item.offsetOf(*Made.Pointer), SizeWidth, /*IsSigned=*/true);
  Term End =
      Logic->apply(Op::Add, Start, Logic->resize(Item.spanOf(Made), SizeWidth));
  SmallVector<Term> Inside;
  SmallVector<Term> Sensible;
  for (const MemoryObject *Object : Made.Objects) {
    Term Size = Item.sizeOf(*Object);
    Sensible.push_back(
        Logic->apply(Op::SLessEqual, Logic->number(0, SizeWidth), Size));
    Inside.push_back(Logic->all(
        {Logic->equal(Item.objectOf(*Made.Pointer),
                      Logic->number(Object->Id, ObjectIdWidth)),
         Logic->apply(Op::SLessEqual, Logic->number(0, SizeWidth), Start),
         Logic->apply(Op::SLessEqual, End, Size)}));
  }
  SmallVector<Term> Fine = {Logic->any(Inside)};
  for (const Subscript &Level : Made.Subscripts)
    Fine.push_back(Logic->apply(
        Op::ULess,
        Logic->resize(Item.value(*Level.Index), 64, /*IsSigned=*/true),
        Logic->number(Level.Length)));
  return refute(Logic->all({Item.isAt(Made.block()), Logic->all(Sensible),
                            Logic->negate(Logic->all(Fine))}),
                {Made.Pointer, Made.Count});
}

/// Whether two work-items of a group that get to a block in the same passes
/// compute the same value there.
Prover::Outcome Prover::proveAgreement(const Value &Computed, Block In) {
  if (auto Known = Agreements.find({&Computed, In}); Known != Agreements.end())
    return Known->second;
  if (!engine())
    return Reason::NoSolver;
  auto &[Logic, One, Two] = *engine();
  SmallVector<Term> Bad = {
      Logic->negate(Logic->equal(One.value(Computed), Two.value(Computed))),
      One.isAt(In), Two.isAt(In), One.shares(Query::GroupId, Two)};
  for (const Loop *Around = Model.Flow.Loops.getLoopFor(In); Around;
       Around = Around->getParentLoop())
    Bad.push_back(Logic->equal(One.passOf(*Around), Two.passOf(*Around)));
  return Agreements[{&Computed, In}] = refute(Logic->all(Bad), {&Computed});
}

/// Work-items first part at some branch that both reach in the same passes. If
/// no branch above the call can be that one, they never part.
std::optional<Obstacle> Prover::proveConvergent(const CallBase &Call) {
  Spread Tolerated = toleratedBy(Call);
  if (Model.Uniform.ofRunning(Call.getParent()) > Tolerated)
    for (Block Branching : Model.Flow.blocks())
      if (Model.Uniform.of(*Branching->getTerminator()) > Tolerated &&
          is_contained(Model.Flow.regionOf(Branching), Call.getParent()))
        if (Outcome Failed = proveAgreement(*conditionOf(Branching), Branching))
          return Obstacle{*Failed, &Call, Branching->getTerminator()};
  for (unsigned Index : sharedArguments(Call))
    if (const Value &Passed = *Call.getArgOperand(Index);
        Model.Uniform.of(Passed) > Tolerated)
      if (Outcome Failed = proveAgreement(Passed, Call.getParent()))
        return Obstacle{*Failed, &Call};
  return std::nullopt;
}

void Prover::addDivergences(Effort Spent, std::vector<Obstacle> &Into) {
  for (const CallBase *Call : Model.Memory.collectives()) {
    if (Spent == Effort::FirstObstacle && !Into.empty())
      return;
    if (std::optional<Obstacle> Found = proveConvergent(*Call))
      if (!Found->Other || none_of(Into, [&](const Obstacle &Known) {
            return Known.Other == Found->Other;
          }))
        Into.push_back(*Found);
  }
}

/// Reads from one address count as equal only if nothing races with them.
void Prover::addUniformReads(std::vector<Obstacle> &Into) {
  const Accesses &Memory = Model.Memory;
  Watch Control(Memory);
  append_range(Control.Collectives, Memory.collectives());
  Slice Needed(Model, Control);
  for (const MemoryObject &Object : Memory.objects()) {
    if (!Needed.needsContents(Object) || !Into.empty())
      continue;
    std::vector<Obstacle> Races;
    addRaces(Object, Effort::FirstObstacle, Races);
    if (!Races.empty())
      Into.push_back({Reason::NeedsRaceFreedom, Races[0].At, nullptr, &Object});
  }
}

std::vector<Obstacle> Prover::obstacles(Property Wanted, Effort Spent) {
  const Accesses &Memory = Model.Memory;
  std::vector<Obstacle> Found;
  for (const CallBase *Call : Memory.opaqueCalls())
    Found.push_back({Reason::OpaqueCall, Call});
  if (!isReducible())
    Found.push_back({Reason::IrreducibleLoop,
                     Model.Flow.blocks().front()->getTerminator()});
  if (!Found.empty())
    return Found;
  auto IsEnough = [&] {
    return Spent == Effort::FirstObstacle && !Found.empty();
  };

  switch (Wanted) {
  case Property::InBounds:
    // An unknown length settles the verdict without the solver.
    for (const MemoryObject &Object : Memory.objects())
      if (Object.Is == MemoryObject::Kind::Buffer && !Object.hasLength() &&
          !Memory.to(Object).empty())
        Found.push_back({Reason::UnknownLength, Memory.to(Object).front()->At,
                         nullptr, &Object});
    for (const Access &Made : Memory.all()) {
      const MemoryObject *Blamed =
          Made.Objects.size() == 1 ? Made.Objects[0] : nullptr;
      if (IsEnough())
        break;
      if (Outcome Failed = proveInBounds(Made, Blamed);
          Failed && (*Failed != Reason::UnknownLength ||
                     Blamed->Is != MemoryObject::Kind::Buffer))
        Found.push_back({*Failed, Made.At, nullptr, Blamed});
    }
    break;
  case Property::Convergent:
    addDivergences(Spent, Found);
    if (!Memory.collectives().empty())
      addUniformReads(Found);
    break;
  case Property::RaceFree:
    // Global memory first: without a stated launch, that needs no solver.
    for (AddressSpace Space : {AddressSpace::Global, AddressSpace::Local})
      for (const MemoryObject &Object : Memory.objects())
        if (Object.Space == Space && !IsEnough())
          addRaces(Object, Spent, Found);
    if (Found.empty()) {
      addDivergences(Effort::FirstObstacle, Found);
      for (Obstacle &Divergence : Found)
        Divergence = {Reason::NeedsConvergence, Divergence.At};
    }
    break;
  }
  return Found;
}

} // namespace clcheck
