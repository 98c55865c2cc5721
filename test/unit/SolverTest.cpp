#include "Solver/Solver.h"
#include "Solver/Elimination.h"
#include "llvm/ADT/Sequence.h"
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <random>

using namespace clcheck;

namespace {

class Arithmetic : public testing::Test {
protected:
  /// LLVM would unload Z3 at exit, and its globals would then look like leaks.
  static void SetUpTestSuite() {
    ASSERT_TRUE(
        dlopen(Solver::libraryPath().c_str(), RTLD_LAZY | RTLD_NODELETE));
  }

  Polynomial variable(const char *Name, int64_t Low, int64_t High,
                      bool IsParameter = false) {
    return Terms.unknown({.Name = Name,
                          .Range = {Integer(Low), Integer(High)},
                          .IsParameter = IsParameter});
  }
  Polynomial parameter(const char *Name) {
    return variable(Name, -1000, 1000, /*IsParameter=*/true);
  }
  Formula within(const Polynomial &Index, const Polynomial &End) {
    return Terms.all({Terms.atLeast(Index, 0), Terms.atLeast(End, Index + 1)});
  }
  Solver::Answer canHold(Formula Asserted, Theory In) {
    return Solver::canHold(scriptOf(Terms, Asserted, In), In, Work);
  }

  Algebra Terms;
  Budget Work = {INT32_MAX};
  Eliminator Bounds = {Terms,
                       Work,
                       {[](const Polynomial &) { return true; },
                        [](const Polynomial &) { return Integer(0); }}};
};

TEST_F(Arithmetic, EqualPolynomialsHaveOneForm) {
  Polynomial A = parameter("a");
  Polynomial B = parameter("b");
  EXPECT_EQ((A + B) * (A - B), A * A - B * B);
  EXPECT_TRUE((A * B - B * A).isZero());
  auto [Rows, Column] = (A * B + B * 3 + A + 1).divide(B);
  EXPECT_EQ(Rows, A + 3);
  EXPECT_EQ(Column, A + 1);
}

TEST_F(Arithmetic, SignsAreExactBeyondWhatADoubleHolds) {
  for (unsigned Bits : {20, 31, 40, 53, 62, 63, 64, 100}) {
    IntegerRange Range = IntegerRange::ofType(Bits, /*IsSigned=*/false);
    Polynomial X =
        Terms.unknown({.Name = "x" + std::to_string(Bits), .Range = Range});
    Polynomial Room = Polynomial(Range.High * Range.High) - X * X;
    EXPECT_EQ(Range.High + 1, powerOfTwo(Bits));
    EXPECT_EQ(Room.range().High, Range.High * Range.High);
    EXPECT_EQ((X + Range.High + 1 - 1).constantTerm(), Range.High);
    EXPECT_TRUE(Room.isNonNegative());
    EXPECT_FALSE(Room.isPositive());
    EXPECT_FALSE((Room - 1).isNonNegative());
    EXPECT_TRUE((-Room).isNonPositive());
    EXPECT_FALSE((-Room).isNegative());
  }
}

TEST_F(Arithmetic, AnUnknownDoesNotInheritItsNamesakesBounds) {
  auto Below = [&](const Polynomial &End) {
    return Terms.unknown(
        {.Name = "x", .Range = {Integer(0), Integer(999)}, .Most = End});
  };
  Polynomial Mine = variable("mine", 0, 999);
  Polynomial Theirs = variable("theirs", 0, 999);
  const Premises &Known = Bounds.assume(nullptr, Terms.truth(true));
  EXPECT_TRUE(Bounds.proves(Known, Mine - Below(Mine)));
  EXPECT_FALSE(Bounds.proves(Known, Mine - Below(Theirs)));
}

TEST_F(Arithmetic, AnImageNeedsItsArea) {
  Polynomial Width = parameter("w");
  Polynomial Height = parameter("h");
  Polynomial Length = parameter("len");
  Polynomial X = variable("x", 0, 1 << 20);
  Polynomial Y = variable("y", 0, 1 << 20);
  const Premises &Known =
      Bounds.assume(nullptr, Terms.all({within(X, Width), within(Y, Height)}));
  Polynomial Room = Length - 1 - (Y * Width + X);
  EXPECT_FALSE(Bounds.proves(Known, Room));
  EXPECT_EQ(Bounds.conditionsFor(Known, Room, Known),
            Conditions{{Length - Width * Height}});
}

TEST_F(Arithmetic, ASpentBudgetProvesNothing) {
  Polynomial End = parameter("n");
  Polynomial X = variable("x", 0, 1 << 20);
  const Premises &Known = Bounds.assume(nullptr, within(X, End));
  EXPECT_TRUE(Bounds.proves(Known, End * 2 - X * 2 - 1 + X));
  Work.Left = 0;
  EXPECT_FALSE(Bounds.proves(Known, End * 2 - X * 2 - 1 + X));
  EXPECT_EQ(canHold(within(X, End), Theory::Linear), Solver::Answer::GaveUp);
}

/// Random terms over a few small variables, whose every value can be tried.
class RandomTerms : public Arithmetic {
protected:
  static constexpr int Low = -3, High = 4;
  using Point = std::array<int, 3>;

  int below(int End) { return static_cast<int>(Random() % End); }

  Polynomial draw(int Depth) {
    if (!Depth)
      return below(4) ? Variables[below(3)] : Polynomial(below(7) - 2);
    Polynomial A = draw(Depth - 1);
    Polynomial B = draw(below(Depth));
    switch (below(9)) {
    case 0:
      return A * B;
    case 1:
      return Terms.quotient(A, Terms.maximum(B, 1 + below(3)));
    case 2:
      return Terms.minimum(A, B);
    case 3:
      return Terms.wrap(A, IntegerRange::ofType(2, below(2)));
    case 4:
      return Terms.choose(Terms.atLeast(draw(0), draw(0)), A, B);
    case 5:
      return Terms.bitwise(Atom::Kind::Xor, Terms.mask(A, 7), below(8));
    case 6:
      return A * (below(5) - 2) - B;
    default:
      return A + B;
    }
  }

  /// Whether the formula is true at some point.
  bool isMet(Formula Tested) {
    constexpr int Count = High - Low + 1;
    return llvm::any_of(llvm::seq(Count * Count * Count), [&](int Code) {
      Point At = {Code % Count, Code / Count % Count, Code / Count / Count};
      Formula Value = Substitution(Terms, [&](const Atom &Named, const Atom &) {
        return Polynomial(Low + At[Named.Name[0] - 'x']);
      })(Tested);
      EXPECT_TRUE(Value->isTrue() || Value->isFalse());
      return Value->isTrue();
    });
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random{1};
  std::array<Polynomial, 3> Variables = {
      variable("x", Low, High, /*IsParameter=*/true), variable("y", Low, High),
      variable("z", Low, High)};
};

TEST_F(RandomTerms, WhatIsEliminatedHoldsAtEveryPoint) {
  int Proved = 0;
  for (int Round = 0; Round < 1500; ++Round) {
    Formula Given = Terms.all(
        {Terms.atLeast(draw(1), draw(1)), Terms.atLeast(draw(2), draw(0))});
    Polynomial Goal = draw(2) + below(6);
    const Premises &Known = Bounds.assume(nullptr, Given);
    std::optional<Conditions> Needed = Bounds.conditionsFor(Known, Goal, Known);
    if (!Needed || Goal.range().Low >= 0)
      continue;
    ++Proved;
    for (const Condition &Next : *Needed)
      Given = Terms.all({Given, Terms.implies(Terms.all(Next.Given),
                                              Terms.atLeast(Next.Of, 0))});
    ASSERT_FALSE(isMet(Terms.all({Given, Terms.atLeast(-1, Goal)}))) << Round;
  }
  EXPECT_GT(Proved, 200);
}

TEST_F(RandomTerms, TheSolverAgreesWithEveryPoint) {
  int Refuted = 0;
  for (int Round = 0; Round < 150; ++Round) {
    Formula Asked = Terms.all({Terms.equal(draw(2), draw(1)),
                               Terms.atLeast(draw(2), draw(1) + 2),
                               Terms.atLeast(draw(1), 1)});
    bool IsMet = isMet(Asked);
    Refuted += !IsMet && !Asked->isFalse();
    ASSERT_EQ(canHold(Asked, Theory::Bits),
              IsMet ? Solver::Answer::Possibly : Solver::Answer::Never)
        << Round;
    ASSERT_FALSE(IsMet &&
                 canHold(Asked, Theory::Linear) == Solver::Answer::Never)
        << Round;
  }
  EXPECT_GT(Refuted, 20);
}

} // namespace
