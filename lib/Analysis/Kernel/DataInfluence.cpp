#include "Analysis/Kernel/DataInfluence.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

bool DataInfluence::Taint::absorb(const Taint &Other) {
  bool Grows = Other.Data > Data || (Other.FromAtomic && !FromAtomic);
  Data = std::max(Data, Other.Data);
  FromAtomic |= Other.FromAtomic;
  return Grows;
}

DataInfluence::Taint DataInfluence::taintOf(const Value &Computed) const {
  // Coordinates computed from a scale or an angle are as much the caller's.
  if (isa<Argument>(Computed))
    return {Computed.getType()->isFPOrFPVectorTy()};
  return Values.lookup(&Computed);
}

DataInfluence::Taint DataInfluence::ofDecision(Block Member) const {
  Taint Result;
  for (Block Controller : Flow.controllersOf(Member))
    Result.absorb(taintOf(*conditionOf(Controller)));
  return Result;
}

DataInfluence::Taint DataInfluence::compute(const Instruction &Step) const {
  Taint Result{0, Step.isAtomic()};
  for (const Value *Operand : Step.operand_values())
    Result.absorb(taintOf(*Operand));
  Taint Loaded{
      static_cast<uint8_t>(static_cast<uint8_t>(Uniform.of(Step)) + 1)};
  if (const auto *Phi = dyn_cast<PHINode>(&Step)) {
    // A counter is the same in a given pass, whatever ends the loop.
    if (!Flow.loopCarrying(*Phi))
      for (Block From : Phi->blocks())
        Result.absorb(ofDecision(From));
  } else if (const auto *Call = dyn_cast<CallBase>(&Step)) {
    CallKind Kind = builtinOf(*Call).Kind;
    if (Kind == CallKind::ImageRead || Kind == CallKind::Opaque ||
        (Kind == CallKind::Harmless &&
         builtinOf(*Call).Name.contains("block_read")))
      Result.absorb(Loaded);
  }
  for (const Access &Made : Memory.madeBy(Step)) {
    if (Made.Does == Access::Kind::Write)
      continue;
    for (const MemoryObject *Object : Made.Objects) {
      if (Object->HoldsInput || Contents[Object->Id].Data)
        Result.absorb(Loaded);
      Result.FromAtomic |= Contents[Object->Id].FromAtomic;
    }
  }
  return Result;
}

DataInfluence::DataInfluence(const ControlFlow &Flow, const Accesses &Memory,
                             const Uniformity &Uniform)
    : Flow(Flow), Memory(Memory), Uniform(Uniform),
      Contents(Memory.objects().size()) {
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Block Next : Flow.blocks()) {
      for (const Instruction &Step : *Next) {
        Taint Found = compute(Step);
        if (Found.Data || Found.FromAtomic)
          Changed |= Values[&Step].absorb(Found);
        if (!Step.mayWriteToMemory())
          continue;
        // A counter that work-items step under a test can reach their number.
        if (Step.isAtomic())
          Found.FromAtomic = false;
        else
          Found.absorb(ofDecision(Next));
        for (const Access &Made : Memory.madeBy(Step))
          if (Made.writes())
            for (const MemoryObject *Object : Made.Objects)
              Changed |= Contents[Object->Id].absorb(Found);
      }
    }
  }
}

std::optional<Spread> DataInfluence::on(const Value &Computed) const {
  uint8_t Data = taintOf(Computed).Data;
  return Data ? std::optional(static_cast<Spread>(Data - 1)) : std::nullopt;
}

std::optional<Spread> DataInfluence::onRunning(Block Member) const {
  std::optional<Spread> Result;
  for (Block Controller : Flow.allControllersOf(Member))
    Result = std::max(Result, on(*conditionOf(Controller)));
  return Result;
}

bool DataInfluence::isSwitchedByData(Block Member) const {
  return any_of(Flow.allControllersOf(Member), [&](Block Controller) {
    return on(*conditionOf(Controller)).value_or(Spread::Item) <= Spread::Group;
  });
}

bool DataInfluence::awaitsAtomic() const {
  return any_of(Flow.blocks(), [&](Block Branching) {
    const Value *Condition = conditionOf(Branching);
    if (!Condition || !taintOf(*Condition).FromAtomic)
      return false;
    // A range test on a reserved slot waits for nothing.
    const auto *Compare = dyn_cast<ICmpInst>(Condition);
    const Loop *Around = Flow.Loops.getLoopFor(Branching);
    return !Compare || Compare->isEquality() ||
           (Around && Around->isLoopExiting(Branching));
  });
}

static Side opposite(Side Towards) {
  return Towards == Side::Low ? Side::High : Side::Low;
}

/// Answers isUnlimited. Whatever it does not understand counts as unlimited.
class DataInfluence::LimitFinder {
public:
  LimitFinder(const DataInfluence &Data, uint64_t Length)
      : Data(Data), Flow(Data.Flow), Length(Length) {}

  bool isUnlimited(const Value &Index, Side Towards, Position Where) {
    constexpr unsigned MostSteps = 400;
    if (!isa<Instruction>(Index))
      return Data.on(Index).has_value();
    if (++Steps > MostSteps)
      return true;
    // A counter does not outgrow its own earlier value, but nothing is limited
    // by what it limits.
    if (auto *Again = find(Active, std::pair(&Index, Towards));
        Again != Active.end())
      return static_cast<size_t>(Again - Active.begin()) < Asking;
    Active.emplace_back(&Index, Towards);
    bool Result = inspect(cast<Instruction>(Index), Towards, Where) &&
                  !isTested(Index, Flow.knownAt(Index, Where), Towards, Where);
    Active.pop_back();
    return Result;
  }

private:
  bool isTested(const Value &Index, ArrayRef<Comparison> Known, Side Towards,
                Position Where) {
    SaveAndRestore Outer(Asking, Active.size());
    return any_of(Known, [&](const Comparison &Holds) {
      CmpInst::Predicate Is = Holds.Predicate;
      bool Caps = ICmpInst::isLT(Is) || ICmpInst::isLE(Is);
      bool Bounds = Is == CmpInst::ICMP_EQ ||
                    (Is != CmpInst::ICMP_NE && Caps == (Towards == Side::High));
      return Bounds && !isUnlimited(*Holds.Other, Towards, Where);
    });
  }

  /// A mask may only pick a field whose values the caller keeps small. It is a
  /// limit if it was plainly meant to match the array.
  bool isLimitingMask(const APInt &Mask) const {
    return Mask == Length ||
           (isPowerOf2_64(Length) && Mask.isMask() && Mask.popcount() % 8 != 0);
  }

  bool inspectCall(const CallBase &Call, Side Towards, Position Where) {
    StringRef Name = builtinOf(Call).Name;
    Name.consume_front("llvm.");
    Name = Name.split('.').first;
    auto Operand = [&](unsigned Index) {
      return isUnlimited(*Call.getArgOperand(Index), Towards, Where);
    };
    if (Name == "clamp")
      return Operand(Towards == Side::Low ? 1 : 2);
    if (Name.size() <= 4 && (Name.ends_with("min") || Name.ends_with("max")))
      return Name.ends_with("min") == (Towards == Side::High)
                 ? Operand(0) && Operand(1)
                 : Operand(0) || Operand(1);
    if (is_contained(
            {"fptosi", "fptoui", "floor", "ceil", "round", "rint", "trunc"},
            Name))
      return Operand(0);
    return Data.on(Call).has_value();
  }

  /// The constant by which every pass moves Phi, if only in sign. Certain is
  /// cleared if some passes leave it alone.
  static std::optional<Side> directionOf(const PHINode &Phi,
                                         const Loop &Carrier, bool &Certain) {
    ValueSet Trail;
    Trail.insert(Phi.getIncomingValueForBlock(Carrier.getLoopLatch()));
    std::optional<Side> Direction;
    for (size_t Next = 0; Next < Trail.size(); ++Next) {
      const Value *Base = nullptr;
      const APInt *Amount = nullptr;
      const auto *Merge = dyn_cast<PHINode>(Trail[Next]);
      if (Merge == &Phi)
        continue;
      if (Merge && Carrier.contains(Merge)) {
        Certain = false;
        Trail.insert_range(Merge->incoming_values());
      } else if (match(Trail[Next], m_Add(m_Value(Base), m_APInt(Amount)))) {
        Side Moves = Amount->isNegative() ? Side::Low : Side::High;
        if (Direction.value_or(Moves) != Moves)
          return std::nullopt;
        Direction = Moves;
        Trail.insert(Base);
      } else {
        return std::nullopt;
      }
    }
    return Direction;
  }

  /// Whether the kernel itself, and not the data, bounds the number of passes.
  bool hasOwnBound(const Loop &Carrier) {
    SaveAndRestore Outer(Asking, Active.size());
    return any_of(Flow.exitsOf(Carrier), [&](Block Exit) {
      ValueSet Parts;
      collectOperands(*conditionOf(Exit), Parts);
      return any_of(Parts, [&](const Value *Part) {
        const auto *Test = dyn_cast<ICmpInst>(Part);
        // "i != n" is a bound too, but not "a[i] != key".
        return Test && (Test->isRelational() || !Data.on(*Test)) &&
               Carrier.contains(Test) &&
               none_of(Test->operands(), [&](const Value *Operand) {
                 return Data.on(*Operand) &&
                        isUnlimited(*Operand, Side::High, {Exit});
               });
      });
    });
  }

  bool inspectPhi(const PHINode &Phi, Side Towards, Position Where) {
    const Loop *Carrier = Flow.loopCarrying(Phi);
    for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
      if (isUnlimited(*Incoming, Towards, {From, Phi.getParent()}))
        return true;
    if (!Carrier || !Carrier->getLoopLatch())
      return false;
    // A search may be sure to succeed, and so never run off the end.
    ArrayRef<BasicBlock *> Exits = Flow.exitsOf(*Carrier);
    if (!Carrier->contains(Where.In) && Exits.size() > 1 &&
        any_of(Exits, [&](Block Exit) {
          return Data.on(*conditionOf(Exit)).has_value();
        }))
      return true;
    bool Certain = true;
    std::optional<Side> Direction = directionOf(Phi, *Carrier, Certain);
    if (Direction && *Direction != Towards)
      // Only the data can say that a count of hits is not zero.
      return (!Certain && Data.on(Phi)) ||
             (!Carrier->contains(Where.In) && !hasOwnBound(*Carrier));
    return (!Direction && Data.on(Phi)) || !hasOwnBound(*Carrier);
  }

  bool inspect(const Instruction &Step, Side Towards, Position Where) {
    auto Operand = [&](unsigned Index, Side Way) {
      return isUnlimited(*Step.getOperand(Index), Way, Where);
    };
    auto EitherWay = [&](unsigned Index) {
      return Operand(Index, Side::Low) || Operand(Index, Side::High);
    };
    const APInt *Fixed = nullptr;
    switch (Step.getOpcode()) {
    case Instruction::PHI:
      return inspectPhi(cast<PHINode>(Step), Towards, Where);
    case Instruction::Call:
      return inspectCall(cast<CallBase>(Step), Towards, Where);
    case Instruction::Select:
      return any_of(std::array{1U, 2U}, [&](unsigned Arm) {
        SmallVector<Comparison> Implied;
        implications(*Step.getOperand(0), Arm == 1, Implied);
        erase_if(Implied, [&](const Comparison &Holds) {
          return Holds.Subject != Step.getOperand(Arm);
        });
        return Operand(Arm, Towards) &&
               !isTested(*Step.getOperand(Arm), Implied, Towards, Where);
      });
    case Instruction::Add:
    case Instruction::FAdd:
    case Instruction::GetElementPtr:
      return any_of(seq(Step.getNumOperands()),
                    [&](unsigned Index) { return Operand(Index, Towards); });
    case Instruction::Sub:
    case Instruction::FSub:
      return Operand(0, Towards) || Operand(1, opposite(Towards));
    case Instruction::URem:
    case Instruction::SRem:
      return Towards == Side::High ? Operand(1, Towards)
                                   : Operand(0, Towards) || EitherWay(1);
    case Instruction::And:
      if (Towards == Side::High && match(Step.getOperand(1), m_APInt(Fixed)) &&
          isLimitingMask(*Fixed))
        return false;
      return EitherWay(0) || EitherWay(1);
    case Instruction::Mul:
    case Instruction::FMul:
      if (isa<Constant>(Step.getOperand(0)))
        return Operand(1, Towards);
      [[fallthrough]];
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::FDiv:
      return (match(Step.getOperand(1), m_Negative()) ? EitherWay(0)
                                                      : Operand(0, Towards)) ||
             EitherWay(1);
    case Instruction::AtomicRMW: {
      const Loop *Around = Flow.Loops.getLoopFor(Step.getParent());
      return Data.on(Step) || (Around && !hasOwnBound(*Around));
    }
    default:
      return isa<CastInst>(Step) ? Operand(0, Towards)
                                 : Data.on(Step).has_value();
    }
  }

  const DataInfluence &Data;
  const ControlFlow &Flow;
  uint64_t Length;
  SmallVector<std::pair<const Value *, Side>> Active;
  /// How many of those wait to learn whether something limits them.
  size_t Asking = 0;
  unsigned Steps = 0;
};

bool DataInfluence::isUnlimited(const Value &Index, Side Towards,
                                Position Where, uint64_t Length) const {
  return LimitFinder(*this, Length).isUnlimited(Index, Towards, Where);
}

const ValueSet &DataInfluence::limitedByDataAt(Block Controller) const {
  auto [Entry, IsNew] = LimitedByData.try_emplace(Controller);
  ValueSet &Limited = Entry->second;
  if (!IsNew)
    return Limited;
  ValueSet Parts;
  collectOperands(*conditionOf(Controller), Parts);
  ValueSet Tested;
  for (const Value *Part : Parts)
    if (const auto *Test = dyn_cast<ICmpInst>(Part))
      for (unsigned Limit : {0, 1})
        if (on(*Test->getOperand(Limit)) &&
            isUnlimited(*Test->getOperand(Limit), Side::High, {Controller},
                        0)) {
          Limited.insert(Test->getOperand(1 - Limit));
          collectOperands(*Test->getOperand(1 - Limit), Tested);
        }
  for (const Value *Part : Tested)
    if (isa<PHINode>(Part) || queryOf(*Part) != Query::None)
      Limited.insert(Part);
  return Limited;
}

bool DataInfluence::isLimitedByData(const Value &Index, Block In) const {
  ValueSet Address;
  collectOperands(Index, Address);
  return any_of(Flow.allControllersOf(In), [&](Block Controller) {
    const ValueSet &Limited = limitedByDataAt(Controller);
    return !Limited.empty() && any_of(Address, [&](const Value *Part) {
      return Limited.contains(Part);
    });
  });
}

} // namespace clcheck
