#include "Analysis/Simulation/Simulator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

Simulator::Region Simulator::summarizeRegion(Block Branching) const {
  Block Rejoin = Model.Flow.rejoinOf(Branching);
  Region Summary{!Rejoin || Model.Flow.Loops.isLoopHeader(Rejoin)};
  if (Summary.EndsGroup)
    return Summary;
  auto Forget = [&](const Instruction &Computed) {
    if (Register Held = Compiled.registerOf(Computed))
      Summary.Computed.emplace_back(Held, lanesOf(*Computed.getType()));
  };
  for (Block Member : Model.Flow.regionOf(Branching)) {
    // Other values are computed anew before any later use.
    bool Outlives = Model.Flow.Dominators.dominates(Member, Rejoin);
    for (const Instruction &Skipped : *Member) {
      if (!Needed.contains(Skipped))
        continue;
      Summary.Steps += 2;
      if (const auto *Call = dyn_cast<CallBase>(&Skipped);
          Call && !Call->doesNotAccessMemory()) {
        Builtin Called = builtinOf(*Call);
        Summary.EndsGroup = Called.needsConvergence() ||
                            Called.Kind == CallKind::Opaque ||
                            isa<AssumeInst>(Call);
        if (Summary.EndsGroup)
          return Summary;
      }
      for (const Access &Made : Model.Memory.madeBy(Skipped))
        if (Skipped.mayWriteToMemory() && Made.writes())
          Summary.Written.insert_range(Made.Objects);
      if (Outlives || Skipped.isTerminator())
        Forget(Skipped);
    }
  }
  for_each(Rejoin->phis(), Forget);
  Summary.Next = Compiled.startOf(Rejoin);
  return Summary;
}

/// Steps over a branch that cannot be decided, forgetting whatever either way
/// might have changed.
void Simulator::skipRegion(const Step &At, Item &Running) {
  Block Branching = At.Source->getParent();
  auto [Entry, IsNew] = Regions.try_emplace(Branching);
  if (IsNew)
    Entry->second = summarizeRegion(Branching);
  const Region &Skipped = Entry->second;
  Now.Undecided[At.Source] = Skipped.EndsGroup;
  Taken += Skipped.Steps;
  for (const MemoryObject *Object : Skipped.Written)
    Storage.forget(startOf(*Object, Running));
  if (Skipped.EndsGroup) {
    Running.IsStuck = true;
    return;
  }
  Cell Unknown = Cell::unknown(Running.Cells[At.Operands[0]].Bits);
  for (auto [Held, Lanes] : Skipped.Computed)
    std::fill_n(Running.Cells + Held, Lanes, Unknown);
  Running.Next = Skipped.Next;
}

/// Measures over each odd pass how the loop moves, and then leaves out an even
/// number of passes: all but the last few before one of its tests flips.
void Simulator::skipPasses(const Edge &Back, Item &Running) {
  constexpr uint64_t WorthSkipping = 60'000;
  constexpr int64_t PassesToFlip = 3;
  const Shortcut &Way = Compiled.Shortcuts[Back.Shortcut - 1];
  Cell *Own = Running.Cells;
  uint64_t &Passes = Own[Back.Passes].Bits;
  auto Current = [&](const Shortcut::Moving &Part) {
    return Cell{Own[Part.Held].Bits - Own[Part.Less].Bits, 0,
                Own[Part.Held].IsUnknown || Own[Part.Less].IsUnknown};
  };
  if (Passes % 2) {
    for (const auto *Parts : {&Way.Counters, &Way.Tests})
      for (const Shortcut::Moving &Part : *Parts)
        Own[Part.Before] = Current(Part);
    return;
  }
  // A step of 0, as from a group too small to divide by, makes no end.
  if (!Way.Loop.MayEndByData &&
      all_of(Way.Counters, [&](const Shortcut::Moving &Counter) {
        return !Own[Counter.Held].IsUnknown &&
               Own[Counter.Held].Bits == Own[Counter.Before].Bits;
      }))
    return abandon();
  if (Passes <= std::max(KeptPasses, Way.Loop.LeastPasses))
    return;
  int64_t Left = INT64_MAX;
  for (const Shortcut::Moving &Test : Way.Tests) {
    Cell Gap = Current(Test);
    int64_t Distance = SignExtend64(Gap.Bits, Test.Width);
    int64_t Slope = SignExtend64(Gap.Bits - Own[Test.Before].Bits, Test.Width);
    if (Gap.IsUnknown || Own[Test.Before].IsUnknown)
      return;
    if (Slope && Distance != INT64_MIN &&
        (Distance == 0 || (Distance < 0) != (Slope < 0)))
      Left = std::min(Left, -(Distance / Slope));
  }
  if (Left == INT64_MAX || Left < PassesToFlip + 1)
    return;
  uint64_t Skipped = (Left - PassesToFlip + 1) & ~int64_t(1);
  // What a loop fills is lost with its passes, so that takes a longer one.
  uint64_t Saved = SaturatingMultiply(
      Skipped, Way.Loop.Cost * std::max<uint64_t>(volume(Now.Run.Local), 16));
  if (Saved < WorthSkipping ||
      (!Way.Loop.Written.empty() && Skipped < 64 && !Way.Loop.Synchronises))
    return;
  for (const Shortcut::Moving &Counter : Way.Counters) {
    Cell &Held = Own[Counter.Held];
    Held.Bits += Skipped * (Held.Bits - Own[Counter.Before].Bits);
    Held.Bits &= maskTrailingOnes<uint64_t>(Counter.Width);
  }
  Passes += Skipped;
  Running.Epoch += Way.Loop.Synchronises;
  // Once is enough for what the group shares.
  for (const MemoryObject *Object : Way.Loop.Written)
    if (!Way.Loop.Synchronises || !Object->isShared() || Running.Number == 0)
      Storage.forget(startOf(*Object, Running));
}

} // namespace clcheck
