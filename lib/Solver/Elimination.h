#ifndef CLCHECK_SOLVER_ELIMINATION_H
#define CLCHECK_SOLVER_ELIMINATION_H

// Proves that a polynomial is at least zero by replacing one atom after another
// with its bounds, as Fourier and Motzkin do, but with coefficients that may be
// polynomials themselves. From x < w and y < h, "len - 1 - (y * w + x)" becomes
// "len - w * h". What is left over the parameters is then either proved, or is
// the condition under which the goal holds. No SMT solver gives that.

#include "Solver/Algebra.h"
#include "Solver/Budget.h"
#include <deque>

namespace clcheck {

/// That a polynomial is at least zero.
struct Inequality {
  Polynomial Of;
  /// It comes of eliminating an atom between two others.
  bool IsDerived = false;
};

/// What is known at some point, on top of what is known at Outer.
struct Premises {
  const Premises *Outer = nullptr;
  /// The conjuncts that were assumed here, or that those settle.
  std::vector<Formula> Given;
  /// They follow from Given.
  std::vector<Inequality> Inequalities;
  bool IsAbsurd = false;
};

/// If all of Given hold, Of is at least zero. All are over parameters.
struct Condition {
  Polynomial Of;
  llvm::SmallVector<Formula, 2> Given;

  bool operator==(const Condition &) const = default;
};
using Conditions = std::vector<Condition>;

class Eliminator {
public:
  /// Which conditions are worth having.
  struct Preference {
    std::function<bool(const Polynomial &)> Admits;
    /// Of several conditions, the one with the most slack is taken.
    std::function<Integer(const Polynomial &)> SlackOf;
  };

  Eliminator(Algebra &Terms, Budget &Work, Preference Wanted);

  /// The result lives as long as this does. Outer may be null.
  Premises &assume(const Premises *Outer, Formula Holds);
  void add(Premises &Known, Formula Holds);

  /// Whether Goal is shown to be at least zero.
  bool proves(const Premises &Known, const Polynomial &Goal);
  /// Conditions under which it is: none if it is proved. Empty if no admitted
  /// ones are found. None is shown to contradict Possible, which adds to Known
  /// what must remain possible.
  std::optional<Conditions> conditionsFor(const Premises &Known,
                                          const Polynomial &Goal,
                                          const Premises &Possible);

private:
  using Outcome = std::optional<Conditions>;
  struct Question {
    const Premises &Known;
    bool MayAssume;
    /// How many inequalities may still be used for an atom that is not their
    /// highest. Each such use can lead in a circle.
    unsigned Detours = 2;
    unsigned Depth = 0;

    Question withoutAssuming() const { return {Known, false, Detours, Depth}; }
  };
  /// A lemma that bounds the atom which is to be eliminated.
  struct Bound {
    Lemma Says;
    /// A bound of a later tier is not taken if one of an earlier tier serves.
    unsigned Tier = 0;
  };

  void addInequality(Premises &Known, const Polynomial &Added, unsigned Depth);
  Outcome ask(const Question &Asked, const Polynomial &Goal);
  Outcome solve(Question Asked, const Polynomial &Whole);
  bool provesAside(const Premises &Known, const Polynomial &Goal);
  bool provesBriefly(Question Asked, const Polynomial &Goal);
  Outcome eliminate(const Question &Asked, const Polynomial &Goal);
  Outcome splitCases(const Question &Asked, const Polynomial &Goal);
  std::vector<Bound> boundsOf(const Question &Asked, const Polynomial &Goal,
                              bool IsUpper);
  Outcome apply(Question Asked, const Polynomial &Goal, const Lemma &Used,
                bool IsUpper);
  Outcome applyRounded(const Question &Asked, const Polynomial &Goal,
                       const Polynomial &Scale, const Polynomial &Most);
  void keepBetter(Outcome &Best, Outcome Rival) const;

  Algebra &Terms;
  Budget &Work;
  Preference Wanted;
  /// Stands for a bound that is being sought.
  const Atom &Sought;
  std::deque<Premises> Owned;
  /// These are for the current question.
  std::map<std::tuple<const Premises *, bool, Polynomial>, Outcome> Solved;
  const Premises *Possible = nullptr;
  unsigned StepsLeft = 0;
};

} // namespace clcheck

#endif
