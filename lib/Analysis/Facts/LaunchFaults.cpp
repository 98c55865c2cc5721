#include "Analysis/Facts/LaunchFaults.h"
#include "Analysis/Facts/KernelFacts.h"

using namespace llvm;

namespace clcheck {

static std::vector<LaunchFault> overrunsOf(KernelFacts &Kernel) {
  const Narrator &Words = Kernel.narrator();
  std::vector<const Witness *> All = Kernel.faults({FaultKind::OutOfBounds});
  auto Writes = [](const Witness *Shown) {
    return Shown->Seen.Made && Shown->Seen.Made->writes();
  };
  std::ranges::stable_partition(All, Writes);
  std::vector<LaunchFault> Found;
  for (const Witness *Shown : All) {
    const MemoryObject &Object = *Shown->Seen.Object;
    Found.push_back(
        {Words.access(*Shown->Seen.Key.At).At,
         formatv("{0} outside {1}", Writes(Shown) ? "writes" : "reads",
                 Words.object(Object)),
         Words.overrun(Shown->Seen),
         Object.Declared ? Object.Declared->Name : ""});
  }
  return Found;
}

std::vector<LaunchFault> launchFaultsOf(KernelFacts &Kernel) {
  const KernelDescription &Described = Kernel.model().Kernel;
  const Narrator &Words = Kernel.narrator();
  std::vector<LaunchFault> Found;
  for (const FactExpression &Condition : Described.Facts.brokenPromises())
    Found.push_back(
        {Described.At, "breaks its assumption " + Condition.text(),
         "it is launched with " + Described.Facts.valuesIn(Condition)});
  append_range(Found, overrunsOf(Kernel));
  for (const Witness *Shown :
       Kernel.faults({FaultKind::RaceInGroup, FaultKind::RaceBetweenGroups})) {
    const Fault &Seen = Shown->Seen;
    Found.push_back({Words.access(*Seen.Key.At).At,
                     "has a race on " + Words.object(*Seen.Object),
                     formatv("{0} and {1} both access {2}, {3}",
                             Words.item(*Shown, Seen.OtherItem),
                             Words.item(*Shown, Seen.Item),
                             Words.element(*Seen.Object, Seen.Offset),
                             Words.circumstances(*Shown))});
  }
  for (const Witness *Shown : Kernel.faults({FaultKind::Divergence}))
    Found.push_back({Words.locate(*Shown->Seen.Key.At),
                     "has a barrier that only some work-items reach",
                     formatv("{0} gets here, and others of its group do not",
                             Words.item(*Shown, Shown->Seen.Item))});
  return Found;
}

} // namespace clcheck
