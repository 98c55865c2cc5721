#include "Analysis/Simulation/Simulator.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace clcheck {

/// Orders waiting work-items by how far they have come. Equal ones are at the
/// same call in the same pass of every loop.
std::strong_ordering Simulator::compareProgress(const Item &Left,
                                                const Item &Right) const {
  const Step &Mine = waitingAt(Left);
  const Step &Theirs = waitingAt(Right);
  // Inside the loops that they share, each is in a loop or at its call.
  auto PlaceOf = [&](const Item &Waiting, const Step &At, uint32_t Depth) {
    return Depth < At.Count ? Compiled.Nests[At.First + Depth]
                            : Code::Enclosing{Waiting.Next, 0};
  };
  for (uint32_t Depth = 0;; ++Depth) {
    Code::Enclosing First = PlaceOf(Left, Mine, Depth);
    Code::Enclosing Second = PlaceOf(Right, Theirs, Depth);
    if (First.Start != Second.Start)
      return First.Start <=> Second.Start;
    if (!First.Passes || !Second.Passes)
      return First.Passes <=> Second.Passes;
    if (auto Order =
            Left.Cells[First.Passes].Bits <=> Right.Cells[Second.Passes].Bits;
        Order != 0)
      return Order;
  }
}

void Simulator::reportDivergence(const Item &Arrived, const Item &Absent) {
  const auto &Call = cast<CallBase>(*waitingAt(Arrived).Source);
  // Blame the outermost test on which the two last disagreed.
  const Instruction *Cause = nullptr;
  for (Block Controller : Model.Flow.allControllersOf(Call.getParent())) {
    const Instruction &Branch = *Controller->getTerminator();
    const Cell &Mine = cellOf(Arrived, Branch);
    const Cell &Theirs = cellOf(Absent, Branch);
    if (Model.Uniform.of(Branch) <= toleratedBy(Call) || Mine.IsUnknown ||
        Theirs.IsUnknown)
      continue;
    const Loop *Around = Model.Flow.Loops.getLoopFor(Controller);
    if (Mine.Bits != Theirs.Bits) {
      Cause = &Branch;
      break;
    }
    // The other work-item may have gone on to later passes since.
    if (!HasDiverged && Around && !(Cause && Around->isLoopExiting(Controller)))
      Cause = &Branch;
  }
  if (Cause && is_contained(Watched.Collectives, &Call))
    if (Fault *Added = addFault({FaultKind::Divergence, &Call, Cause}, Arrived))
      Added->OtherItem = Absent.Id;
  HasDiverged = Now.HasDiverged = true;
}

void Simulator::checkArguments(const CallBase &Call, Party Arrived) {
  if (!is_contained(Watched.Collectives, &Call))
    return;
  for (unsigned Index : sharedArguments(Call)) {
    Register Held = Compiled.registerOf(*Call.getArgOperand(Index));
    const Cell &First = Arrived.front()->Cells[Held];
    for (const Item *Other : Arrived) {
      const Cell &Second = Other->Cells[Held];
      if (First.IsUnknown || Second.IsUnknown || First.Bits == Second.Bits)
        continue;
      if (Fault *Added = addFault({FaultKind::UnequalArguments, &Call},
                                  *Arrived.front())) {
        Added->OtherItem = Other->Id;
        Added->Argument = Index;
        Added->Values = {First.Bits, Second.Bits};
      }
      HasDiverged = Now.HasDiverged = true;
      return;
    }
  }
}

void Simulator::passBarrier(const Step &At, const Item &First,
                            bool InSubGroup) {
  // A reduction promises no fence, but every implementation has one.
  const Cell &Flags = First.Cells[At.Operands[0]];
  bool FencesAll = Flags.IsUnknown || !At.Source->getType()->isVoidTy();
  Synchronisation &Passed =
      InSubGroup ? SubGroupSync[First.SubGroup] : GroupSync;
  ++Passed.Barriers;
  for (auto [Bit, Count] : enumerate(Passed.Fences))
    Count += FencesAll || (Flags.Bits >> Bit & 1);
  LastBarrier = At.Source;
}

void Simulator::combine(const Step &At, Party Arrived) {
  const auto &Call = cast<CallBase>(*At.Source);
  Builtin Called = builtinOf(Call);
  StringRef Name = Called.Name.rsplit('_').second;
  if (Name == "broadcast") {
    // A sub-group's members have one id, a work-group's up to three.
    uint64_t Number = 0;
    for (unsigned Index = Call.arg_size() - 1; Index > 0; --Index) {
      const Cell &Id = cellOf(*Arrived.front(), *Call.getArgOperand(Index));
      Number = Id.IsUnknown
                   ? Arrived.size()
                   : Number * Groups.back().second[Index - 1] + Id.Bits;
    }
    for (Item *Member : Arrived)
      for (unsigned Lane = 0; Lane < At.Lanes; ++Lane)
        Member->Cells[At.Result + Lane] =
            Number < Arrived.size() && Planned.Runs != Plan::Items::Witnesses
                ? Arrived[Number]->Cells[At.Operands[0] + Lane]
                : Cell::unknown(Number);
    return;
  }
  bool IsVote = Name == "any" || Name == "all";
  std::string Operation = Name.str();
  if (IsVote)
    Operation = Name == "any" ? "or" : "and";
  else if (Called.IsFloat)
    Operation.insert(0, "f");
  else if (Name == "min" || Name == "max")
    Operation.insert(0, Called.IsSigned ? "s" : "u");
  LaneOperation Fold = combiningOperation(Operation, 8 * Called.ScalarSize);
  bool IsModelled = Fold.Compute && !Called.Name.contains("logical") &&
                    Planned.Runs != Plan::Items::Witnesses;

  std::optional<Cell> Total;
  for (Item *Member : Arrived) {
    Cell Own = Member->Cells[At.Operands[0]];
    Own.Bits = IsVote ? Own.Bits != 0 : Own.Bits;
    Cell Before = Total.value_or(Name == "add" ? Cell() : Cell::unknown());
    if (!IsModelled || Own.IsUnknown || (Total && Total->IsUnknown))
      Total = Cell::unknown(mixBits(Before.Bits, Own.Bits));
    else
      Total = Total ? Fold.Compute(Fold, Total->Bits, Own.Bits, 0) : Own;
    Member->Cells[At.Result] =
        Called.Name.contains("exclusive") ? Before : *Total;
  }
  if (!Called.Name.contains("_scan_"))
    for (Item *Member : Arrived)
      Member->Cells[At.Result] = Total.value_or(Cell::unknown());
}

void Simulator::exchange(const Step &At, Party Arrived) {
  StringRef Name = builtinOf(cast<CallBase>(*At.Source)).Name;
  uint64_t Size = Now.Run.SubGroupSize;
  for (Item *Member : Arrived) {
    const Cell &Given = Member->Cells[At.Operands[1]];
    uint64_t Own = Member->Number % Size;
    uint64_t Wanted = StringSwitch<uint64_t>(Name)
                          .EndsWith("_xor", Own ^ Given.Bits)
                          .EndsWith("_up", Own - Given.Bits)
                          .EndsWith("_down", Own + Given.Bits)
                          .EndsWith("_first", Arrived.front()->Number % Size)
                          .Default(Given.Bits);
    Item *const *Source = partition_point(Arrived, [&](const Item *Other) {
      return Other->Number % Size < Wanted;
    });
    bool IsThere = !Given.IsUnknown && Source != Arrived.end() &&
                   (*Source)->Number % Size == Wanted;
    for (unsigned Lane = 0; Lane < At.Lanes; ++Lane)
      Member->Cells[At.Result + Lane] =
          IsThere ? (*Source)->Cells[At.Operands[0] + Lane]
                  : Cell::unknown(Wanted);
  }
}

/// Lets those pass who wait furthest behind. False if no one waits.
bool Simulator::meet(Items Members, bool InSubGroup) {
  if (any_of(Members, [](const Item &Member) { return Member.IsStuck; })) {
    stop();
    return false;
  }
  SmallVector<Item *, 64> Arrived;
  for (Item &Member : Members) {
    if (Member.IsFinished || (InSubGroup && !waitingAt(Member).IsSubGroup))
      continue;
    std::strong_ordering Order =
        Arrived.empty() ? std::strong_ordering::equal
                        : compareProgress(Member, *Arrived.front());
    if (Order < 0)
      Arrived.clear();
    if (Order <= 0)
      Arrived.push_back(&Member);
  }
  if (Arrived.empty())
    return false;
  Taken += 4 * Members.size();
  const Step &At = waitingAt(*Arrived.front());
  const auto &Call = cast<CallBase>(*At.Source);
  CallKind Kind = builtinOf(Call).Kind;
  if (Kind != CallKind::Exchange && Arrived.size() < Members.size()) {
    size_t Absent = 0;
    while (Absent < Arrived.size() && Arrived[Absent] == &Members[Absent])
      ++Absent;
    reportDivergence(*Arrived.front(), Members[Absent]);
  } else {
    checkArguments(Call, Arrived);
  }
  switch (Kind) {
  case CallKind::Exchange:
    exchange(At, Arrived);
    break;
  case CallKind::AsyncCopy:
    startCopy(At, Arrived);
    break;
  case CallKind::WaitForCopies:
    finishCopies(At, *Arrived.front());
    break;
  case CallKind::Collective:
    combine(At, Arrived);
    [[fallthrough]];
  default:
    passBarrier(At, *Arrived.front(), InSubGroup);
  }
  Now.Progress += !InSubGroup || SubGroupSync.size() == 1;
  for (Item *Member : Arrived) {
    ++Member->Next;
    execute(*Member);
  }
  return true;
}

} // namespace clcheck
