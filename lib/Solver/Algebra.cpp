#include "Solver/Algebra.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

using Kind = Atom::Kind;
using Test = FormulaNode::Kind;

SmallVector<Formula> conjunctsOf(Formula Whole) {
  return Whole->Is == Test::All ? to_vector(Whole->Parts)
                                : SmallVector<Formula>{Whole};
}

SmallVector<Lemma, 2> lemmasOf(const Atom &Subject) {
  Polynomial Self = Subject;
  if (Subject.Is == Kind::Unknown) {
    SmallVector<Lemma, 2> Bounds;
    if (Subject.Least)
      Bounds.push_back(
          {{Subject.Range.High - *Subject.Least}, Self - *Subject.Least});
    if (Subject.Most)
      Bounds.push_back(
          {{*Subject.Most - Subject.Range.Low}, *Subject.Most - Self});
    return Bounds;
  }
  const Polynomial &A = Subject.Operands.front();
  const Polynomial &B = Subject.Operands.back();
  switch (Subject.Is) {
  case Kind::Quotient:
    return {{{B - 1, A}, A - B * Self},
            {{B - 1, A}, A - Self},
            {{B - 1, A}, Self},
            {{B - 1}, B * Self + B - 1 - A}};
  case Kind::Wrap:
    return {{{A - Subject.Range.Low}, A - Self},
            {{Subject.Range.High - A}, Self - A}};
  case Kind::Minimum:
    return {{{}, A - Self}, {{}, B - Self}};
  case Kind::Maximum:
    return {{{}, Self - A}, {{}, Self - B}};
  case Kind::And:
    return {{{A, B}, A - Self}, {{A, B}, B - Self}};
  case Kind::Or:
    return {{{A, B}, A + B - Self}, {{A, B}, Self - A}, {{A, B}, Self - B}};
  case Kind::Xor:
    return {{{A, B}, A + B - Self}};
  default:
    return {};
  }
}

AtomCollector &AtomCollector::add(const Polynomial &Sum) {
  for (const Polynomial::Term &Next : Sum.terms()) {
    for (const Atom *Factor : Next.Of) {
      if (contains(Factor))
        continue;
      for (const Polynomial &Operand : Factor->Operands)
        add(Operand);
      add(Factor->Least.value_or(0)).add(Factor->Most.value_or(0));
      if (Factor->If)
        add(Factor->If);
      Atoms.insert(Factor);
    }
  }
  return *this;
}

AtomCollector &AtomCollector::add(Formula Condition) {
  if (!Seen.insert(Condition).second)
    return *this;
  for (Formula Part : Condition->Parts)
    add(Part);
  return add(Condition->Of);
}

Polynomial Algebra::intern(Atom Described, bool IsLate) {
  assert(Described.Range.Low <= Described.Range.High && "empty range");
  if (Described.Range.isSingle())
    return Described.Range.Low;
  if (Described.Is != Kind::Unknown)
    Described.IsParameter &=
        all_of(Described.Operands, std::mem_fn(&Polynomial::isParametric));
  bool FollowsLate = any_of(Described.Operands, [](const Polynomial &Operand) {
    return Operand.top() && Operand.top()->Rank >> 32;
  });
  uint64_t Tier = Described.IsParameter ? IsLate || FollowsLate : 2;
  Described.Rank = Tier << 32 | Atoms.size();
  Described.Rough = RoughRange::of(Described.Range);
  std::tuple Key(Described.Is, Described.Name, Described.Operands,
                 Described.Least, Described.Most);
  return Atoms.try_emplace(std::move(Key), std::move(Described)).first->second;
}

Polynomial Algebra::unknown(Atom Described, bool IsLate) {
  assert(Described.Is == Kind::Unknown && !Described.Name.empty());
  return intern(std::move(Described), IsLate);
}

Polynomial Algebra::quotient(const Polynomial &Dividend,
                             const Polynomial &Divisor) {
  IntegerRange Above = Dividend.range();
  IntegerRange Below = Divisor.range();
  if (Below.Low > 0)
    if (auto [Times, Rest] = Dividend.divide(Divisor); Rest.isZero())
      return Times;
  Integer Largest = std::max(abs(Above.Low), abs(Above.High));
  IntegerRange Range = {-Largest, Largest};
  if (Below.Low > 0)
    Range = {Above.Low / (Above.Low < 0 ? Below.Low : Below.High),
             Above.High / (Above.High < 0 ? Below.High : Below.Low)};
  else if (Below.Low == 0)
    Range = Above.hull({});
  return intern({.Is = Kind::Quotient,
                 .Range = Range,
                 .Operands = {Dividend, Divisor},
                 .IsParameter = true});
}

Polynomial Algebra::wrap(const Polynomial &Sum, const IntegerRange &Into) {
  if (Into.contains(Sum.range()))
    return Sum;
  Integer Size = Into.High - Into.Low + 1;
  Polynomial Rest = Sum.divide(Size).second;
  // Where it stays within one period, the wrap is a mere shift.
  IntegerRange Reach = Rest.range();
  Integer Periods = floorDiv(Reach.Low - Into.Low, Size);
  if (Periods == floorDiv(Reach.High - Into.Low, Size))
    return Rest - Periods * Size;
  // Users can write this as a mask.
  bool IsMask = Into.Low == 0 && Size <= powerOfTwo(24);
  return intern({.Is = Kind::Wrap,
                 .Name = toDecimal(Into.Low) + ".." + toDecimal(Into.High),
                 .Range = Into,
                 .Operands = {Rest},
                 .IsParameter = IsMask});
}

Polynomial Algebra::extremum(Kind Is, const Polynomial &Left,
                             const Polynomial &Right) {
  bool IsMinimum = Is == Kind::Minimum;
  IntegerRange Lead = (Left - Right).range();
  if (Lead.Low >= 0 || Lead.High <= 0)
    return (Lead.Low >= 0) == IsMinimum ? Right : Left;
  IntegerRange First = Left.range();
  IntegerRange Second = Right.range();
  IntegerRange Range = First.hull(Second);
  if (IsMinimum)
    Range.High = std::min(First.High, Second.High);
  else
    Range.Low = std::max(First.Low, Second.Low);
  return intern({.Is = Is,
                 .Range = Range,
                 .Operands = {std::min(Left, Right), std::max(Left, Right)}});
}

Polynomial Algebra::minimum(const Polynomial &Left, const Polynomial &Right) {
  return extremum(Kind::Minimum, Left, Right);
}

Polynomial Algebra::maximum(const Polynomial &Left, const Polynomial &Right) {
  return extremum(Kind::Maximum, Left, Right);
}

Polynomial Algebra::choose(Formula If, const Polynomial &Then,
                           const Polynomial &Else) {
  if (If->isTrue() || Then == Else)
    return Then;
  if (If->isFalse())
    return Else;
  // A choice between flags is a flag. This is how Clang spells && and ||.
  if (IntegerRange Flag = IntegerRange::ofType(1, /*IsSigned=*/false);
      Flag.contains(Then.range().hull(Else.range())) &&
      (Then != 1 || Else != 0)) {
    Formula First = atLeast(Then, 1);
    Formula Second = atLeast(Else, 1);
    if (First->isTrue() || Second->isTrue())
      return choose(First->isTrue() ? any({If, Second}) : implies(If, First), 1,
                    0);
    return choose(any({all({If, First}), all({negate(If), Second})}), 1, 0);
  }
  // "a < b ? a : b" and the like.
  for (int Strict : {0, 1}) {
    if (If->Is != Test::AtLeastZero || (Then - Else).isConstant())
      break;
    if (If->Of + Strict == Then - Else)
      return maximum(Then, Else);
    if (If->Of + Strict == Else - Then)
      return minimum(Then, Else);
  }
  return intern({.Is = Kind::Choice,
                 .Name = utostr(If->Id),
                 .Range = Then.range().hull(Else.range()),
                 .Operands = {Then, Else},
                 .If = If});
}

Polynomial Algebra::power(const Polynomial &Exponent) {
  auto Raise = [](const Integer &To) {
    return powerOfTwo(
        int64_t(std::clamp(To, Integer(0), Integer(Atom::MostExponent))));
  };
  IntegerRange Range = Exponent.range();
  return intern({.Is = Kind::Power,
                 .Range = {Raise(Range.Low), Raise(Range.High)},
                 .Operands = {Exponent},
                 .IsParameter = Range.Low >= 0 && Range.High < 64});
}

Polynomial Algebra::mask(const Polynomial &Sum, uint64_t Mask) {
  Polynomial Kept;
  auto Below = [&](unsigned Bit) {
    return wrap(Sum, IntegerRange::ofType(Bit, /*IsSigned=*/false));
  };
  while (Mask) {
    unsigned From = countr_zero(Mask);
    unsigned To = From + countr_one(Mask >> From);
    Kept = Kept + Below(To) - Below(From);
    Mask &= maskTrailingZeros<uint64_t>(To);
  }
  return Kept;
}

Polynomial Algebra::bitwise(Kind Is, const Polynomial &Left,
                            const Polynomial &Right) {
  auto [Lesser, Greater] = std::minmax(Left, Right);
  for (auto [Fixed, Other] : {std::tie(Left, Right), std::tie(Right, Left)}) {
    Integer Mask = Fixed.constantTerm();
    if (!Fixed.isConstant() || Mask < 0 || Mask > INT64_MAX)
      continue;
    Polynomial Common = mask(Other, int64_t(Mask));
    return Is == Kind::And ? Common
                           : Left + Right - Common * (Is == Kind::Or ? 1 : 2);
  }
  IntegerRange Both = Left.range().hull(Right.range());
  Integer Most = powerOfTwo(Both.signedBits() - 1) - 1;
  if (Is == Kind::And)
    Most =
        std::max(Integer(0), std::min(Left.range().High, Right.range().High));
  return intern(
      {.Is = Is, .Range = {Integer(0), Most}, .Operands = {Lesser, Greater}});
}

Formula Algebra::intern(FormulaNode Described) {
  std::vector<unsigned> PartIds;
  Described.IsParametric = Described.Of.isParametric();
  for (Formula Part : Described.Parts) {
    PartIds.push_back(Part->Id);
    Described.IsParametric &= Part->IsParametric;
  }
  Described.Id = Formulas.size();
  std::tuple Key(Described.Is, Described.Of, std::move(PartIds));
  return &Formulas.try_emplace(std::move(Key), std::move(Described))
              .first->second;
}

/// The choice between two constants that Sum is, but for constants; or null.
static const Atom *flagIn(const Polynomial &Sum) {
  const Atom *Only = Sum.top();
  return Only && Only->If && Sum.terms()[0].Of.size() == 1 &&
                 Sum.split(*Only).second.isConstant() &&
                 all_of(Only->Operands, std::mem_fn(&Polynomial::isConstant))
             ? Only
             : nullptr;
}

/// A test of a flag is a test of what set it.
static Formula testFlag(Algebra &Terms, const Polynomial &Sum,
                        function_ref<bool(const Integer &)> Passes) {
  const Atom &Flag = *Sum.top();
  auto [Scale, Rest] = Sum.split(Flag);
  bool IfSet = Passes((Scale * Flag.Operands[0] + Rest).constantTerm());
  if (IfSet == Passes((Scale * Flag.Operands[1] + Rest).constantTerm()))
    return Terms.truth(IfSet);
  return IfSet ? Flag.If : Terms.negate(Flag.If);
}

Formula Algebra::atLeast(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Lead = (Left - Right).primitive();
  if (bool Holds = Lead.isNonNegative(); Holds || Lead.isNegative())
    return truth(Holds);
  if (flagIn(Lead))
    return testFlag(*this, Lead, [](const Integer &Is) { return Is >= 0; });
  return intern(FormulaNode{Test::AtLeastZero, std::move(Lead)});
}

Formula Algebra::equal(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Lead = Left - Right;
  if (Lead.isZero() || Lead.isPositive() || Lead.isNegative())
    return truth(Lead.isZero());
  if (Lead.constantTerm() % Lead.content() != 0)
    return truth(false);
  if (flagIn(Lead))
    return testFlag(*this, Lead, [](const Integer &Is) { return Is == 0; });
  Lead = Lead.primitive();
  return intern(
      FormulaNode{Test::Zero, Lead.terms()[0].Factor > 0 ? Lead : -Lead});
}

Formula Algebra::combine(Test Is, ArrayRef<Formula> Parts) {
  SmallSetVector<Formula, 8> Flat;
  for (Formula Part : Parts)
    if (Part->Is == Is)
      Flat.insert_range(Part->Parts);
    else
      Flat.insert(Part);
  for (Formula Part : Flat)
    if (Part->isTrue() || Part->isFalse() ||
        Flat.contains(Negations.lookup(Part)))
      return truth(Is == Test::Any);
  return Flat.size() == 1
             ? Flat.front()
             : intern(FormulaNode{Is, {}, {Flat.begin(), Flat.end()}});
}

Formula Algebra::all(ArrayRef<Formula> Parts) {
  return combine(Test::All, Parts);
}

Formula Algebra::any(ArrayRef<Formula> Parts) {
  return combine(Test::Any, Parts);
}

Formula Algebra::negate(Formula Condition) {
  if (Formula Known = Negations.lookup(Condition))
    return Known;
  SmallVector<Formula> Parts;
  for (Formula Part : Condition->Parts)
    Parts.push_back(negate(Part));
  Formula Opposite = nullptr;
  if (Condition->Is == Test::AtLeastZero)
    Opposite = atLeast(-1, Condition->Of);
  else if (Condition->isLiteral())
    Opposite = intern(
        FormulaNode{Condition->Is == Test::Zero ? Test::NonZero : Test::Zero,
                    Condition->Of});
  else
    Opposite = Condition->Is == Test::All ? any(Parts) : all(Parts);
  Negations.try_emplace(Opposite, Condition);
  return Negations[Condition] = Opposite;
}

Substitution::Substitution(Algebra &Terms, const Atom &From,
                           const Polynomial &To)
    : Substitution(Terms, [&Terms, &From, To](const Atom &Original, Atom Copy) {
        return &Original == &From ? To : Terms.unknown(std::move(Copy));
      }) {}

Polynomial Substitution::imageOf(const Atom &Original) {
  if (auto Known = Images.find(&Original); Known != Images.end())
    return Known->second;
  Atom Copy = Original;
  for (Polynomial &Operand : Copy.Operands)
    Operand = (*this)(Operand);
  for (std::optional<Polynomial> *Bound : {&Copy.Least, &Copy.Most})
    if (*Bound)
      *Bound = (*this)(**Bound);
  Polynomial Image = [&] {
    if (Copy.Is == Kind::Unknown)
      return Replace(Original, std::move(Copy));
    const Polynomial &A = Copy.Operands.front();
    const Polynomial &B = Copy.Operands.back();
    switch (Copy.Is) {
    case Kind::Quotient:
      return Terms.quotient(A, B);
    case Kind::Wrap:
      return Terms.wrap(A, Copy.Range);
    case Kind::Minimum:
      return Terms.minimum(A, B);
    case Kind::Maximum:
      return Terms.maximum(A, B);
    case Kind::Choice:
      return Terms.choose((*this)(Copy.If), A, B);
    case Kind::Power:
      return Terms.power(A);
    default:
      return Terms.bitwise(Copy.Is, A, B);
    }
  }();
  return Images[&Original] = Image;
}

Polynomial Substitution::operator()(const Polynomial &Sum) {
  Polynomial Result;
  for (const auto &[Of, Factor] : Sum.terms()) {
    Polynomial Product = Factor;
    for (const Atom *Next : Of)
      Product = Product * imageOf(*Next);
    Result = Result + Product;
  }
  return Result;
}

Formula Substitution::operator()(Formula Condition) {
  if (Formula Known = FormulaImages.lookup(Condition))
    return Known;
  SmallVector<Formula> Parts;
  for (Formula Part : Condition->Parts)
    Parts.push_back((*this)(Part));
  Polynomial Of = (*this)(Condition->Of);
  Formula Image = [&] {
    switch (Condition->Is) {
    case Test::AtLeastZero:
      return Terms.atLeast(Of, 0);
    case Test::Zero:
      return Terms.equal(Of, 0);
    case Test::NonZero:
      return Terms.unequal(Of, 0);
    case Test::All:
      return Terms.all(Parts);
    case Test::Any:
      return Terms.any(Parts);
    }
    llvm_unreachable("unknown kind of formula");
  }();
  return FormulaImages[Condition] = Image;
}

} // namespace clcheck
