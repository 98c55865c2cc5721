#include "Analysis/Proof/ProofState.h"
#include "Analysis/Policy/CallersDuties.h"
#include "Solver/Solver.h"

using namespace llvm;

namespace clcheck {

using Test = FormulaNode::Kind;

ProofState::ProofState(const KernelModel &Model, bool HasGroups,
                       ArrayRef<FactExpression> Further, ProofEffort &Effort)
    : Model(Model), Effort(Effort), Launch(Model, Terms, HasGroups, Further),
      Item(Model, Terms, Launch, Effort.Refused, Effort.Work),
      Bounds(Terms, Effort.Work,
             sensibleConditions(
                 Terms, std::bind_front(&SymbolicLaunch::quantityOf, &Launch))),
      Root(Bounds.assume(nullptr, Launch.facts())) {}

const Premises &ProofState::under(const Premises &Known, Formula Holds) {
  if (Holds->isTrue())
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

/// Where the guards of this pass do not bound a loop's counter, as in its
/// header or after its end, those of the pass before do.
std::optional<Conditions> ProofState::deriveOne(const Premises &Known,
                                                const Polynomial &Goal,
                                                bool MayAssume,
                                                unsigned Splits) {
  if (MayAssume) {
    if (std::optional<Conditions> Needed = Bounds.conditionsFor(Known, Goal))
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
    if (Goal.range().Low >= 0)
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

Formula ProofState::formulaOf(const Condition &Needed) {
  SmallVector<Formula> Ways;
  for (Formula Case : Needed.Given)
    Ways.push_back(Terms.negate(Case));
  Ways.push_back(Terms.atLeast(Needed.Of, 0));
  return Terms.any(Ways);
}

/// A buffer that only "if (mode == 2)" touches may be a dummy in other modes.
/// Limits on signs and on overflow cost no caller anything, and stay plain.
void ProofState::assume(const Conditions &Needed, ArrayRef<Block> For) {
  constexpr size_t MostCases = 2;
  for (Condition Next : Needed) {
    auto IsSign = [](const Polynomial &Sum) {
      return Sum.isParallelTo(*Sum.top());
    };
    for (Block Member : For)
      for (Formula Case : conjunctsOf(Item.reaches(Member)))
        if (Case->IsParametric && Case->isLiteral() &&
            !is_contained(Next.Given, Case) &&
            !is_contained(
                conjunctsOf(Item.reaches(Model.Flow.afterPreconditions())),
                Case) &&
            !(Case->Is == Test::AtLeastZero && IsSign(Case->Of) &&
              Next.Of.mentions(*Case->Of.top())))
          Next.Given.push_back(Case);
    std::optional<Quantity> Top = Launch.quantityOf(*Next.Of.top());
    bool IsLength = Top && Top->Is == Quantity::Kind::Length;
    Next.Given.truncate(
        !IsLength && (isAboutOverflow(Next.Of) ||
                      (IsSign(Next.Of) && Next.Of.constantTerm() >= -1))
            ? 0
            : std::min(Next.Given.size(), MostCases));
    // What is needed in several cases is asked for in all.
    auto Same = find_if(
        Assumed, [&](const Condition &Known) { return Known.Of == Next.Of; });
    if (Same == Assumed.end())
      Same = Assumed.insert(Same, Next);
    erase_if(Same->Given,
             [&](Formula Case) { return !is_contained(Next.Given, Case); });
    Bounds.add(Root, formulaOf(*Same));
  }
}

std::vector<Clause> ProofState::clauses() {
  std::vector<Clause> Clauses;
  for (const Condition &Next : Assumed) {
    Formula Whole = formulaOf(Next);
    if (Whole->isTrue() || any_of(Assumed, [&](const Condition &Stronger) {
          return Stronger.Given.empty() && Stronger.Of.isParallelTo(Next.Of) &&
                 Stronger.Of.constantTerm() < Next.Of.constantTerm();
        }))
      continue;
    std::optional<Quantity> Top = Launch.quantityOf(*Next.Of.top());
    Clause::Topic About = isAboutOverflow(Next.Of) ? Clause::Topic::Overflow
                                                   : Clause::Topic::Relation;
    if (Top && Top->Is == Quantity::Kind::Length)
      About = Clause::Topic::Length;
    Clauses.push_back({About, Launch.spell(Whole)});
  }
  return Clauses;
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

Failure ProofState::refute(Formula Bad, ArrayRef<const Value *> Inputs) {
  constexpr uint64_t MostGates = 6000;
  using Reason = Obstacle::Reason;
  if (Effort.Work.isSpent())
    return Reason::TooHard;
  Bad = Terms.all({Bad, relevantFacts(Bad)});
  if (Bad->isFalse())
    return std::nullopt;
  bool IsOnData = any_of(Inputs, [&](const Value *Input) {
    return Input && Model.Data.on(*Input);
  });
  SmtScript Script = scriptOf(Terms, Bad, Theory::Linear);
  Solver::Answer Found = Solver::canHold(Script, Theory::Linear, Effort.Work);
  if (Effort.MayUseBits && !IsOnData && Script.Gates <= MostGates &&
      (Found == Solver::Answer::GaveUp ||
       (Found == Solver::Answer::Possibly && !Script.IsLinear))) {
    Found = Solver::canHold(scriptOf(Terms, Bad, Theory::Bits), Theory::Bits,
                            Effort.Work);
    Effort.HasUsedBits |= Found == Solver::Answer::Never;
  }
  switch (Found) {
  case Solver::Answer::Never:
    return std::nullopt;
  case Solver::Answer::GaveUp:
    return Reason::TooHard;
  case Solver::Answer::Unavailable:
    return Reason::NoSolver;
  case Solver::Answer::Possibly:
    break;
  }
  return IsOnData ? Reason::DependsOnData : Reason::Unconstrained;
}

} // namespace clcheck
