#include "Solver/Elimination.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck {

using Test = FormulaNode::Kind;

static constexpr unsigned StepsPerQuestion = 300;
static constexpr unsigned MaxDepth = 24;
/// What each term takes of the budget, of a goal that is solved or an
/// inequality that is kept.
static constexpr int64_t TermCost = 5;
static constexpr size_t MostTerms = 32;

Eliminator::Eliminator(Algebra &Terms, Budget &Work, Preference Wanted)
    : Terms(Terms), Work(Work), Wanted(std::move(Wanted)),
      Sought(*Terms
                  .unknown({.Name = "^sought",
                            .Range = IntegerRange::ofType(200, true),
                            .IsParameter = true},
                           /*IsLate=*/true)
                  .top()) {}

static int64_t costOf(const Polynomial &Sum) {
  return TermCost * static_cast<int64_t>(Sum.terms().size());
}

static bool isProof(const std::optional<Conditions> &Found) {
  return Found && Found->empty();
}

/// The latest first.
static SmallVector<const Inequality *, 64>
inequalitiesOf(const Premises &Known) {
  SmallVector<const Inequality *, 64> All;
  for (const Premises *Level = &Known; Level; Level = Level->Outer)
    append_range(All, make_pointer_range(Level->Inequalities));
  return All;
}

static bool isStated(const Premises &Known, const Polynomial &Goal) {
  for (const Premises *Level = &Known; Level; Level = Level->Outer)
    for (const auto &[Holds, IsDerived] : Level->Inequalities)
      if (Holds.top() == Goal.top() && Holds.isParallelTo(Goal) &&
          Holds.constantTerm() <= Goal.constantTerm())
        return true;
  return false;
}

static bool isGiven(const Premises &Known, Formula Wanted) {
  for (const Premises *Level = &Known; Level; Level = Level->Outer)
    if (is_contained(Level->Given, Wanted))
      return true;
  return false;
}

/// 1 or -1 if its range leaves no doubt, else 0.
static int plainSignOf(const Polynomial &Sum) {
  return Sum.isNonNegative() ? 1 : -Sum.isNonPositive();
}

/// The inequality that one end of its range gives.
static Polynomial endOf(const Atom &Subject, bool IsUpper) {
  Polynomial Self = Subject;
  return IsUpper ? Subject.Range.High - Self : Self - Subject.Range.Low;
}

/// An inequality is only used to bound its highest atom. So what it says about
/// the others, such as w >= 1 from x < w, is drawn from it here.
void Eliminator::addInequality(Premises &Known, const Polynomial &Added,
                               unsigned Depth) {
  constexpr unsigned MostProjections = 6;
  constexpr size_t MostInequalities = 48;
  Polynomial Holds = Added.primitive();
  Known.IsAbsurd |= Holds.isNegative();
  if (Holds.isNonNegative() || Known.IsAbsurd || isStated(Known, Holds) ||
      (Depth && Known.Inequalities.size() >= MostInequalities) ||
      !Work.spend(costOf(Holds)))
    return;
  Known.Inequalities.push_back({Holds, Depth > 0});
  const Atom &Top = *Holds.top();
  Polynomial Scale = Holds.coefficientOf(Top);
  int Sign = plainSignOf(Scale);
  if (!Sign || Depth == MostProjections || (Depth && Top.IsParameter))
    return;
  SmallVector<Polynomial> Opposites = {endOf(Top, /*IsUpper=*/Sign > 0)};
  for (const Lemma &Next : lemmasOf(Top))
    if (all_of(Next.If, [&](const Polynomial &Needed) {
          return Needed.isNonNegative() || isStated(Known, Needed);
        }))
      Opposites.push_back(Next.Then);
  for (const Inequality *Other : inequalitiesOf(Known))
    if (Other->Of.top() == &Top)
      Opposites.push_back(Other->Of);
  for (const Polynomial &Other : Opposites) {
    Polynomial OtherScale = Other.coefficientOf(Top);
    if (plainSignOf(OtherScale) == -Sign &&
        (Scale.isConstant() || OtherScale.isConstant()))
      addInequality(Known, Scale * Sign * Other - OtherScale * Sign * Holds,
                    Depth + 1);
  }
}

/// For use while premises are gathered, within a question or outside of one.
bool Eliminator::provesAside(const Premises &Known, const Polynomial &Goal) {
  SaveAndRestore Few(StepsLeft, 8U);
  auto Outer = std::exchange(Solved, {});
  bool IsProved = isProof(solve({Known, /*MayAssume=*/false}, Goal));
  Solved = std::move(Outer);
  return IsProved;
}

void Eliminator::add(Premises &Known, Formula Holds) {
  Known.IsAbsurd |= Holds->isFalse();
  SmallVector<Formula> New = conjunctsOf(Holds);
  erase_if(New, [&](Formula Part) { return isGiven(Known, Part); });
  if (New.empty())
    return;
  append_range(Known.Given, New);
  // Bounds of one atom come first: they give the signs that the others need.
  stable_sort(New, [](Formula Left, Formula Right) {
    return Left->Of.terms().size() < Right->Of.terms().size();
  });
  for (Formula Part : New) {
    Known.IsAbsurd |= Part->isLiteral() && isGiven(Known, Terms.negate(Part));
    if (Part->Is == Test::AtLeastZero || Part->Is == Test::Zero)
      addInequality(Known, Part->Of, 0);
    if (Part->Is == Test::Zero)
      addInequality(Known, -Part->Of, 0);
  }
  for (Formula Part : New)
    for (int Sign : {1, -1})
      if (Polynomial Signed = Part->Of * Sign;
          Part->Is == Test::NonZero && provesAside(Known, Signed))
        addInequality(Known, Signed - 1, 0);

  // A disjunction over parameters counts once all its other parts are refuted.
  SmallVector<Formula> Settled;
  for (const Premises *Level = &Known; Level; Level = Level->Outer) {
    for (Formula Clause : Level->Given) {
      if (Clause->Is != Test::Any || !Clause->IsParametric)
        continue;
      auto Open = to_vector(make_filter_range(Clause->Parts, [&](Formula Part) {
        return !isGiven(Known, Terms.negate(Part));
      }));
      if (Open.size() == 1)
        Settled.push_back(Open.front());
    }
  }
  add(Known, Terms.all(Settled));
}

Premises &Eliminator::assume(const Premises *Outer, Formula Holds) {
  Premises &Known = Owned.emplace_back(
      Premises{.Outer = Outer, .IsAbsurd = Outer && Outer->IsAbsurd});
  add(Known, Holds);
  return Known;
}

/// Both must hold.
static bool join(std::optional<Conditions> &Into,
                 const std::optional<Conditions> &More) {
  if (!More)
    Into.reset();
  for (size_t Index = 0; Into && Index < More->size(); ++Index)
    if (!is_contained(*Into, (*More)[Index]))
      Into->push_back((*More)[Index]);
  return Into.has_value();
}

void Eliminator::keepBetter(Outcome &Best, Outcome Rival) const {
  auto SlackOf = [&](const Conditions &All) {
    Integer Least = Wanted.SlackOf(All.front().Of);
    for (const Condition &Next : drop_begin(All))
      Least = std::min(Least, Wanted.SlackOf(Next.Of));
    return Least;
  };
  if (Rival && !isProof(Best) &&
      (!Best || Rival->empty() || SlackOf(*Rival) > SlackOf(*Best)))
    Best = std::move(Rival);
}

/// Whether the inequality speaks only of what the goal does. "gid < n" is the
/// bound to take for a[gid], but not for tile[lid].
static bool isAbout(const Polynomial &Holds, const Polynomial &Goal) {
  return all_of(Holds.terms(), [&](const Polynomial::Term &Next) {
    return all_of(Next.Of, [&](const Atom *Factor) {
      return Factor->IsParameter || Goal.mentions(*Factor);
    });
  });
}

std::vector<Eliminator::Bound> Eliminator::boundsOf(const Question &Asked,
                                                    const Polynomial &Goal,
                                                    bool IsUpper) {
  const Atom &Top = *Goal.top();
  std::vector<Bound> Found;
  auto Known = inequalitiesOf(Asked.Known);
  for (const auto &[Holds, IsDerived] : make_pointee_range(Known))
    if (Holds.top() == &Top)
      Found.push_back({{{}, Holds}, isAbout(Holds, Goal) ? IsDerived : 2U});
    else if (Top.IsParameter && Asked.Detours && Holds.isParametric() &&
             Holds.mentions(Top))
      Found.push_back({{{}, Holds}, 2});
  unsigned OwnTier = Top.Is == Atom::Kind::Unknown;
  for (Lemma &Next : lemmasOf(Top))
    Found.push_back({std::move(Next), OwnTier});
  Found.push_back({{{}, endOf(Top, IsUpper)}, OwnTier});
  erase_if(Found, [&](const Bound &Next) {
    Polynomial Scale = Next.Says.Then.coefficientOf(Top);
    return Scale.isZero() || plainSignOf(Scale) == (IsUpper ? 1 : -1);
  });
  stable_sort(Found, [](const Bound &Left, const Bound &Right) {
    return Left.Tier < Right.Tier;
  });
  return Found;
}

/// With Scale * atom <= Most, the atom is at most Most / Scale rounded down.
/// That is what keeps "i < n; i += 4" from demanding three elements too many.
Eliminator::Outcome Eliminator::applyRounded(const Question &Asked,
                                             const Polynomial &Goal,
                                             const Polynomial &Scale,
                                             const Polynomial &Most) {
  if (!Scale.isParametric() || Scale == 1 || Goal.isParametric())
    return std::nullopt;
  Outcome Needed = solve(Asked, Sought - Most);
  auto IsLimit = [&](const Condition &Next) {
    return Next.Of.mentions(Sought);
  };
  if (!Needed || count_if(*Needed, IsLimit) != 1)
    return std::nullopt;
  Condition Limit = *find_if(*Needed, IsLimit);
  erase_if(*Needed, IsLimit);
  Polynomial Largest = Sought - Limit.Of;
  if (Largest.mentions(Sought) || !Limit.Given.empty() ||
      !join(Needed, solve(Asked, Scale - 1)))
    return std::nullopt;
  auto [Weight, Rest] = Goal.split(*Goal.top());
  join(Needed, solve(Asked, Weight * Terms.quotient(Largest, Scale) + Rest));
  return Needed;
}

/// The greatest monomial, with its coefficient, that divides both.
static Polynomial commonFactorOf(const Polynomial &Left,
                                 const Polynomial &Right) {
  auto [Of, Factor] = Left.terms().front();
  for (const Polynomial::Term &Next :
       concat<const Polynomial::Term>(Left.terms(), Right.terms())) {
    Factor = gcd(abs(Factor), abs(Next.Factor));
    Monomial Others = Next.Of;
    erase_if(Of, [&](const Atom *Part) {
      auto *Match = find(Others, Part);
      bool IsMissing = Match == Others.end();
      if (!IsMissing)
        Others.erase(Match);
      return IsMissing || Part->Range.Low < 0;
    });
  }
  return {Of, Factor};
}

Eliminator::Outcome Eliminator::apply(Question Asked, const Polynomial &Goal,
                                      const Lemma &Used, bool IsUpper) {
  if (!StepsLeft)
    return std::nullopt;
  const Atom &Top = *Goal.top();
  Asked.Detours -= Used.Then.top() != &Top && Asked.Detours;
  int Sign = IsUpper ? -1 : 1;
  auto [Scale, Most] = Used.Then.split(Top);
  Scale = Scale * Sign;
  Polynomial Weight = Goal.coefficientOf(Top) * Sign;
  Outcome Needed = Conditions();
  for (const Polynomial &Premise : Used.If)
    if (!join(Needed, solve(Asked, Premise)))
      return Needed;
  // The sign of a pitch decides which way an inequality bounds its atom.
  Question OfScale = Scale.terms().front().Factor > 0 && Scale.isParametric()
                         ? Asked
                         : Asked.withoutAssuming();
  if (!join(Needed, solve(OfScale, Scale)))
    return Needed;

  Outcome Best;
  auto [Times, Excess] = Weight.divide(Scale);
  if (Excess.isZero() &&
      (Scale.isConstant() || isProof(solve(Asked.withoutAssuming(), Times))))
    Best = solve(Asked, Goal - Times * Used.Then);
  if (IsUpper && !isProof(Best) && !Most.mentions(Top))
    keepBetter(Best, applyRounded(Asked, Goal, Scale, Most));
  if (!Best && !Excess.isZero() && !Goal.mentions(Sought)) {
    // For k >= 1, the goal holds if k * (goal + 1) >= 1.
    Polynomial Common = commonFactorOf(Weight, Scale);
    Polynomial Multiple = Scale.divide(Common).first;
    Polynomial Share = Weight.divide(Common).first;
    if (isProof(solve(Asked.withoutAssuming(), Multiple - 1)) &&
        isProof(solve(Asked.withoutAssuming(), Share)))
      Best = solve(Asked, Multiple * (Goal + 1) - 1 - Share * Used.Then);
  }
  join(Needed, Best);
  return Needed;
}

/// For a choice, a minimum or a maximum.
Eliminator::Outcome Eliminator::splitCases(const Question &Asked,
                                           const Polynomial &Goal) {
  const Atom &Top = *Goal.top();
  Formula IsFirst = Top.If;
  if (Top.Is == Atom::Kind::Minimum || Top.Is == Atom::Kind::Maximum) {
    bool IsMinimum = Top.Is == Atom::Kind::Minimum;
    IsFirst = Terms.atLeast(Top.Operands[IsMinimum], Top.Operands[!IsMinimum]);
  }
  if (!IsFirst)
    return std::nullopt;
  auto [Weight, Rest] = Goal.split(Top);
  Outcome Needed = Conditions();
  for (auto [Value, Case] :
       zip(Top.Operands, std::array{IsFirst, Terms.negate(IsFirst)})) {
    Outcome More = solve({assume(&Asked.Known, Case), Asked.MayAssume,
                          Asked.Detours, Asked.Depth},
                         Weight * Value + Rest);
    if (More && Top.If && Case->IsParametric && Case->isLiteral())
      for (Condition &Next : *More)
        Next.Given.push_back(Case);
    if (!join(Needed, More))
      break;
  }
  return Needed;
}

Eliminator::Outcome Eliminator::eliminate(const Question &Asked,
                                          const Polynomial &Goal) {
  Polynomial Weight = Goal.coefficientOf(*Goal.top());
  int Sign = plainSignOf(Weight);
  // Pitches and sizes are positive, so the first term tells what to expect.
  int Expected = Weight.terms().front().Factor > 0 ? 1 : -1;
  for (int Tried : {Expected, -Expected})
    if (!Sign && isProof(solve(Asked.withoutAssuming(), Weight * Tried)))
      Sign = Tried;
  Outcome Needed = Conditions();
  if (!Sign) {
    Sign = Expected;
    Needed = Asked.MayAssume ? solve(Asked, Weight * Sign) : std::nullopt;
  }

  Outcome Best;
  unsigned BestTier = 0;
  bool IsOpen = Asked.MayAssume || Goal.mentions(Sought);
  for (const Bound &Next :
       Needed ? boundsOf(Asked, Goal, Sign < 0) : std::vector<Bound>()) {
    bool OnlyProves = Best && Next.Tier > BestTier;
    if (isProof(Best) || (OnlyProves && Goal.mentions(Sought)))
      break;
    keepBetter(Best, apply(OnlyProves ? Asked.withoutAssuming() : Asked, Goal,
                           Next.Says, Sign < 0));
    if (!OnlyProves)
      BestTier = Next.Tier;
  }
  if (Needed)
    join(Needed, Best);
  if (!Needed || (IsOpen && !Needed->empty()))
    keepBetter(Needed, splitCases(Asked, Goal));
  return Needed;
}

/// The attempt must not starve the search for other conditions.
bool Eliminator::provesBriefly(Question Asked, const Polynomial &Goal) {
  unsigned Kept = StepsLeft - std::min(StepsLeft, StepsPerQuestion / 10);
  StepsLeft -= Kept;
  bool IsProved = isProof(solve(Asked.withoutAssuming(), Goal));
  StepsLeft += Kept;
  return IsProved;
}

Eliminator::Outcome Eliminator::solve(Question Asked, const Polynomial &Whole) {
  Polynomial Goal = Whole.primitive();
  if (Asked.Known.IsAbsurd || Goal.isNonNegative() ||
      isStated(Asked.Known, Goal))
    return Conditions();
  if (Goal.isNegative())
    return std::nullopt;
  if (Goal.isParametric() && Goal.mentions(Sought))
    return Conditions{{Goal}};
  // A goal that is met again within its own proof fails there.
  auto [Entry, IsNew] =
      Solved.try_emplace({&Asked.Known, Asked.MayAssume, Goal});
  if (!IsNew)
    return Entry->second;
  bool IsFinal = Goal.isParametric() && Asked.MayAssume;
  Outcome Found;
  if (IsFinal) {
    if (provesBriefly(Asked, Goal))
      Found = Conditions();
    else if (Wanted.Admits(Goal) &&
             !provesBriefly({*Possible, false}, -Goal - 1))
      Found = Conditions{{Goal}};
  } else if (StepsLeft && ++Asked.Depth < MaxDepth &&
             Goal.terms().size() <= MostTerms && Work.spend(costOf(Goal))) {
    --StepsLeft;
    Found = eliminate(Asked, Goal);
  }
  return Entry->second = Found;
}

Eliminator::Outcome Eliminator::ask(const Question &Asked,
                                    const Polynomial &Goal) {
  size_t Lasting = Owned.size();
  StepsLeft = StepsPerQuestion * (Asked.MayAssume ? 3 : 1);
  Outcome Found = solve(Asked, Goal);
  Solved.clear();
  Owned.resize(Lasting);
  return Found;
}

bool Eliminator::proves(const Premises &Known, const Polynomial &Goal) {
  return isProof(ask({Known, /*MayAssume=*/false}, Goal));
}

std::optional<Conditions> Eliminator::conditionsFor(const Premises &Known,
                                                    const Polynomial &Goal,
                                                    const Premises &Possible) {
  this->Possible = &Possible;
  return ask({Known, /*MayAssume=*/true}, Goal);
}

} // namespace clcheck
