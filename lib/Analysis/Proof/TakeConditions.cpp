#include "Analysis/Policy/CallersDuties.h"
#include "Analysis/Proof/ProofState.h"

using namespace llvm;

namespace clcheck {

using Test = FormulaNode::Kind;

Formula ProofState::formulaOf(const Clause &Stated) {
  return Launch.truthOf(cantFail(FactExpression::parseCondition(Stated.Text)));
}

Formula ProofState::formulaOf(const Condition &Needed) {
  SmallVector<Formula> Ways;
  for (Formula Case : Needed.Given)
    Ways.push_back(Terms.negate(Case));
  Ways.push_back(Terms.atLeast(Needed.Of, 0));
  return Terms.any(Ways);
}

/// An argument that guards hold ids below, and that takes from no bound.
bool ProofState::isExtent(const Atom &Parameter) const {
  bool Bounds = false;
  for (Formula Guard : Item.guards()) {
    if (Guard->Is != Test::AtLeastZero || Guard->IsParametric ||
        !Guard->Of.mentions(Parameter))
      continue;
    if (Guard->Of.coefficientOf(Parameter).terms().front().Factor < 0)
      return false;
    Bounds |= Guard->Of.terms().front().Factor < 0;
  }
  return Bounds;
}

/// The exact limit of "w * h - w + local_size(0) - 2" is of no use to anyone.
/// This is a stronger one without the small and the subtracted terms.
Polynomial ProofState::plainerLimit(const Polynomial &Exact,
                                    ArrayRef<Block> For) {
  const Premises &Known = premisesAt(For.front());
  Polynomial Plain;
  Conditions Signs;
  for (const auto &[Of, Factor] : Exact.terms()) {
    Polynomial Term(Of, Factor);
    Integer Least = Term.range().Low;
    if (Of.empty() || -Least < Exact.constantTerm() / 8) {
      Plain = Plain + Least;
    } else if (Factor > 0 && all_of(Of, [&](const Atom *Part) {
                 return Part->Range.Low >= 0 || isExtent(*Part);
               })) {
      for (const Atom *Part : Of)
        if (!Bounds.proves(Known, *Part))
          Signs.push_back({*Part});
    } else if (Factor < 0 || !Bounds.proves(Known, Term)) {
      Plain = Plain + Term;
    }
  }
  Plain = Plain.primitive();
  if (const Atom *Top = Plain.top(); Top && Top->Is == Atom::Kind::Quotient &&
                                     Top->Operands[1].isConstant() &&
                                     Plain.isParallelTo(-Polynomial(*Top)))
    Plain = Top->Operands[1] * Plain.constantTerm() - Top->Operands[0];
  Integer Limit = Plain.constantTerm();
  for (const Integer &Round : {Integer(INT32_MAX), Integer(UINT32_MAX)})
    if (Limit > Round && Limit - Round < Round / 1024 && Plain != Exact)
      Plain = Plain - (Limit - Round);
  SmallVector<Formula> Holds = {Terms.atLeast(Plain, 0)};
  for (const Condition &Sign : Signs)
    Holds.push_back(formulaOf(Sign));
  if (Plain == Exact || Plain.isNegative() ||
      !Bounds.proves(under(Known, Terms.all(Holds)), Exact))
    return Exact;
  assume(Signs, For);
  return Plain;
}

/// "w * border + border >= 0" is better put as "border >= 0".
Polynomial ProofState::withoutFactors(const Polynomial &Whole,
                                      const Premises &Known) {
  for (const Atom *Factor : Whole.terms().back().Of) {
    auto [Cofactor, Rest] = Whole.split(*Factor);
    if (!Rest.isZero() || Cofactor.isConstant())
      continue;
    if (!Cofactor.isNegative() && Bounds.proves(Known, *Factor))
      return withoutFactors(Cofactor, Known);
    if (Bounds.proves(Known, Cofactor))
      return *Factor;
  }
  return Whole;
}

/// A buffer that only "if (mode == 2)" touches may be a dummy in other modes.
/// Limits on signs and on overflow cost no caller anything, and stay plain.
void ProofState::assume(const Conditions &Needed, ArrayRef<Block> For) {
  constexpr size_t MostCases = 2;
  for (Condition Next : Needed) {
    if (isAboutOverflow(Next.Of))
      Next.Of = plainerLimit(Next.Of, For);
    else
      Next.Of = withoutFactors(Next.Of, premisesAt(For.front()));
    if (Next.Of.isNonNegative())
      continue;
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

/// Where a row holds at most 16, "16 * rows + columns <= 272" says no more than
/// "rows <= 16". The result is weaker, and implies Whole given the others.
Polynomial ProofState::projection(const Condition &Whole) {
  const auto &[Of, Factor] =
      *min_element(Whole.Of.terms(), [](const auto &Left, const auto &Right) {
        return Left.Factor < Right.Factor;
      });
  if (Factor >= -1 || Of.empty() || isAboutOverflow(Whole.Of))
    return Whole.Of;
  Polynomial Heaviest(Of, Factor);
  Polynomial Projected =
      (Heaviest + (Whole.Of - Heaviest).range().High).primitive();
  if (Projected.isNonNegative() || Projected == Whole.Of)
    return Whole.Of;
  SmallVector<Formula> Holds = {Launch.facts(), Terms.atLeast(Projected, 0)};
  for (const Condition &Other : Assumed)
    if (&Other != &Whole)
      Holds.push_back(formulaOf(Other));
  return Bounds.proves(Bounds.assume(nullptr, Terms.all(Holds)), Whole.Of)
             ? Projected
             : Whole.Of;
}

void ProofState::assume(const Clause &Guess) {
  Guessed.push_back(Guess);
  Bounds.add(Root, formulaOf(Guess));
}

std::vector<Clause> ProofState::clauses() {
  for (Condition &Next : Assumed)
    Next.Of = projection(Next);
  std::vector<Clause> Clauses = Guessed;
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

} // namespace clcheck
