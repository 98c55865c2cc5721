#include "Analysis/Facts/Contracts.h"
#include "Analysis/Facts/Obstacles.h"
#include "Analysis/Proof/InferContract.h"

using namespace llvm;

namespace clcheck {

bool Contract::*guaranteeOf(Property Wanted) {
  switch (Wanted) {
  case Property::RaceFree:
    return &Contract::HasNoRace;
  case Property::Convergent:
    return &Contract::HasNoDivergence;
  case Property::InBounds:
    return &Contract::HasNoOverrun;
  }
  llvm_unreachable("unknown property");
}

Contract contractFor(const KernelModel &Model, Prover &Proofs,
                     ArrayRef<Property> Wanted) {
  InferredContract Found = inferContract(Model, Proofs, Wanted);
  Contract Made = {std::move(Found.Assumes)};
  for (const auto &[Next, Point] : Found.Outcomes) {
    Made.*guaranteeOf(Next) = !Point;
    if (!Point)
      continue;
    Explanation Why = explain(Next, *Point, Model);
    if (Point->Because == Obstacle::Reason::Unconstrained)
      Why.Cause = "no sensible condition on the launch was found to ensure it";
    Made.Limits.push_back(
        {Why.At, formatv("it is not proved {0}: {1}", Why.Goal,
                         Why.Demand.empty() ? Why.Cause : Why.Demand)});
  }
  return Made;
}

std::vector<Clause> brokenClauses(const KernelModel &Model, Property Wanted) {
  const KernelDescription &Kernel = Model.Kernel;
  const LaunchFacts &Stated = Kernel.Facts;
  if (!Stated.LocalSize && !Stated.GlobalSize && Stated.Buffers.empty() &&
      Stated.Arguments.empty())
    return {};
  LaunchFacts None = {.GlobalOffset = Stated.GlobalOffset};
  KernelModel Bare({Kernel.Body, Kernel.Lowered, None, Kernel.Device,
                    Kernel.Phrases, Kernel.At, Kernel.Parameters,
                    Kernel.HasOtherForms, Kernel.LanguageVersion});
  Prover Proofs(Bare);
  std::vector<Clause> Broken = inferContract(Bare, Proofs, Wanted).Assumes;
  erase_if(Broken, [&](const Clause &Next) {
    return cantFail(FactExpression::parseCondition(Next.Text))
               .evaluate(std::bind_front(&LaunchFacts::valueOf, &Stated)) != 0;
  });
  return Broken;
}

} // namespace clcheck
