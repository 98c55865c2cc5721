#include "Frontend/IR/ExpandAtomics.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

/// By MemoryScope. The last is LLVM's default.
static constexpr StringLiteral ScopeNames[] = {"singlethread", "subgroup",
                                               "workgroup", ""};
static constexpr StringLiteral UnknownScope = "unknown";

/// The numbers are those of memory_order and memory_scope in opencl-c-base.h.
/// What is not a constant counts as the strongest. So do the atomics of OpenCL
/// C 1, on which locks have always been built.
static std::pair<AtomicOrdering, SyncScope::ID>
orderingOf(CallInst &Call, StringRef Operation) {
  bool Relaxed = false;
  bool IsKnown = true;
  MemoryScope Scope = MemoryScope::Device;
  if (Operation.ends_with("_explicit")) {
    bool Compares = Operation.starts_with("compare_exchange");
    bool HasValue =
        !Operation.starts_with("load") && !Operation.starts_with("flag_");
    unsigned OrderAt = 1 + HasValue + Compares;
    unsigned ScopeAt = OrderAt + 1 + Compares;
    Relaxed = OrderAt < Call.arg_size() &&
              match(Call.getArgOperand(OrderAt), m_Zero());
    uint64_t Number = 0;
    if (ScopeAt < Call.arg_size() &&
        match(Call.getArgOperand(ScopeAt), m_ConstantInt(Number)))
      for (auto [Known, Meant] : {std::pair(0U, MemoryScope::Item),
                                  {1U, MemoryScope::Group},
                                  {4U, MemoryScope::SubGroup}})
        if (Number == Known)
          Scope = Meant;
    IsKnown = ScopeAt >= Call.arg_size() ||
              isa<ConstantInt>(Call.getArgOperand(ScopeAt));
  }
  return {Relaxed ? AtomicOrdering::Monotonic
                  : AtomicOrdering::SequentiallyConsistent,
          Call.getContext().getOrInsertSyncScopeID(
              IsKnown ? ScopeNames[static_cast<size_t>(Scope)] : UnknownScope)};
}

MemoryScope scopeOf(const Instruction &Atomic) {
  StringRef Name = Atomic.getContext()
                       .getSyncScopeName(getAtomicSyncScopeID(&Atomic).value_or(
                           SyncScope::System))
                       .value_or("");
  const StringLiteral *Known = find(ScopeNames, Name);
  return Known == std::end(ScopeNames)
             ? MemoryScope::Device
             : static_cast<MemoryScope>(Known - ScopeNames);
}

bool hasKnownScope(const Instruction &Atomic) {
  return getAtomicSyncScopeID(&Atomic) !=
         Atomic.getContext().getOrInsertSyncScopeID(UnknownScope);
}

bool isRelaxed(const Instruction &Atomic) {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  if (const auto *Load = dyn_cast<LoadInst>(&Atomic))
    return Load->getOrdering() == Relaxed;
  if (const auto *Store = dyn_cast<StoreInst>(&Atomic))
    return Store->getOrdering() == Relaxed;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    return Update->getOrdering() == Relaxed;
  return cast<AtomicCmpXchgInst>(Atomic).getSuccessOrdering() == Relaxed;
}

Value *expandAtomic(CallInst &Call, StringRef Operation) {
  Builtin Called = builtinOf(Call);
  Type *Result = Call.getType();
  IRBuilder<> Build(&Call);
  auto [Order, Scope] = orderingOf(Call, Operation);
  Operation.consume_back("_explicit");
  Operation.consume_front("fetch_");
  if (Operation == "work_item_fence")
    return nullptr;
  Value *Address = Call.getArgOperand(0);
  auto Store = [&](Value *Stored) {
    StoreInst *Made = Build.CreateStore(Stored, Address);
    Made->setAtomic(Order, Scope);
    return Made;
  };
  auto Update = [&](AtomicRMWInst::BinOp Op, Value *Operand) {
    return Build.CreateAtomicRMW(Op, Address, Operand, MaybeAlign(), Order,
                                 Scope);
  };
  auto Exchange = [&](Value *Expected, Value *Desired) {
    return Build.CreateAtomicCmpXchg(Address, Expected, Desired, MaybeAlign(),
                                     Order, Order, Scope);
  };

  if (Operation == "init")
    return Build.CreateStore(Call.getArgOperand(1), Address);
  if (Operation == "store")
    return Store(Call.getArgOperand(1));
  if (Operation == "flag_clear")
    return Store(Build.getInt32(0));
  if (Operation == "flag_test_and_set")
    return Build.CreateIsNotNull(
        Update(AtomicRMWInst::Xchg, Build.getInt32(1)));
  if (Operation == "load") {
    LoadInst *Loaded = Build.CreateLoad(Result, Address);
    Loaded->setAtomic(Order, Scope);
    return Loaded;
  }
  if (Operation == "inc" || Operation == "dec")
    return Update(Operation == "inc" ? AtomicRMWInst::Add : AtomicRMWInst::Sub,
                  ConstantInt::get(Result, 1));
  if (Operation == "cmpxchg")
    return Build.CreateExtractValue(
        Exchange(Call.getArgOperand(1), Call.getArgOperand(2)), 0);
  if (Operation.starts_with("compare_exchange")) {
    Type *Bits = Build.getIntNTy(
        Call.getArgOperand(2)->getType()->getScalarSizeInBits());
    Value *Expected = Build.CreateLoad(Bits, Call.getArgOperand(1));
    Value *Outcome =
        Exchange(Expected, Build.CreateBitCast(Call.getArgOperand(2), Bits));
    // Only a failure writes to 'expected'.
    Value *Succeeded = Build.CreateExtractValue(Outcome, 1);
    Build.SetInsertPoint(SplitBlockAndInsertIfElse(
        Succeeded, Call.getIterator(), /*Unreachable=*/false));
    Build.CreateStore(Build.CreateExtractValue(Outcome, 0),
                      Call.getArgOperand(1));
    return Succeeded;
  }
  auto Op = StringSwitch<AtomicRMWInst::BinOp>(Operation)
                .Cases({"xchg", "exchange"}, AtomicRMWInst::Xchg)
                .Case("add", AtomicRMWInst::Add)
                .Case("sub", AtomicRMWInst::Sub)
                .Case("and", AtomicRMWInst::And)
                .Case("or", AtomicRMWInst::Or)
                .Case("xor", AtomicRMWInst::Xor)
                .Case("min", Called.IsSigned ? AtomicRMWInst::Min
                                             : AtomicRMWInst::UMin)
                .Case("max", Called.IsSigned ? AtomicRMWInst::Max
                                             : AtomicRMWInst::UMax)
                .Default(AtomicRMWInst::BAD_BINOP);
  if (Op == AtomicRMWInst::BAD_BINOP)
    return nullptr;
  if (Called.IsFloat && Op != AtomicRMWInst::Xchg)
    return Update(AtomicRMWInst::Xchg,
                  Build.CreateFreeze(UndefValue::get(Result)));
  return Update(Op, Call.getArgOperand(1));
}

} // namespace clcheck
