#include "Analysis/Proof/InferContract.h"
#include "Analysis/Policy/CallersDuties.h"

using namespace llvm;

namespace clcheck {

using Topic = Clause::Topic;
using Clauses = std::vector<Clause>;

/// Beyond these, no further round or guess is tried, and no condition dropped.
static constexpr int64_t StepsPerContract = 1'200'000;

namespace {

class Inference {
public:
  Inference(const KernelModel &Model, Prover &Proofs)
      : Model(Model), Proofs(Proofs), Shape(Model),
        Assumes(dimensionClauses(Model, Shape, Proofs.hasGroups())) {}

  InferredContract run(ArrayRef<Property> Wanted);

private:
  Prover::Result prove(Property Wanted, Prover::Goal Sought,
                       const Clauses &Given, Means Allowed = Means::BitSolver);
  std::optional<Obstacle> extend(Property Wanted, Clauses &Given);
  bool isSensible(const Clauses &Given);
  bool provesAll(const Clauses &Given, Topic Changed);
  void dropUnneeded();

  const KernelModel &Model;
  Prover &Proofs;
  LaunchShape Shape;
  Clauses Assumes;
  /// For each property that is proved, what that took.
  std::map<Property, Means> Proved;
  int64_t Spent = 0;
};

} // namespace

/// A name that --assume cannot spell makes its clause count for nothing.
static std::vector<FactExpression> parse(const Clauses &Given) {
  std::vector<FactExpression> Parsed;
  for (const Clause &Next : Given)
    if (auto Condition =
            expectedToOptional(FactExpression::parseCondition(Next.Text)))
      Parsed.push_back(*Condition);
  return Parsed;
}

/// As the contract will state them.
static Clauses arrange(Clauses Given) {
  auto Remove = [&](const std::string &Text) {
    return std::erase(Given, Clause{Topic::Dimensions, Text});
  };
  for (unsigned Dimension : seq(3U)) {
    auto OneGroup =
        find(Given,
             Clause{Topic::Dimensions,
                    formatv("global_size({0}) == local_size({0})", Dimension)});
    std::string OneItem = formatv("local_size({0}) == 1", Dimension);
    if (OneGroup != Given.end() &&
        is_contained(Given, Clause{Topic::Dimensions, OneItem})) {
      OneGroup->Text = formatv("global_size({0}) == 1", Dimension);
      Remove(OneItem);
    }
  }
  stable_sort(Given, [](const Clause &Left, const Clause &Right) {
    auto KeyOf = [](const Clause &Next) {
      return std::pair(Next.About,
                       Next.About == Topic::Overflow ? Next.Text : "");
    };
    return KeyOf(Left) < KeyOf(Right);
  });
  return Given;
}

Prover::Result Inference::prove(Property Wanted, Prover::Goal Sought,
                                const Clauses &Given, Means Allowed) {
  // A property that is cheap is still proved after one that was not.
  int64_t Steps =
      Sought == Prover::Goal::Conditions
          ? std::clamp(StepsPerContract - Spent, Prover::StepsPerProof / 10,
                       Prover::StepsPerProof)
          : Prover::StepsPerProof;
  Prover::Result Done =
      Proofs.prove(Wanted, Sought, parse(arrange(Given)), Allowed, Steps);
  Spent += Done.Cost;
  return Done;
}

/// Lengths, and limits against overflow, leave room for all of the work.
/// Relations between arguments may not.
bool Inference::isSensible(const Clauses &Given) {
  bool AddsRelation = any_of(Given, [&](const Clause &Next) {
    return Next.About == Topic::Relation && !is_contained(Assumes, Next);
  });
  return Given == Assumes ||
         (Proofs.admitsSensibleLaunch(parse(Given)) &&
          !(AddsRelation &&
            Proofs.leavesWorkUndone(parse(Given), parse(Assumes))));
}

/// Adds to Given what the property needs. Returns what stands in the way, if
/// that is not enough.
std::optional<Obstacle> Inference::extend(Property Wanted, Clauses &Given) {
  // Conditions change the ranges of parameters, and so what the next proof
  // asks.
  constexpr unsigned MostRounds = 3;
  Obstacle Last{};
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    Prover::Result Done = prove(Wanted, Prover::Goal::Conditions, Given);
    if (!Done.Obstacles.empty())
      return Done.Obstacles.front();
    size_t Before = Given.size();
    for (const Clause &Next : Done.Needed)
      if (!is_contained(Given, Next) && !parse({Next}).empty())
        Given.push_back(Next);
    Done = prove(Wanted, Prover::Goal::FirstObstacle, Given);
    if (Done.Obstacles.empty()) {
      Proved[Wanted] = Done.Used;
      if (isSensible(Given))
        return std::nullopt;
      Proved.erase(Wanted);
      return Obstacle{Obstacle::Reason::Unconstrained, nullptr};
    }
    Last = Done.Obstacles.front();
    if (Given.size() == Before || Spent > StepsPerContract)
      break;
  }
  return Last;
}

bool Inference::provesAll(const Clauses &Given, Topic Changed) {
  // The property that most likely misses the condition goes first.
  std::vector<std::pair<Property, Means>> Order(Proved.begin(), Proved.end());
  if (Changed != Topic::Dimensions)
    std::reverse(Order.begin(), Order.end());
  return all_of(Order, [&](const auto &Next) {
    return prove(Next.first, Prover::Goal::FirstObstacle, Given, Next.second)
        .Obstacles.empty();
  });
}

void Inference::dropUnneeded() {
  for (Topic About :
       {Topic::Length, Topic::Dimensions, Topic::Relation, Topic::Overflow}) {
    for (const Clause &Next : Clauses(Assumes)) {
      if (Next.About != About || Spent > StepsPerContract)
        continue;
      Clauses Rest = Assumes;
      std::erase(Rest, Next);
      if (provesAll(Rest, About))
        Assumes = std::move(Rest);
    }
  }
}

InferredContract Inference::run(ArrayRef<Property> Wanted) {
  InferredContract Result;
  std::map<Property, Clauses> ProvedUnder;
  // The bounds of an index often keep work-items apart as well.
  for (Property Next :
       {Property::InBounds, Property::RaceFree, Property::Convergent}) {
    if (!is_contained(Wanted, Next))
      continue;
    Clauses Given = Assumes;
    std::optional<Obstacle> Left = extend(Next, Given);
    for (const Clauses &Guess : shapeClauses(Model, Shape, Assumes)) {
      if (!Left || Spent > StepsPerContract)
        break;
      Given = Assumes;
      append_range(Given, Guess);
      if (!extend(Next, Given))
        Left.reset();
    }
    if (!Left)
      ProvedUnder[Next] = Assumes = std::move(Given);
    Result.Outcomes[Next] = Left;
  }
  // More conditions can lead a proof another way.
  for (Property Next : to_vector_of<Property>(make_first_range(Proved))) {
    if (ProvedUnder[Next] == Assumes)
      continue;
    Prover::Result Done = prove(Next, Prover::Goal::FirstObstacle, Assumes);
    Proved[Next] = Done.Used;
    if (Done.Obstacles.empty())
      continue;
    Result.Outcomes[Next] = Done.Obstacles.front();
    Proved.erase(Next);
  }
  dropUnneeded();
  Result.Assumes = Proved.empty() ? Clauses() : arrange(Assumes);
  return Result;
}

InferredContract inferContract(const KernelModel &Model, Prover &Proofs,
                               ArrayRef<Property> Wanted) {
  return Inference(Model, Proofs).run(Wanted);
}

} // namespace clcheck
