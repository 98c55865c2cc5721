#include "Analysis/Kernel/KernelFacts.h"
#include "Analysis/Proof/RedundantBarriers.h"
#include "Analysis/Witness/LimitSuspects.h"
#include "Analysis/Witness/Suspects.h"

using namespace llvm;

namespace clcheck {

const SearchResult &KernelFacts::searched() {
  if (!Searched)
    Searched = searchWitnesses(Model, findSuspects(Model));
  return *Searched;
}

const SearchResult &KernelFacts::searchedLimits() {
  if (!SearchedLimits)
    SearchedLimits = searchWitnesses(Model, findLimitSuspects(Model));
  return *SearchedLimits;
}

std::vector<const Witness *>
KernelFacts::faults(std::initializer_list<FaultKind> Kinds) {
  bool AreLimits = *Kinds.begin() >= FaultKind::Misaligned;
  std::vector<const Witness *> Chosen;
  for (const Witness &Found :
       (AreLimits ? searchedLimits() : searched()).Faults)
    if (is_contained(Kinds, Found.Seen.Key.Kind))
      Chosen.push_back(&Found);
  return Chosen;
}

std::vector<const Witness *> KernelFacts::badOperands(OperandRole Role) {
  std::vector<const Witness *> Chosen = faults({FaultKind::BadOperand});
  erase_if(Chosen, [&](const Witness *Shown) {
    return markedOperandOf(*Shown->Seen.Key.At)->Role != Role;
  });
  return Chosen;
}

std::vector<const CallBase *> KernelFacts::redundantBarriers() {
  return findRedundantBarriers(Model, Proofs);
}

static std::optional<Property> violatedBy(const Witness &Shown) {
  const FaultKey &Key = Shown.Seen.Key;
  if (Key.isRace())
    return Property::RaceFree;
  if (Key.Kind == FaultKind::Divergence ||
      Key.Kind == FaultKind::UnequalArguments)
    return Property::Convergent;
  if (Key.Kind == FaultKind::OutOfBounds)
    return Property::InBounds;
  return std::nullopt;
}

bool KernelFacts::hasFault(Property Wanted) {
  return any_of(searched().Faults, [&](const Witness &Shown) {
    return violatedBy(Shown) == Wanted;
  });
}

Verdict KernelFacts::verdict(Property Wanted) {
  if (hasFault(Wanted))
    return Verdict::Fault;
  // A launch that fails, sensible or not, saves asking the solver.
  if (any_of(searched().Excused,
             [&](const Witness &Shown) { return violatedBy(Shown) == Wanted; }))
    return Verdict::Undecided;
  return Proofs.obstacles(Wanted, Prover::Effort::FirstObstacle).empty()
             ? Verdict::Proved
             : Verdict::Undecided;
}

std::vector<Obstacle> KernelFacts::obstacles(Property Wanted) {
  if (hasFault(Wanted))
    return {};
  return Proofs.obstacles(Wanted, Prover::Effort::AllObstacles);
}

} // namespace clcheck
