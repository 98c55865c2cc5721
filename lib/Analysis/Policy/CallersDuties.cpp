#include "Analysis/Policy/CallersDuties.h"

using namespace llvm;

namespace clcheck {

using Kind = Quantity::Kind;

std::vector<Clause> dimensionClauses(const KernelModel &Model,
                                     const LaunchShape &Shape, bool HasGroups) {
  std::vector<Clause> Clauses;
  for (unsigned Dimension : seq(3U)) {
    auto Add = [&](Query Size, const char *Text) {
      if (!Model.Bounds.ofQuery(Size, Dimension).isSingleElement())
        Clauses.push_back(
            {Clause::Topic::Dimensions, formatv(Text, Dimension)});
    };
    if (!Shape.isParallelIn(Dimension))
      Add(HasGroups ? Query::EnqueuedLocalSize : Query::GlobalSize,
          HasGroups ? "local_size({0}) == 1" : "global_size({0}) == 1");
    if (HasGroups && !Shape.spansGroups(Dimension))
      Add(Query::NumGroups, "global_size({0}) == local_size({0})");
  }
  return Clauses;
}

Clause powerOfTwoClause() {
  return {Clause::Topic::Relation, "pow2(local_size(0))"};
}

std::vector<std::vector<Clause>> shapeClauses(const KernelModel &Model,
                                              const LaunchShape &Shape,
                                              ArrayRef<Clause> Given) {
  std::vector<std::vector<Clause>> Guesses;
  auto Add = [&](std::vector<Clause> Guess) {
    erase_if(Guess,
             [&](const Clause &Next) { return is_contained(Given, Next); });
    if (!Guess.empty())
      Guesses.push_back(std::move(Guess));
  };
  ArrayRef<const CallBase *> Calls = Model.Memory.collectives();
  if (!Model.Kernel.Facts.LocalSize && !Calls.empty()) {
    // A row of local memory serves one row of work-items.
    std::vector<Clause> Thin;
    for (unsigned Dimension : seq(3U))
      if (Shape.isParallelIn(Dimension) && !Shape.readsLocalId(Dimension))
        Thin.push_back({Clause::Topic::Dimensions,
                        formatv("local_size({0}) == 1", Dimension)});
    Add(Thin);
    // The group fills the arrays that limit it.
    std::vector<Clause> Full;
    for (const Clause &Limit : Given)
      if (auto [Size, Most] = StringRef(Limit.Text).split(" <= ");
          Size.starts_with("local_size(") && !Size.contains(' ') &&
          Limit.About == Clause::Topic::Relation && !Most.empty() &&
          all_of(Most, isDigit))
        Full.push_back({Limit.About, formatv("{0} == {1}", Size, Most)});
    Add(Full);
    if (Shape.readsLocalId(0) && any_of(Calls, [&](const CallBase *Call) {
          return Model.Flow.Loops.getLoopFor(Call->getParent());
        }))
      Add({powerOfTwoClause()});
  }
  if (any_of(Calls, [](const CallBase *Call) {
        return builtinOf(*Call).IsSubGroup &&
               builtinOf(*Call).Kind == CallKind::Barrier;
      }))
    Add({{Clause::Topic::Relation,
          Shape.isParallelIn(1)
              ? "local_size(0) * local_size(1) <= sub_group_size()"
              : "local_size(0) <= sub_group_size()"}});
  return Guesses;
}

/// Numbers beyond this come of the width of a type, and not of a kernel's text.
static constexpr int64_t LargestLiteral = 1 << 24;

bool isAboutOverflow(const Polynomial &Condition) {
  return Condition.constantTerm() > LargestLiteral;
}

static Integer evaluate(Algebra &Terms, const Polynomial &Sum,
                        function_ref<int64_t(const Atom &)> ValueOf) {
  return Substitution(Terms,
                      [&](const Atom &Parameter, const Atom &) {
                        return Polynomial(std::clamp(
                            Integer(ValueOf(Parameter)), Parameter.Range.Low,
                            Parameter.Range.High));
                      })(Sum)
      .constantTerm();
}

static int64_t largeValueOf(const std::optional<Quantity> &Named) {
  constexpr int64_t WidestSubGroup = 128;
  if (Named && Named->Is == Kind::SubGroupSize)
    return WidestSubGroup;
  return Named && Named->Is == Kind::LocalSize ? LargestGroup
                                               : 2 * LargestLiteral;
}

static bool
admits(Algebra &Terms,
       function_ref<std::optional<Quantity>(const Atom &)> QuantityOf,
       const Polynomial &Condition) {
  if (any_of(Condition.terms(), [](const Polynomial::Term &Next) {
        return Next.Factor < -LargestLiteral;
      }))
    return false;
  // Arithmetic that overflows for small sizes is meant to, as in a hash.
  if (isAboutOverflow(Condition))
    return evaluate(Terms, Condition, [](const Atom &) { return 16; }) >= 0;
  // With all at 2, or with one or all made large.
  auto Holds = [&](function_ref<bool(const Atom &)> IsLarge) {
    return evaluate(Terms, Condition, [&](const Atom &Parameter) {
             return IsLarge(Parameter) ? largeValueOf(QuantityOf(Parameter))
                                       : 2;
           }) >= 0;
  };
  AtomCollector Named;
  return any_of(Named.add(Condition).atoms(),
                [&](const Atom *Chosen) {
                  return Holds(
                      [&](const Atom &Next) { return &Next == Chosen; });
                }) ||
         Holds([](const Atom &) { return true; }) ||
         Holds([](const Atom &) { return false; });
}

Eliminator::Preference sensibleConditions(
    Algebra &Terms,
    const std::function<std::optional<Quantity>(const Atom &)> &QuantityOf,
    const std::function<bool(const Atom &)> &IsExtent) {
  // Ranges are often rounded up, and groups are smaller than what they work on.
  auto Typical = [=](const Atom &Parameter) -> int64_t {
    std::optional<Quantity> Named = QuantityOf(Parameter);
    if (!Named || Named->Is == Kind::GlobalSize)
      return 1 << 16;
    if (Named->Is == Kind::LocalSize || Named->Is == Kind::SubGroupSize)
      return 16;
    if (Named->Is == Kind::Length)
      return 0;
    return Named->Is != Kind::Argument || IsExtent(Parameter) ? 1000 : 8;
  };
  return {std::bind_front(admits, std::ref(Terms), QuantityOf),
          [&Terms, Typical](const Polynomial &Condition) {
            return evaluate(Terms, Condition, Typical);
          }};
}

} // namespace clcheck
