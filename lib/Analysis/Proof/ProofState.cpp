#include "Analysis/Proof/ProofState.h"
#include "Analysis/Policy/CallersDuties.h"
#include "Solver/Solver.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

using Test = FormulaNode::Kind;

ProofState::ProofState(const KernelModel &Model, bool HasGroups,
                       ArrayRef<FactExpression> Further, ProofEffort &Effort)
    : Model(Model), Effort(Effort), Launch(Model, Terms, HasGroups, Further),
      Item(Model, Terms, Launch, Effort.Refused, Effort.Work),
      Bounds(Terms, Effort.Work,
             sensibleConditions(
                 Terms, std::bind_front(&SymbolicLaunch::quantityOf, &Launch),
                 std::bind_front(&ProofState::isExtent, this))),
      Root(Bounds.assume(nullptr, Launch.facts())) {
  if (any_of(instructions(Model.Kernel.Body), [](const Instruction &Step) {
        return queryOf(Step) == Query::SubGroupId;
      }))
    Bounds.add(Root, Item.subGroupFacts());
}

const Premises &ProofState::under(const Premises &Known, Formula Holds) {
  if (Holds->isTrue())
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): Bounds owns it.
    return Known;
  const Premises *&Made = Nested[{&Known, Holds}];
  if (!Made)
    Made = &Bounds.assume(&Known, Holds);
  return *Made;
}

const Premises &ProofState::premisesOnEntry(Block Member) {
  if (const Premises *Known = OnEntry.lookup(Member))
    return *Known;
  const DomTreeNode *Above = Model.Flow.Dominators.getNode(Member)->getIDom();
  const Premises &Before = Above ? premisesAt(Above->getBlock()) : Root;
  const Premises &Known = under(Before, Item.enters(Member));
  OnEntry[Member] = &Known;
  return Known;
}

const Premises &ProofState::premisesAt(Block Member) {
  return under(premisesOnEntry(Member), Item.assumedIn(Member));
}

/// A condition that leaves only the first work-item or pass would assume the
/// work away.
const Premises &ProofState::pastFirstItem(const Premises &Known,
                                          const Polynomial &Goal) {
  AtomCollector Parts;
  const Premises *Past = &Known;
  for (const Atom *Index : Parts.add(Goal).atoms())
    if (Item.isIndex(*Index) && !Bounds.proves(*Past, -Polynomial(*Index)))
      Past = &under(*Past, Terms.atLeast(*Index, 1));
  return *(Past->IsAbsurd ? &Known : Past);
}

/// Where the guards of this pass do not bound a loop's counter, as in its
/// header or after its end, those of the pass before do.
std::optional<Conditions> ProofState::deriveOne(const Premises &Known,
                                                const Polynomial &Goal,
                                                bool MayAssume,
                                                unsigned Splits) {
  if (MayAssume) {
    if (std::optional<Conditions> Needed =
            Bounds.conditionsFor(Known, Goal, pastFirstItem(Known, Goal)))
      return Needed;
  } else if (Bounds.proves(Known, Goal)) {
    return Conditions();
  }
  AtomCollector Parts;
  for (const Atom *Pass : reverse(Parts.add(Goal).atoms())) {
    const Loop *Counted = Item.loopOf(*Pass);
    if (!Splits || !Counted || &Item.passOf(*Counted) != Pass)
      continue;
    --Splits;
    std::optional<Conditions> Later =
        deriveOne(under(Known, Item.cameAround(*Counted)), Goal, MayAssume, 0);
    std::optional<Conditions> First =
        Later ? deriveOne(Known, Substitution(Terms, *Pass, 0)(Goal), MayAssume,
                          Splits)
              : std::nullopt;
    if (First) {
      append_range(*First, *Later);
      return First;
    }
  }
  return std::nullopt;
}

std::optional<Conditions> ProofState::derive(const Premises &Known,
                                             ArrayRef<Polynomial> Goals,
                                             bool MayAssume) {
  constexpr unsigned MostSplits = 2;
  Conditions All;
  for (const Polynomial &Goal : Goals) {
    if (Goal.isNonNegative())
      continue;
    auto &Places = Shown[Goal.primitive()];
    const Premises *Level = &Known;
    while (Level && !is_contained(Places, Level))
      Level = Level->Outer;
    if (Level)
      continue;
    if (deriveOne(Known, Goal, /*MayAssume=*/false, MostSplits)) {
      Places.push_back(&Known);
      continue;
    }
    std::optional<Conditions> Needed =
        MayAssume ? deriveOne(Known, Goal, MayAssume, MostSplits)
                  : std::nullopt;
    if (!Needed)
      return std::nullopt;
    append_range(All, *Needed);
  }
  return All;
}

bool ProofState::discharge(const Obligation &Needed) {
  Block Member = Needed.At->getParent();
  // An assumption is no ground for what its own condition relies on.
  const Premises &Known =
      under(premisesOnEntry(Member), Item.assumedIn(Member, Needed.At));
  std::optional<Conditions> Found = derive(
      Known, {Needed.Sum - Needed.Range.Low, Needed.Range.High - Needed.Sum},
      Effort.MayAssume);
  if (Found)
    assume(*Found, Member);
  return Found.has_value();
}

bool ProofState::discharge() {
  bool AllHold = true;
  for (; Discharged < Item.obligations().size(); ++Discharged) {
    const Obligation &Next = Item.obligations()[Discharged];
    if (Effort.Refused.contains(Next.Of) || discharge(Next))
      continue;
    Effort.Refused.insert(Next.Of);
    AllHold = false;
  }
  return AllHold;
}

/// A product that the question does not mention would only slow the solver.
Formula ProofState::relevantFacts(Formula Bad) {
  AtomCollector Asked;
  Asked.add(Bad);
  SmallVector<Formula> Relevant;
  for (Formula Fact : Root.Given) {
    AtomCollector Parts;
    auto IsAsked = std::bind_front(&AtomCollector::contains, &Asked);
    bool IsLinear = all_of(Fact->Of.terms(), [](const Polynomial::Term &Next) {
      return Next.Of.size() < 2;
    });
    if (all_of(Parts.add(Fact).atoms(), IsAsked) ||
        (IsLinear && any_of(Parts.atoms(), IsAsked)))
      Relevant.push_back(Fact);
  }
  return Terms.all(Relevant);
}

/// Weaker than Bad. A word that may wrap around costs the linear theory most of
/// its time, and is seldom what a proof needs.
static Formula withoutWrapping(Algebra &Terms, Formula Bad) {
  SmallVector<Formula> Parts = conjunctsOf(Bad);
  erase_if(Parts, [](Formula Part) {
    AtomCollector Involved;
    return any_of(Involved.add(Part).atoms(), [](const Atom *Next) {
      return Next->Is == Atom::Kind::Wrap && Next->Range.High >= INT32_MAX;
    });
  });
  return Terms.all(Parts);
}

Failure ProofState::refute(Formula Bad, ArrayRef<const Value *> Inputs,
                           Means AtMost) {
  constexpr int64_t StepsWithWrapping = 15'000;
  constexpr uint64_t MostGates = 1500;
  using Reason = Obstacle::Reason;
  if (Effort.Work.isSpent())
    return Reason::TooHard;
  Bad = Terms.all({Bad, relevantFacts(Bad)});
  if (Bad->isFalse())
    return std::nullopt;
  AtMost = std::min(AtMost, Effort.Allowed);
  if (AtMost == Means::Elimination)
    return Reason::TooHard;
  bool IsOnData = any_of(Inputs, [&](const Value *Input) {
    return Input && Model.Data.on(*Input);
  });
  SmtScript Script = scriptOf(Terms, Bad, Theory::Linear);
  Formula Plain = withoutWrapping(Terms, Bad);
  Solver::Answer Found = Solver::canHold(
      Plain == Bad ? Script : scriptOf(Terms, Plain, Theory::Linear),
      Theory::Linear, Effort.Work);
  bool SeemsPossible = Found == Solver::Answer::Possibly;
  if (Plain != Bad && Found != Solver::Answer::Never) {
    Budget Brief = {std::min(Effort.Work.Left, StepsWithWrapping)};
    Effort.Work.Left -= Brief.Left;
    Found = Solver::canHold(Script, Theory::Linear, Brief);
    Effort.Work.Left += Brief.Left;
  }
  Means Used = Means::LinearSolver;
  if (AtMost == Means::BitSolver && !IsOnData && Script.Gates <= MostGates &&
      (Found == Solver::Answer::GaveUp ||
       (Found == Solver::Answer::Possibly && !Script.IsLinear))) {
    Found = Solver::canHold(scriptOf(Terms, Bad, Theory::Bits), Theory::Bits,
                            Effort.Work);
    Used = Means::BitSolver;
  }
  switch (Found) {
  case Solver::Answer::Never:
    Effort.Used = std::max(Effort.Used, Used);
    return std::nullopt;
  case Solver::Answer::GaveUp:
    if (!SeemsPossible || Effort.Work.isSpent())
      return Reason::TooHard;
    break;
  case Solver::Answer::Unavailable:
    return Reason::NoSolver;
  case Solver::Answer::Possibly:
    break;
  }
  return IsOnData ? Reason::DependsOnData : Reason::Unconstrained;
}

} // namespace clcheck
