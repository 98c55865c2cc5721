#include "Analysis/Simulation/LongLoops.h"
#include "Analysis/Kernel/Sources.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

namespace {

/// How a value changes from one pass of a loop to the next.
enum class Growth : uint8_t { Invariant, Linear, Irregular };

class GrowthFinder {
public:
  GrowthFinder(const Loop &Carrier, const KernelModel &Model)
      : Carrier(Carrier), Model(Model) {}

  Growth of(const Value &Computed) {
    const auto *Step = dyn_cast<Instruction>(&Computed);
    if (!Step || !Carrier.contains(Step))
      return Growth::Invariant;
    auto [Entry, IsNew] = Known.try_emplace(Step, Growth::Irregular);
    if (!IsNew)
      return Entry->second;
    Growth Found = compute(*Step);
    return Known[Step] = Found;
  }

  /// x = c - x and x ^= c are the same after any even number of passes, and so
  /// are two variables that are swapped.
  bool alternates(const PHINode &Phi) {
    const Value *Next = nextOf(Phi);
    const Value *Other = nullptr;
    if (const auto *Partner = dyn_cast<PHINode>(Next))
      return Partner->getParent() == Phi.getParent() &&
             nextOf(*Partner) == &Phi;
    return (match(Next, m_Sub(m_Value(Other), m_Specific(&Phi))) ||
            match(Next, m_c_Xor(m_Specific(&Phi), m_Value(Other)))) &&
           of(*Other) == Growth::Invariant;
  }

private:
  const Value *nextOf(const PHINode &Phi) const {
    return Phi.getIncomingValueForBlock(Carrier.getLoopLatch());
  }

  /// Whether Next is Phi and some invariant amounts.
  bool steps(const Value &Next, const PHINode &Phi) {
    const auto *Step = dyn_cast<Instruction>(&Next);
    if (Step == &Phi || !Step || !Carrier.contains(Step))
      return Step == &Phi;
    if (isa<TruncInst, ZExtInst, SExtInst>(Step))
      return steps(*Step->getOperand(0), Phi);
    bool Adds = Step->getOpcode() == Instruction::Add;
    if (!Adds && Step->getOpcode() != Instruction::Sub &&
        !isa<GetElementPtrInst>(Step))
      return false;
    return any_of(seq(Adds ? 2U : 1U), [&](unsigned Moving) {
      return steps(*Step->getOperand(Moving), Phi) &&
             all_of(Step->operands(), [&](const Use &Amount) {
               return Amount.getOperandNo() == Moving ||
                      of(*Amount) == Growth::Invariant;
             });
    });
  }

  Growth compute(const Instruction &Step) {
    if (const auto *Phi = dyn_cast<PHINode>(&Step))
      return Phi->getParent() == Carrier.getHeader() &&
                     Phi->getType()->isIntOrPtrTy() &&
                     steps(*nextOf(*Phi), *Phi)
                 ? Growth::Linear
                 : Growth::Irregular;
    for (const Access &Made : Model.Memory.madeBy(Step))
      if (any_of(Made.Objects, std::mem_fn(&MemoryObject::IsWritten)))
        return Growth::Irregular;
    if (!isa<LoadInst>(Step) && Step.mayReadOrWriteMemory())
      return Growth::Irregular;
    Growth Most = Growth::Invariant;
    unsigned Moving = 0;
    for (const Value *Operand : Step.operand_values()) {
      Most = std::max(Most, of(*Operand));
      Moving += of(*Operand) != Growth::Invariant;
    }
    bool IsLinear =
        isa<TruncInst, ZExtInst, SExtInst, GetElementPtrInst>(Step) ||
        is_contained({Instruction::Add, Instruction::Sub}, Step.getOpcode()) ||
        (Moving == 1 && match(&Step, m_Mul(m_Value(), m_Value()))) ||
        match(&Step, m_Shl(m_Value(), m_Constant()));
    return IsLinear || !Moving ? Most : Growth::Irregular;
  }

  const Loop &Carrier;
  const KernelModel &Model;
  DenseMap<const Instruction *, Growth> Known;
};

} // namespace

static bool isLinearTest(const Value &Candidate, GrowthFinder &Growths) {
  const auto *Test = dyn_cast<ICmpInst>(&Candidate);
  return Test && !Test->getType()->isVectorTy() &&
         std::max(Growths.of(*Test->getOperand(0)),
                  Growths.of(*Test->getOperand(1))) == Growth::Linear;
}

/// Whether no pass that ends the loop can be overlooked, unless data ends it,
/// which sets MayEndByData.
static bool hasLinearExits(const Loop &Candidate, const KernelModel &Model,
                           GrowthFinder &Growths, bool &MayEndByData) {
  ArrayRef<BasicBlock *> Exits = Model.Flow.exitsOf(Candidate);
  ValueSet Parts;
  for (Block Exit : Exits) {
    if (!conditionOf(Exit) || isa<SwitchInst>(Exit->getTerminator()))
      return false;
    collectSources(Model, *conditionOf(Exit), Parts, &Candidate);
  }
  MayEndByData = Exits.size() > 1 || any_of(Parts, [&](const Value *Part) {
                   return Growths.of(*Part) == Growth::Irregular;
                 });
  return all_of(make_filter_range(Parts, IsaPred<CmpInst>),
                [&](const Value *Test) {
                  return Growths.of(*Test) == Growth::Invariant ||
                         isLinearTest(*Test, Growths) || Model.Data.on(*Test);
                });
}

/// "if (hit) ++count;"
static bool countsHits(const PHINode &Phi, const BasicBlock &Latch) {
  ValueSet Parts;
  Parts.insert(Phi.getIncomingValueForBlock(&Latch));
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    if (match(Parts[Next], m_Add(m_Specific(&Phi), m_One())))
      return true;
    if (const auto *Merge = dyn_cast<PHINode>(Parts[Next]);
        Merge && Merge != &Phi)
      Parts.insert_range(Merge->incoming_values());
  }
  return false;
}

std::optional<LinearLoop> asLinearLoop(const Loop &Candidate,
                                       const KernelModel &Model,
                                       const Watch &Watched,
                                       const Slice &Needed) {
  constexpr unsigned PassesOfInnerLoop = 8;
  constexpr uint64_t PassesToCount = 256;
  Block Latch = Candidate.getLoopLatch();
  GrowthFinder Growths(Candidate, Model);
  LinearLoop Result;
  if (!Latch)
    return std::nullopt;
  for (const PHINode &Phi : Candidate.getHeader()->phis()) {
    if (!Needed.contains(Phi))
      continue;
    // A sum of data keeps its value, as if the data left out were zeros.
    if (Growths.of(Phi) == Growth::Linear)
      Result.Counters.push_back(&Phi);
    else if (!Growths.alternates(Phi) && !Model.Data.on(Phi))
      return std::nullopt;
    else if (countsHits(Phi, *Latch))
      Result.LeastPasses = PassesToCount;
  }
  for (Block Member : Candidate.blocks()) {
    bool IsInner = Model.Flow.Loops.getLoopFor(Member) != &Candidate;
    for (const Instruction &Step : *Member) {
      if (!Needed.contains(Step))
        continue;
      ArrayRef<Access> Made = Model.Memory.madeBy(Step);
      Result.Cost += (IsInner ? PassesOfInnerLoop : 1) * (1 + 8 * Made.size());
      if (isLinearTest(Step, Growths))
        Result.Tests.push_back(cast<ICmpInst>(&Step));
      if (const auto *Call = dyn_cast<CallBase>(&Step)) {
        CallKind Kind = builtinOf(*Call).Kind;
        if (Kind >= CallKind::AsyncCopy || Kind == CallKind::Opaque)
          return std::nullopt;
        Result.Synchronises |=
            Kind >= CallKind::Barrier || Kind == CallKind::Exchange;
      }
      for (const Access &Next : Made)
        for (const MemoryObject *Object : Next.Objects)
          if (Next.writes() && (Needed.needsContents(*Object) ||
                                Watched.UnsetReads.test(Object->Id)))
            Result.Written.insert(Object);
    }
  }
  if (any_of(Result.Written, [&](const MemoryObject *Object) {
        return Needed.needsContents(*Object) && !Model.Data.fills(*Object);
      }))
    return std::nullopt;
  if (Result.Synchronises) {
    if (Model.Uniform.ofRunning(Latch) > Spread::Group)
      return std::nullopt;
    erase_if(Result.Tests, [&](const ICmpInst *Test) {
      return std::max(Model.Uniform.of(*Test),
                      Model.Uniform.ofRunning(Test->getParent())) >
             Spread::Group;
    });
  }
  if (Result.Tests.empty() ||
      !hasLinearExits(Candidate, Model, Growths, Result.MayEndByData))
    return std::nullopt;
  return Result;
}

} // namespace clcheck
