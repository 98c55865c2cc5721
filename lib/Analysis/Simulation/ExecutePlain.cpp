#include "Analysis/Simulation/Simulator.h"

using namespace llvm;

namespace clcheck {

using Kind = Step::Kind;

/// The condition is known. Returns the next step.
LLVM_ATTRIBUTE_ALWAYS_INLINE uint32_t Simulator::branch(const Step &At,
                                                        Item &Running) {
  Cell *Own = Running.Cells;
  const Edge *Ways = &Compiled.Edges[At.First];
  uint32_t Chosen = 0;
  if (At.Probe) {
    for (uint32_t Index = 1; Index < At.Count; ++Index)
      if (Ways[Index].Case == Own[At.Operands[0]].Bits)
        Chosen = Index;
    Own[At.Result] = {Chosen};
    Now.Coverage[At.Probe] |= Chosen % 2 ? WasTrue : WasFalse;
  }
  const Edge &Way = Ways[Chosen];
  auto Moves = ArrayRef(Compiled.Moves).slice(Way.FirstMove, Way.MoveCount);
  if (Moves.size() == 1) {
    Own[Moves[0].first] = Own[Moves[0].second];
  } else {
    for (size_t Index = 0; Index < Moves.size(); ++Index)
      Scratch[Index] = Own[Moves[Index].second];
    for (size_t Index = 0; Index < Moves.size(); ++Index)
      Own[Moves[Index].first] = Scratch[Index];
  }
  if (Way.Passes) {
    Own[Way.Passes] = {Way.IsBack ? Own[Way.Passes].Bits + 1 : 0};
    if (uint64_t Passes = Own[Way.Passes].Bits + Way.IsTestedLast; Passes >= 2)
      Now.Coverage[Way.LoopProbe] |= Passes == 2 ? Repeated : RepeatedAgain;
    if (Way.Shortcut)
      skipPasses(Way, Running);
    if (!Now.Margins.empty())
      Now.Margins[Way.LoopProbe].add(
          static_cast<int64_t>(Own[Way.Passes].Bits));
  }
  return Way.Target;
}

/// Takes the commonest steps, as long as their operands are known and Taken is
/// below Until. Most of a search is spent here.
void Simulator::executePlain(Item &Running, uint64_t Until) {
  Cell *Own = Running.Cells;
  const Step *Steps = Compiled.Steps.data();
  const Step *At = Steps + Running.Next;
  uint64_t Count = Taken;
  while (Count < Until) {
    const Cell &A = Own[At->Operands[0]];
    const Cell &B = Own[At->Operands[1]];
    auto Scalar = [&](uint64_t Bits) {
      if (A.IsUnknown || B.IsUnknown)
        return false;
      Own[At->Result] = {Bits & UINT64_MAX >> (64 - At->Operation.Width)};
      return true;
    };
    bool IsDone = false;
    switch (At->Is) {
    case Kind::Add:
      IsDone = Scalar(A.Bits + B.Bits);
      break;
    case Kind::Subtract:
      IsDone = Scalar(A.Bits - B.Bits);
      break;
    case Kind::Multiply:
      IsDone = Scalar(A.Bits * B.Bits);
      break;
    case Kind::And:
      IsDone = Scalar(A.Bits & B.Bits);
      break;
    case Kind::Or:
      IsDone = Scalar(A.Bits | B.Bits);
      break;
    case Kind::Xor:
      IsDone = Scalar(A.Bits ^ B.Bits);
      break;
    case Kind::Resize:
      IsDone = Scalar(A.Bits);
      break;
    case Kind::SignExtend:
      IsDone = Scalar(SignExtend64(A.Bits, At->Operation.OperandWidth));
      break;
    case Kind::ShiftLeft:
      IsDone = Scalar(A.Bits << B.Bits % 64);
      break;
    case Kind::ShiftRight:
      IsDone = Scalar(A.Bits >> B.Bits % 64);
      break;
    case Kind::Compare: {
      bool Holds = compareIntegers(At->Operation, A.Bits, B.Bits);
      IsDone = Now.Margins.empty() && !(At->TestsData && IsFree[At->Probe]) &&
               Scalar(Holds);
      if (IsDone)
        Now.Coverage[At->Probe] |= Holds ? WasTrue : WasFalse;
      break;
    }
    case Kind::Lanewise: {
      const Cell &C = Own[At->Operands[2]];
      IsDone = At->Lanes == 1 && !At->Probe && !A.IsUnknown && !B.IsUnknown &&
               !C.IsUnknown;
      if (IsDone)
        Own[At->Result] =
            At->Operation.Compute(At->Operation, A.Bits, B.Bits, C.Bits);
      break;
    }
    case Kind::Gather:
      for (unsigned Lane = 0; Lane < At->Lanes; ++Lane)
        Own[At->Result + Lane] = Own[Compiled.Sources[At->First + Lane]];
      IsDone = true;
      break;
    case Kind::Address: {
      Cell Address = A;
      for (const Code::Term &Term :
           ArrayRef(Compiled.Terms).slice(At->First, At->Count)) {
        const Cell &Index = Own[Term.Index];
        Address = {Address.Bits +
                       SignExtend64(Index.Bits, Term.Width) * Term.Scale,
                   std::max(Address.Unset, Index.Unset),
                   Address.IsUnknown || Index.IsUnknown};
      }
      Own[At->Result] = Address;
      IsDone = true;
      break;
    }
    case Kind::Branch:
      if (At->Probe && A.IsUnknown)
        break;
      At = Steps + branch(*At, Running);
      ++Count;
      // A loop may turn out to have no end.
      if (!IsRunning)
        Until = 0;
      continue;
    default:
      break;
    }
    if (!IsDone)
      break;
    ++At;
    ++Count;
  }
  Running.Next = At - Steps;
  Taken = Count;
}

} // namespace clcheck
