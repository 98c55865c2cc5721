#include "Analysis/Witness/OpenSuspects.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

using Cause = OpenSuspect::Cause;

void Examination::add(const Trial &Allowed) {
  assert(Allowed.IsAllowed && "other launches say nothing of the kernel");
  HasTrial = true;
  for (auto [Branch, EndedGroup] : Allowed.Undecided) {
    if (EndedGroup && !Blocking)
      Blocking = Branch;
    if (!EndedGroup && Undecided.insert(Branch).second)
      for (Block Member : Model.Flow.regionOf(Branch->getParent()))
        SkippedBy.try_emplace(Member, Branch);
  }
  if (!Allowed.IsComplete || Allowed.IsInconclusive) {
    WasCutShort = true;
    return;
  }
  HasCompleteTrial = true;
  Located |= Allowed.Located;
  for (auto [Probe, Seen] : enumerate(Allowed.Coverage))
    if (Seen)
      Reached.set(Probe);
}

std::optional<OpenSuspect> Examination::judge(FaultKind Kind,
                                              const Instruction &At,
                                              const Access *Made) const {
  // The stand-in for an unset variable has no probe, and runs first of all.
  bool IsReached =
      isUnsetValue(At) ? HasCompleteTrial : Reached.test(Compiled.probeOf(At));
  if (IsReached && (!Made || Located.test(Made->Id)))
    return std::nullopt;
  if (IsReached)
    return OpenSuspect{Kind, Cause::UnknownAddress, &At};
  if (!HasTrial)
    return OpenSuspect{Kind, Cause::NoLaunch, &At};
  if (const Instruction *Branch = SkippedBy.lookup_or(At.getParent(), Blocking))
    return OpenSuspect{Kind, Cause::UnknownCondition, Branch};
  return OpenSuspect{Kind, WasCutShort ? Cause::Budget : Cause::Unreached, &At};
}

std::vector<OpenSuspect> Examination::openSuspects(const Watch &Watched) const {
  std::vector<OpenSuspect> Open;
  auto Judge = [&](FaultKind Kind, const Instruction &At, const Access *Made) {
    if (std::optional<OpenSuspect> Found = judge(Kind, At, Made))
      Open.push_back(*Found);
  };
  for (const CallBase *Call : Watched.Collectives)
    Judge(FaultKind::Divergence, *Call, nullptr);
  for (const Access &Made : Model.Memory.all()) {
    auto Touches = [&](const BitVector &Objects) {
      return any_of(Made.Objects, [&](const MemoryObject *Object) {
        return Objects.test(Object->Id);
      });
    };
    if (Watched.Bounds[Made.Id])
      Judge(FaultKind::OutOfBounds, *Made.At, &Made);
    if (Touches(Watched.Races))
      Judge(FaultKind::RaceInGroup, *Made.At, &Made);
    if (Touches(Watched.UnsetReads) && !Made.writes())
      Judge(FaultKind::UnsetRead, *Made.At, &Made);
    if (Watched.Copies && Made.IsCopy)
      Judge(FaultKind::UnfinishedCopy, *Made.At, &Made);
    if (Watched.Limits.contains(Made.At))
      Judge(FaultKind::Misaligned, *Made.At, &Made);
  }
  for (const Instruction *Limited : Watched.Limits)
    if (Model.Memory.madeBy(*Limited).empty())
      Judge(markedOperandOf(*Limited) ? FaultKind::BadOperand
                                      : FaultKind::ProductOverflow,
            *Limited, nullptr);
  if (Watched.TracksValues)
    for (const Instruction &Step : instructions(Model.Kernel.Body))
      if (isUnsetValue(Step))
        Judge(FaultKind::UnsetRead, Step, nullptr);
  return Open;
}

} // namespace clcheck
