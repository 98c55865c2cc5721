#include "Analysis/Kernel/KernelFacts.h"
#include "Analysis/Witness/Suspects.h"

using namespace llvm;

namespace clcheck {

const SearchResult &KernelFacts::searched() {
  if (!Searched)
    Searched = searchWitnesses(Model, findSuspects(Model));
  return *Searched;
}

std::vector<const Witness *>
KernelFacts::faults(std::initializer_list<FaultKind> Kinds) {
  std::vector<const Witness *> Chosen;
  for (const Witness &Found : searched().Faults)
    if (is_contained(Kinds, Found.Seen.Key.Kind))
      Chosen.push_back(&Found);
  return Chosen;
}

void KernelFacts::recordVerdicts(KernelReport &Report) {
  if (!faults({FaultKind::OutOfBounds}).empty())
    Report.OutOfBounds = Verdict::Fault;
  if (!faults({FaultKind::Divergence, FaultKind::UnequalArguments}).empty())
    Report.BarrierDivergence = Verdict::Fault;
  if (!faults({FaultKind::RaceInGroup, FaultKind::RaceBetweenGroups}).empty())
    Report.DataRace = Verdict::Fault;
}

} // namespace clcheck
