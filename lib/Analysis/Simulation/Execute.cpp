#include "Analysis/Simulation/Simulator.h"
#include "Frontend/IR/Flatten.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

using Kind = Step::Kind;

uint64_t Simulator::answer(Query Asks, uint64_t Dimension,
                           const Item &Asking) const {
  const Launch &Run = Now.Run;
  const Extent &Size = Groups.back().second;
  bool Exists = Dimension < 3;
  switch (Asks) {
  case Query::GlobalId:
    return Exists ? Asking.GlobalId[Dimension] : 0;
  case Query::LocalId:
    return Exists ? Asking.Id.Local[Dimension] : 0;
  case Query::GroupId:
    return Exists ? Asking.Id.Group[Dimension] : 0;
  case Query::GlobalSize:
    return Exists ? Run.Global[Dimension] : 1;
  case Query::LocalSize:
    return Exists ? Size[Dimension] : 1;
  case Query::EnqueuedLocalSize:
    return Exists ? Run.Local[Dimension] : 1;
  case Query::NumGroups:
    return Exists ? Run.groups(Dimension) : 1;
  case Query::GlobalOffset:
    return Exists ? Run.Offset[Dimension] : 0;
  case Query::WorkDim:
    return Run.Dimensions;
  case Query::GlobalLinearId: {
    uint64_t Linear = 0;
    for (unsigned Next : {2, 1, 0})
      Linear = Linear * Run.Global[Next] + Asking.Id.globalId(Run, Next) -
               Run.Offset[Next];
    return Linear;
  }
  case Query::LocalLinearId:
    return Asking.Number;
  case Query::SubGroupId:
    return Asking.SubGroup;
  case Query::SubGroupLocalId:
    return Asking.Number % Run.SubGroupSize;
  case Query::SubGroupSize:
    return std::min(Run.SubGroupSize,
                    volume(Size) - Asking.SubGroup * Run.SubGroupSize);
  case Query::MaxSubGroupSize:
    return Run.SubGroupSize;
  case Query::NumSubGroups:
    return SubGroupSync.size();
  case Query::None:
    break;
  }
  llvm_unreachable("not a work-item function");
}

void Simulator::noteRun(const Step &At, const Item &Running) {
  uint8_t &Seen = Now.Coverage[At.Probe];
  Visitors &Earlier = Visits[At.Probe];
  uint32_t Group = Groups.size();
  if (Earlier.Group == Group && Earlier.Item == Running.Number)
    return;
  for (unsigned Dimension = 0; Dimension < Now.Run.Dimensions; ++Dimension) {
    uint64_t Id = Running.GlobalId[Dimension];
    if (!Seen)
      Earlier.FirstId[Dimension] = Id;
    else if (Earlier.FirstId[Dimension] != Id)
      Seen |= RanAcrossX << Dimension;
  }
  if (Seen && Earlier.Group != Group)
    Seen |= RanAcrossGroups;
  else if (Seen && Earlier.Item != Running.Number)
    Seen |= RanWithinGroup;
  Seen |= Ran;
  Earlier.Group = Group;
  Earlier.Item = Running.Number;
}

void Simulator::noteUse(const Cell &Used, const Step &At, const Item &Running) {
  FaultKey Key{FaultKind::UnsetRead, Compiled.Steps[Used.Unset - 1].Source};
  if (Fault *Added = addFault(Key, Running, /*IsHarmless=*/true))
    Added->FirstUse = At.Source;
}

/// An unset value does harm once it decides a branch or an address, or is
/// handed to the host. Until then it may be garbage that is never looked at.
void Simulator::noteEffect(const Cell &Used, const Step &At,
                           const Item &Running) {
  if (!Used.Unset)
    return;
  noteUse(Used, At, Running);
  Fault *Known =
      findFault({FaultKind::UnsetRead, Compiled.Steps[Used.Unset - 1].Source});
  if (!Known || !Known->IsHarmless || HasDiverged)
    return;
  Known->IsHarmless = false;
  Known->Effect = At.Source;
  Known->Progress = Now.Progress;
}

/// The outcome of a test on data that is unknown, or that is free to go either
/// way. Equal operands give equal outcomes.
Cell Simulator::decide(const Step &At, Cell A, Cell B) const {
  const Type &Scalar = *At.Source->getOperand(0)->getType()->getScalarType();
  unsigned Width = At.Operation.OperandWidth;
  if (IsFree[At.Probe]) {
    // One order for the pair, so that "a < b" and "a >= b" agree.
    uint64_t Order = mixBits(A.Bits ^ B.Bits, Now.Run.DataSeed) % 3;
    if (Order && A.Bits > B.Bits)
      Order = 3 - Order;
    auto Number = [&](bool IsOne) {
      return Scalar.isIntegerTy() ? IsOne : fromDouble(IsOne, Width);
    };
    return At.Operation.Compute(At.Operation, Number(Order == 1),
                                Number(Order == 2), 0);
  }
  for (Cell *Operand : {&A, &B})
    if (Operand->IsUnknown)
      *Operand = {
          Storage.invent(Operand->Bits, Operand->Bits % 256, Scalar, Width)};
  return At.Operation.Compute(At.Operation, A.Bits, B.Bits, 0);
}

void Simulator::noteOutcome(const Step &At, const Cell &A, const Cell &B,
                            const Cell &Result) {
  bool Holds = At.Operation.Width == 1 || At.IsQuotient ? Result.Bits != 0
                                                        : Result.Bits == A.Bits;
  Now.Coverage[At.Probe] |= Holds ? WasTrue : WasFalse;
  unsigned Width = At.Operation.OperandWidth;
  if (!Now.Margins.empty() && !A.IsUnknown && !B.IsUnknown)
    Now.Margins[At.Probe].add(SignExtend64(A.Bits - B.Bits, Width));
}

/// The call may write what it is given, and whatever else has escaped.
void Simulator::executeOpaque(const Step &At, Item &Running) {
  const auto &Call = cast<CallBase>(*At.Source);
  auto [Entry, IsNew] = Escaped.try_emplace(&Call);
  if (IsNew) {
    SmallVector<const Value *> Bases;
    for (const Value *Passed : Call.args())
      if (Passed->getType()->isPointerTy())
        getUnderlyingObjects(Passed, Bases, nullptr, /*MaxLookup=*/0);
    for (const Access &Made : Model.Memory.all())
      if (const Value *Stored = Made.storedValue();
          Stored && Stored->getType()->isPointerTy())
        getUnderlyingObjects(Stored, Bases, nullptr, /*MaxLookup=*/0);
    // What a buffer holds is data already, whoever has written it.
    for (const Value *Base : Bases)
      if (const MemoryObject *Object = Model.Memory.objectAt(*Base);
          Object && (!Object->HoldsInput || !Object->isShared()))
        Entry->second.push_back(Object);
  }
  for (const MemoryObject *Object : Entry->second)
    Storage.forget(startOf(*Object, Running));
  Running.Epoch += maySynchronise(Call);
  executeUnknown(At, Running);
}

void Simulator::executeLanes(const Step &At, Item &Running) {
  Cell *Own = Running.Cells;
  for (unsigned Lane = 0; Lane < At.Lanes; ++Lane) {
    const Cell &A = Own[At.Operands[0] + Lane * At.Strides[0]];
    const Cell &B = Own[At.Operands[1] + Lane * At.Strides[1]];
    const Cell &C = Own[At.Operands[2] + Lane * At.Strides[2]];
    Cell &Result = Own[At.Result + Lane];
    if (At.Is == Kind::Select && !A.IsUnknown) {
      Result = A.Bits ? B : C;
    } else if (At.TestsData && !A.Unset && !B.Unset &&
               (A.IsUnknown || B.IsUnknown || IsFree[At.Probe])) {
      Result = decide(At, A, B);
      noteOutcome(At, A, B, Result);
    } else if (A.IsUnknown || B.IsUnknown || C.IsUnknown) {
      Result = {mixBits(mixBits(A.Bits, B.Bits), C.Bits + At.Opcode),
                At.Is == Kind::Select ? A.Unset
                                      : std::max({A.Unset, B.Unset, C.Unset}),
                /*IsUnknown=*/true};
      // Garbage is often cleared by a factor or mask of zero.
      if (Result.Unset &&
          is_contained({Instruction::And, Instruction::Mul, Instruction::FMul},
                       unsigned(At.Opcode)) &&
          ((!A.IsUnknown && !A.Bits) || (!B.IsUnknown && !B.Bits)))
        Result.Unset = 0;
      if (Result.Unset)
        noteUse(Result, At, Running);
    } else {
      Result = At.Operation.Compute(At.Operation, A.Bits, B.Bits, C.Bits);
      if (At.Probe)
        noteOutcome(At, A, B, Result);
    }
  }
}

void Simulator::executeVector(const Step &At, Cell *Own) {
  const Cell *Vector = Own + At.Operands[0];
  if (At.Is == Kind::Reinterpret) {
    const Type &From = *At.Source->getOperand(0)->getType();
    unsigned FromWidth = From.getScalarSizeInBits();
    unsigned Width = At.Source->getType()->getScalarSizeInBits();
    unsigned Piece = std::min(FromWidth, Width);
    std::fill_n(Own + At.Result, At.Lanes, Cell());
    for (unsigned Bit = 0; Bit < Width * At.Lanes; Bit += Piece) {
      const Cell &Part = Vector[Bit / FromWidth];
      Cell &Into = Own[At.Result + Bit / Width];
      Into.Bits |=
          (Part.Bits >> Bit % FromWidth & maskTrailingOnes<uint64_t>(Piece))
          << Bit % Width;
      Into.IsUnknown |= Part.IsUnknown;
    }
    return;
  }
  const Cell &Index = Own[At.Operands[At.Is == Kind::InsertLane ? 2 : 1]];
  if (Index.IsUnknown || Index.Bits >= At.Count) {
    std::fill_n(Own + At.Result, At.Lanes, Cell::unknown(Index.Bits));
  } else if (At.Is == Kind::ExtractLane) {
    Own[At.Result] = Vector[Index.Bits];
  } else {
    std::copy_n(Vector, At.Lanes, Own + At.Result);
    Own[At.Result + Index.Bits] = Own[At.Operands[1]];
  }
}

void Simulator::executeUnknown(const Step &At, Item &Running) {
  Cell Mixed;
  for (Register Source : ArrayRef(Compiled.Sources).slice(At.First, At.Count)) {
    const Cell &Part = Running.Cells[Source];
    Mixed = {mixBits(Mixed.Bits, Part.Bits), Part.Unset,
             Mixed.IsUnknown || Part.IsUnknown};
  }
  // Lanes that were never set are common and harmless in, say, cross(a, b).
  if (At.Count > At.Source->getNumOperands() || At.Is == Kind::Opaque)
    Mixed.Unset = 0;
  const MemoryObject *Image =
      At.Is == Kind::ImageRead
          ? Model.Memory.objectAt(*At.Source->getOperand(0))
          : nullptr;
  const Type &Scalar = *At.Source->getType()->getScalarType();
  for (unsigned Lane = 0; Lane < At.Lanes; ++Lane)
    Running.Cells[At.Result + Lane] =
        Image && !Image->IsWritten && !Mixed.IsUnknown
            ? Cell{Storage.invent(Mixed.Bits + Lane, Mixed.Bits % 256, Scalar,
                                  Scalar.getScalarSizeInBits())}
            : Cell{Mixed.Bits + Lane, Mixed.Unset, /*IsUnknown=*/true};
  if (Mixed.Unset)
    noteUse(Mixed, At, Running);
}

/// An unsigned factor with its top bit set is mostly a negative number, and
/// wraps back in a later sum.
static bool overflows(const Instruction &Product, int64_t Left, int64_t Right) {
  return !isInt<32>(Left * Right) &&
         (isSignedProduct(Product) || !isUInt<32>(Left * Right));
}

void Simulator::checkLimit(const Step &At, const Item &Running) {
  const Type &Held = *At.Source->getOperand(0)->getType();
  unsigned Width = Held.getScalarSizeInBits();
  std::optional<MarkedOperand> Mark = markedOperandOf(*At.Source);
  for (unsigned Lane = 0; Lane < lanesOf(Held); ++Lane) {
    const Cell &First = Running.Cells[At.Operands[0] + Lane];
    const Cell &Second = Running.Cells[At.Operands[Mark ? 0 : 1] + Lane];
    if (First.IsUnknown || Second.IsUnknown)
      continue;
    int64_t Left = SignExtend64(First.Bits, Width);
    int64_t Right = SignExtend64(Second.Bits, Width);
    if (Mark ? Mark->Allowed.contains(APInt(Width, First.Bits))
             : !overflows(*At.Source, Left, Right))
      continue;
    if (Fault *Added =
            addFault({Mark ? FaultKind::BadOperand : FaultKind::ProductOverflow,
                      At.Source},
                     Running))
      Added->Values = {static_cast<uint64_t>(Left),
                       static_cast<uint64_t>(Right)};
  }
}

void Simulator::execute(Item &Running) {
  Cell *Own = Running.Cells;
  // So that one long loop does not keep the other work-items from running.
  constexpr uint64_t MostInARow = 250'000;
  for (uint64_t End = Taken + MostInARow; IsRunning;) {
    executePlain(Running, std::min(End, Limit));
    if (!IsRunning)
      return;
    if (++Taken > Limit)
      return stop();
    if (Taken > End) {
      Running.IsStuck = Now.IsInconclusive = true;
      return;
    }
    const Step &At = Compiled.Steps[Running.Next++];
    switch (At.Is) {
    case Kind::Gather:
    case Kind::Address:
      llvm_unreachable("such a step is always plain");
    case Kind::Add:
    case Kind::Subtract:
    case Kind::Multiply:
    case Kind::And:
    case Kind::Or:
    case Kind::Xor:
    case Kind::Resize:
    case Kind::SignExtend:
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
    case Kind::Compare:
    case Kind::Lanewise:
    case Kind::Select:
      executeLanes(At, Running);
      break;
    case Kind::ExtractLane:
    case Kind::InsertLane:
    case Kind::Reinterpret:
      executeVector(At, Own);
      break;
    case Kind::Unknown:
    case Kind::ImageRead:
      executeUnknown(At, Running);
      break;
    case Kind::Unset:
      std::fill_n(
          Own + At.Result, At.Lanes,
          Cell{Cell::NeverSet, Watched.TracksValues ? Running.Next : 0, true});
      break;
    case Kind::Input:
      for (unsigned Lane = 0; Lane < At.Lanes; ++Lane)
        Own[At.Result + Lane] = {InputBits[At.First + Lane]};
      break;
    case Kind::Query: {
      const Cell &Dimension = Own[At.Operands[0]];
      Own[At.Result] = Dimension.IsUnknown
                           ? Dimension
                           : Cell{answer(At.Asks, Dimension.Bits, Running)};
      break;
    }
    case Kind::Memory:
      noteRun(At, Running);
      executeMemory(At, Running);
      break;
    case Kind::Assume:
      Now.IsAllowed &=
          Own[At.Operands[0]].IsUnknown || Own[At.Operands[0]].Bits;
      if (!Now.IsAllowed || Own[At.Operands[0]].IsUnknown)
        return stop();
      break;
    case Kind::CheckLimit:
      noteRun(At, Running);
      checkLimit(At, Running);
      break;
    case Kind::Opaque:
      executeOpaque(At, Running);
      break;
    case Kind::Branch:
      noteEffect(Own[At.Operands[0]], At, Running);
      skipRegion(At, Running);
      if (Running.IsStuck)
        return;
      break;
    case Kind::Collective:
      noteRun(At, Running);
      --Running.Next;
      return;
    case Kind::Return:
      Running.IsFinished = true;
      return;
    }
  }
}

} // namespace clcheck
