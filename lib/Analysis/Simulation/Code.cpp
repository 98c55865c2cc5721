#include "Analysis/Simulation/Code.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

using Kind = Step::Kind;

static constexpr Register ZeroRegister = 1;

unsigned lanesOf(const Type &Held) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(&Held))
    return Vector->getNumElements();
  // The only aggregate that is modelled is the pair from a cmpxchg.
  return Held.isStructTy() ? 2 : 1;
}

Cell Code::constantCell(const Constant *Fixed) const {
  if (!Fixed || isa<UndefValue>(Fixed))
    return Cell::unknown();
  if (Fixed->isNullValue())
    return {};
  if (const auto *Integer = dyn_cast<ConstantInt>(Fixed))
    return {Integer->getValue().zextOrTrunc(64).getZExtValue()};
  if (const auto *Real = dyn_cast<ConstantFP>(Fixed))
    return {Real->getValue().bitcastToAPInt().zextOrTrunc(64).getZExtValue()};
  if (!Fixed->getType()->isPointerTy())
    return Cell::unknown();
  APInt Offset(64, 0);
  const Value *Base = Fixed->stripAndAccumulateConstantOffsets(
      Model.Kernel.Body.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  if (isa<ConstantPointerNull>(Base))
    return {Offset.getZExtValue()};
  const MemoryObject *Object = Model.Memory.objectAt(*Base);
  return Object ? Cell{addressOf(*Object) + Offset.getZExtValue()}
                : Cell::unknown();
}

Register Code::allocate(const Value &Held) {
  auto [Entry, IsNew] = Registers.try_emplace(&Held, Initial.size());
  if (!IsNew)
    return Entry->second;
  const auto *Fixed = dyn_cast<Constant>(&Held);
  const MemoryObject *Object = Model.Memory.objectAt(Held);
  for (unsigned Lane = 0; Lane < lanesOf(*Held.getType()); ++Lane) {
    if (Object)
      Initial.push_back({addressOf(*Object)});
    else if (Fixed && Fixed->getType()->isVectorTy())
      Initial.push_back(constantCell(Fixed->getAggregateElement(Lane)));
    else
      Initial.push_back(constantCell(Fixed));
  }
  return Entry->second;
}

uint32_t Code::addProbe(const Value &Observed) {
  return Probes.try_emplace(&Observed, Probes.size() + 1).first->second;
}

Step &Code::add(Kind Is, const Instruction &Source) {
  Step Added{Is, static_cast<uint8_t>(lanesOf(*Source.getType()))};
  Added.Source = &Source;
  Added.Opcode = Source.getOpcode();
  Added.Result = allocate(Source);
  Added.NeedsData = Needed.needsData(Source);
  const auto *Call = dyn_cast<CallBase>(&Source);
  for (const Use &Operand : Call ? Call->args() : Source.operands()) {
    if (isa<BasicBlock>(Operand))
      continue;
    Register Held = allocate(*Operand);
    if (unsigned Index = Operand.getOperandNo();
        Index < Added.Operands.size()) {
      Added.Operands[Index] = Held;
      Added.Strides[Index] = Operand->getType()->isVectorTy();
    }
  }
  // An operand that is not there must not make the result unknown.
  for (unsigned Index = Call ? Call->arg_size() : Source.getNumOperands();
       Index < Added.Operands.size(); ++Index)
    Added.Operands[Index] = ZeroRegister;
  return Steps.emplace_back(Added);
}

void Code::addGather(const Instruction &Source,
                     function_ref<Register(unsigned)> SourceOf) {
  Step &Added = add(Kind::Gather, Source);
  Added.First = Sources.size();
  for (unsigned Lane = 0; Lane < Added.Lanes; ++Lane)
    Sources.push_back(SourceOf(Lane));
}

void Code::addUnknown(const Instruction &Source, Kind Is) {
  Step &Added = add(Is, Source);
  Added.First = Sources.size();
  for (const Value *Operand : Source.operand_values())
    // Samplers make no difference to made-up pixels.
    if (Register Held = registerOf(*Operand);
        Held && !isa<UndefValue>(Operand) &&
        (!Operand->getType()->isTargetExtTy() ||
         Model.Memory.objectAt(*Operand)))
      append_range(Sources, seq(Held, Held + lanesOf(*Operand->getType())));
  Added.Count = Sources.size() - Added.First;
}

void Code::addAddress(const GetElementPtrInst &Source) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(64, 0);
  if (Source.getType()->isVectorTy() ||
      !Source.collectOffset(Source.getDataLayout(), 64, Scaled, Fixed))
    return addUnknown(Source, Kind::Unknown);
  Step &Added = add(Kind::Address, Source);
  Added.First = Terms.size();
  if (!Fixed.isZero())
    Terms.push_back(
        {allocate(*ConstantInt::get(Source.getContext(), Fixed)), 64, 1});
  for (const auto &[Index, Scale] : Scaled)
    Terms.push_back(
        {registerOf(*Index),
         static_cast<uint8_t>(Index->getType()->getIntegerBitWidth()),
         Scale.getZExtValue()});
  Added.Count = Terms.size() - Added.First;
}

void Code::addCall(const CallBase &Call) {
  Builtin Called = builtinOf(Call);
  if (Called.needsConvergence() || Called.Kind == CallKind::Exchange) {
    Step &Added = add(Kind::Collective, Call);
    Added.Probe = addProbe(Call);
    Added.IsSubGroup = Called.IsSubGroup;
  } else if (isa<AssumeInst>(Call)) {
    add(Kind::Assume, Call);
  } else if (isUnsetValue(Call)) {
    add(Kind::Unset, Call);
  } else if (Called.Kind == CallKind::WorkItemQuery) {
    add(Kind::Query, Call).Asks = Called.Asks;
  } else if (Called.Kind == CallKind::ImageRead) {
    addUnknown(Call, Kind::ImageRead);
  } else if (Called.Kind == CallKind::Opaque) {
    addUnknown(Call, Kind::Opaque);
  } else if (Called.Kind == CallKind::ImageQuery) {
    const Input *Width = find_if(Inputs, [&](const Input &Candidate) {
      return Candidate.Passed == Call.getArgOperand(0);
    });
    int Dimension = StringSwitch<int>(Called.Name)
                        .Cases({"get_image_width", "get_image_dim"}, 0)
                        .Case("get_image_height", 1)
                        .Case("get_image_depth", 2)
                        .Default(-1);
    if (Width == Inputs.end() || Dimension < 0)
      return addUnknown(Call, Kind::Unknown);
    Step &Added = add(Kind::Input, Call);
    Added.First = Width - Inputs.begin() + Dimension;
    Added.Lanes = std::min<uint8_t>(Added.Lanes, 3);
  } else {
    addUnknown(Call, Kind::Unknown);
  }
}

/// "lid / 32" picks one of several rows or warps of a group.
static bool splitsGroup(const Instruction &Step, const KernelModel &Model) {
  if (!is_contained({Instruction::UDiv, Instruction::SDiv, Instruction::LShr,
                     Instruction::AShr},
                    Step.getOpcode()) ||
      !isa<ConstantInt>(Step.getOperand(1)) ||
      Model.Uniform.of(Step) != Spread::Item || Model.Data.on(Step))
    return false;
  ValueSet Parts;
  collectOperands(Step, Parts);
  return none_of(Parts, [](const Value *Part) {
    return isa<PHINode, Argument>(Part) ||
           is_contained({Query::GlobalId, Query::GroupId}, queryOf(*Part));
  });
}

void Code::addProbes(Step &Added) {
  constexpr size_t MostSentinels = 16;
  const Instruction &Source = *Added.Source;
  Added.IsQuotient = splitsGroup(Source, Model);
  if (Added.IsQuotient || isa<CmpInst, MinMaxIntrinsic>(Source))
    Added.Probe = addProbe(Source);
  if (!isa<CmpInst>(Source) ||
      Source.getOperand(0)->getType()->isPtrOrPtrVectorTy())
    return;
  Added.TestsData = isa<FCmpInst>(Source) || Model.Data.on(Source);
  for (const Value *Operand : Source.operand_values()) {
    const APInt *Integer = nullptr;
    const APFloat *Real = nullptr;
    if (!Added.TestsData ||
        !(match(Operand, m_APInt(Integer)) || match(Operand, m_APFloat(Real))))
      continue;
    double Number =
        Integer ? Integer->signedRoundToDouble() : Real->convertToDouble();
    if (Sentinels.size() < MostSentinels && !is_contained(Sentinels, Number))
      Sentinels.push_back(Number);
  }
}

uint32_t Code::addShortcut(const Loop &Counted) {
  std::optional<LinearLoop> Linear =
      asLinearLoop(Counted, Model, Watched, Needed);
  if (!Linear)
    return 0;
  Shortcut Added{.Loop = *Linear};
  auto Track = [&](const Value &Held, Register Less) {
    Register From = allocate(Held);
    Initial.push_back(Cell::unknown());
    return Shortcut::Moving{From, Less,
                            Held.getType()->isPointerTy()
                                ? 64
                                : Held.getType()->getIntegerBitWidth(),
                            static_cast<Register>(Initial.size() - 1)};
  };
  for (const PHINode *Counter : Linear->Counters)
    Added.Counters.push_back(Track(*Counter, ZeroRegister));
  for (const ICmpInst *Test : Linear->Tests)
    Added.Tests.push_back(
        Track(*Test->getOperand(0), allocate(*Test->getOperand(1))));
  Shortcuts.push_back(std::move(Added));
  return Shortcuts.size();
}

static Kind scalarKindOf(unsigned Opcode) {
  switch (Opcode) {
  case Instruction::Add:
    return Kind::Add;
  case Instruction::Sub:
    return Kind::Subtract;
  case Instruction::Mul:
    return Kind::Multiply;
  case Instruction::And:
    return Kind::And;
  case Instruction::Or:
    return Kind::Or;
  case Instruction::Xor:
    return Kind::Xor;
  case Instruction::Trunc:
  case Instruction::ZExt:
    return Kind::Resize;
  case Instruction::SExt:
    return Kind::SignExtend;
  case Instruction::Shl:
    return Kind::ShiftLeft;
  case Instruction::LShr:
    return Kind::ShiftRight;
  default:
    return Kind::Lanewise;
  }
}

void Code::addInstruction(const Instruction &Source) {
  if (isa<PHINode, AllocaInst>(Source)) {
    allocate(Source);
    return;
  }
  const auto *Call = dyn_cast<CallBase>(&Source);
  ArrayRef<Access> Made = Model.Memory.madeBy(Source);
  if (!Made.empty() && !(Call && builtinOf(*Call).needsConvergence())) {
    Step &Added = add(Kind::Memory, Source);
    Added.First = Made.front().Id;
    Added.Count = Made.size();
    Added.Probe = addProbe(Source);
    if (!Call || builtinOf(*Call).Kind != CallKind::ImageRead)
      return;
  }
  if (Made.empty() && Watched.Limits.contains(&Source)) {
    add(Kind::CheckLimit, Source).Probe = addProbe(Source);
    if (Call)
      return;
  }
  auto OperandAt = [&](unsigned Index) {
    return registerOf(*Source.getOperand(Index));
  };
  if (LaneOperation Operation = laneOperationOf(Source); Operation.Compute) {
    Step &Added = add(Kind::Lanewise, Source);
    Added.Operation = Operation;
    addProbes(Added);
    if (Added.Lanes == 1 && !Added.Probe)
      Added.Is = scalarKindOf(Added.Opcode);
    else if (Added.Lanes == 1 && isa<ICmpInst>(Source))
      Added.Is = Kind::Compare;
  } else if (Call) {
    addCall(*Call);
  } else if (const auto *Element = dyn_cast<GetElementPtrInst>(&Source)) {
    addAddress(*Element);
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Source)) {
    int Half = static_cast<int>(lanesOf(*Source.getOperand(0)->getType()));
    addGather(Source, [&](unsigned Lane) -> Register {
      int From = Shuffle->getMaskValue(Lane);
      return From < 0 ? 0 : OperandAt(From >= Half) + From % Half;
    });
  } else if (const auto *Part = dyn_cast<ExtractValueInst>(&Source);
             Part && isa<AtomicCmpXchgInst>(Part->getOperand(0))) {
    addGather(Source,
              [&](unsigned) { return OperandAt(0) + *Part->idx_begin(); });
  } else if (isa<SelectInst>(Source)) {
    add(Kind::Select, Source);
  } else if (isa<ExtractElementInst, InsertElementInst>(Source)) {
    add(isa<InsertElementInst>(Source) ? Kind::InsertLane : Kind::ExtractLane,
        Source)
        .Count = lanesOf(*Source.getOperand(0)->getType());
  } else if (isa<BitCastInst>(Source) &&
             Source.getType()->getScalarSizeInBits() <= 64 &&
             Source.getOperand(0)->getType()->getScalarSizeInBits() <= 64) {
    add(Kind::Reinterpret, Source);
  } else {
    addUnknown(Source, Kind::Unknown);
  }
}

static bool isTestedLast(const Loop &Around, const KernelModel &Model) {
  return any_of(Model.Memory.collectives(), [&](const CallBase *Call) {
    return Around.contains(Call) &&
           all_of(Model.Flow.exitsOf(Around), [&](Block Exit) {
             return Model.Flow.Dominators.dominates(Call->getParent(), Exit);
           });
  });
}

void Code::addEdge(Block From, Block To, uint64_t Case) {
  Edge Added{Case, 0, static_cast<uint32_t>(Moves.size())};
  for (const PHINode &Phi : To->phis()) {
    if (!Needed.contains(Phi) || Phi.getBasicBlockIndex(From) < 0)
      continue;
    Register Into = allocate(Phi);
    Register Held = allocate(*Phi.getIncomingValueForBlock(From));
    for (unsigned Lane = 0; Lane < lanesOf(*Phi.getType()); ++Lane)
      Moves.emplace_back(Into + Lane, Held + Lane);
  }
  Added.MoveCount = Moves.size() - Added.FirstMove;
  if (Model.Flow.Loops.isLoopHeader(To)) {
    Added.Passes = allocate(*To);
    Added.LoopProbe = addProbe(*To);
    Added.IsBack = Model.Flow.Loops.getLoopFor(To)->contains(From);
    if (Added.IsBack) {
      Added.Shortcut = addShortcut(*Model.Flow.Loops.getLoopFor(To));
      Added.IsTestedLast =
          isTestedLast(*Model.Flow.Loops.getLoopFor(To), Model);
    }
  }
  Edges.push_back(Added);
  Targets.push_back(To);
}

void Code::addTerminator(Block Member) {
  const Instruction &Last = *Member->getTerminator();
  bool Decides = conditionOf(Member) && Needed.contains(Last);
  // A loop that never ends has no rejoin, and nothing after it runs.
  Block Rejoin = conditionOf(Member) ? Model.Flow.rejoinOf(Member)
                                     : Member->getUniqueSuccessor();
  if (!Decides && !Rejoin) {
    Steps.push_back({.Is = Kind::Return, .Source = &Last});
    return;
  }
  Step Added{.Is = Kind::Branch,
             .First = static_cast<uint32_t>(Edges.size()),
             .Source = &Last};
  if (!Decides) {
    addEdge(Member, Rejoin, 0);
  } else if (const auto *Switch = dyn_cast<SwitchInst>(&Last)) {
    addEdge(Member, Switch->getDefaultDest(), 0);
    for (const auto &Case : Switch->cases())
      addEdge(Member, Case.getCaseSuccessor(),
              Case.getCaseValue()->getZExtValue());
  } else {
    addEdge(Member, Last.getSuccessor(1), 0);
    addEdge(Member, Last.getSuccessor(0), 1);
  }
  Added.Count = Edges.size() - Added.First;
  if (Decides) {
    // Its own cell keeps the edge that was taken last.
    Added.Result = allocate(Last);
    Added.Operands[0] = allocate(*conditionOf(Member));
    Added.Probe = addProbe(Last);
  }
  Steps.push_back(Added);
}

/// Null unless the step does nothing but take this edge.
const Edge *Code::plainJumpAt(uint32_t Index) const {
  const Step &At = Steps[Index];
  if (At.Is != Kind::Branch || At.Probe)
    return nullptr;
  const Edge &Way = Edges[At.First];
  return Way.MoveCount || Way.Passes ? nullptr : &Way;
}

void Code::addNest(Step &Collective) {
  Collective.First = Nests.size();
  for (const Loop *Around =
           Model.Flow.Loops.getLoopFor(Collective.Source->getParent());
       Around; Around = Around->getParentLoop())
    Nests.insert(Nests.begin() + Collective.First,
                 {startOf(Around->getHeader()), passesOf(*Around)});
  Collective.Count = Nests.size() - Collective.First;
}

AccessOperands Code::operandsOf(const Access &Made) {
  AccessOperands Found{registerOf(*Made.Pointer)};
  const Value *Stored = Made.storedValue();
  if (Made.Coordinate && Made.writes())
    Stored = Made.At->getOperand(cast<CallBase>(Made.At)->arg_size() - 1);
  if (Stored)
    Found.Stored = registerOf(*Stored);
  const Type &Held = *(Stored ? Stored : Made.At)->getType();
  Found.Scalar = Held.getScalarType();
  Found.Lanes = lanesOf(Held);
  Found.IsAggregate = Held.isAggregateType();
  Found.IsLimited = Watched.Limits.contains(Made.At);
  if (Made.IsResolved && Made.Objects.size() == 1)
    Found.Only = Made.Objects.front();
  Found.IsObserved = Watched.Copies || Made.isAtomic() ||
                     any_of(Made.Objects, [&](const MemoryObject *Object) {
                       return Watched.Races.test(Object->Id);
                     });
  for (const Subscript &Level : Made.Subscripts)
    Found.Subscripts.emplace_back(isa<ConstantInt>(Level.Index)
                                      ? allocate(*Level.Index)
                                      : registerOf(*Level.Index),
                                  Level.Index->getType()->getIntegerBitWidth());
  for (const Loop *Around = Model.Flow.Loops.getLoopFor(Made.block()); Around;
       Around = Around->getParentLoop())
    if (unsigned Level = Around->getLoopDepth() - 1;
        Level < Found.Passes.size())
      Found.Passes[Level] = passesOf(*Around);
  if (const auto *Update = dyn_cast<AtomicRMWInst>(Made.At)) {
    StringRef Name = AtomicRMWInst::getOperationName(Update->getOperation());
    Found.Combine = combiningOperation(
        Name == "min" || Name == "max" ? ("s" + Name).str() : Name.str(),
        8 * Made.Size);
  }
  return Found;
}

Code::Code(const KernelModel &Model, const Watch &Watched, const Slice &Needed,
           ArrayRef<Input> Inputs)
    : Initial{Cell::unknown(), Cell()}, Model(Model), Watched(Watched),
      Needed(Needed), Inputs(Inputs) {
  for (auto [Index, Chosen] : enumerate(Inputs))
    if (!Model.Memory.objectAt(*Chosen.Passed) &&
        Needed.contains(*Chosen.Passed))
      Steps.push_back({.Is = Kind::Input,
                       .Result = allocate(*Chosen.Passed) + Chosen.Lane,
                       .First = static_cast<uint32_t>(Index)});
  for (Block Member : Model.Flow.blocks()) {
    if (!Steps.empty() && plainJumpAt(Steps.size() - 1) &&
        Targets.back() == Member)
      Steps.pop_back();
    Starts[Member] = Steps.size();
    for (const Instruction &Source : drop_end(*Member))
      if (Needed.contains(Source))
        addInstruction(Source);
    addTerminator(Member);
  }
  for (auto [Added, Target] : zip(Edges, Targets))
    Added.Target = startOf(Target);
  // Backwards, so that a chain of jumps becomes one.
  for (Edge &Way : reverse(Edges))
    if (const Edge *Onward = plainJumpAt(Way.Target))
      Way.Target = Onward->Target;
  for (Step &Next : Steps)
    if (Next.Is == Kind::Collective)
      addNest(Next);
  Accesses.resize(Model.Memory.all().size());
  for (const Access &Made : Model.Memory.all())
    if (Needed.contains(*Made.At))
      Accesses[Made.Id] = operandsOf(Made);
}

} // namespace clcheck
