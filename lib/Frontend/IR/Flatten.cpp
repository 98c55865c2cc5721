#include "Frontend/IR/Flatten.h"
#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/Canonicalize.h"
#include "Frontend/IR/ExpandBuiltins.h"
#include "Frontend/IR/LoweredProgram.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include <map>

using namespace llvm;

namespace clcheck {

/// Marks a call that is not inlined, with the reason as its value.
static constexpr StringLiteral StaysAttribute = "clcheck-stays";
static constexpr StringLiteral SignedMetadata = "clcheck.signed";
static constexpr StringLiteral ForSize = "size";
/// In instructions: a helper that is inlined first, and how much of the larger
/// ones a kernel gets that cannot have them all.
static constexpr uint64_t SmallHelper = 200;
static constexpr uint64_t PartialInstructions = 15000;

static bool holdsArray(const Type *Stored) {
  return Stored->isArrayTy() ||
         (Stored->isStructTy() && any_of(Stored->subtypes(), holdsArray));
}

/// Promotion would turn the use of an unset variable into an undef, which LLVM
/// is free to merge with any other value.
static void markUnsetVariables(Function &Body) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &Next : Body.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&Next))
      if (!promotedName(*Slot).empty() &&
          !Slot->getAllocatedType()->isAggregateType())
        Slots.push_back(Slot);
  for (AllocaInst *Slot : Slots) {
    // Most variables are assigned first thing; that use is the last listed.
    const User *First = nullptr;
    for (const User *By : Slot->users())
      First = By;
    const auto *Store = dyn_cast_or_null<StoreInst>(First);
    if (!First || (Store && Store->getParent()->isEntryBlock() &&
                   Store->getPointerOperand() == Slot))
      continue;
    std::string Name = UnsetPrefix.str();
    raw_string_ostream(Name) << *Slot->getAllocatedType();
    FunctionCallee Unset =
        Body.getParent()->getOrInsertFunction(Name, Slot->getAllocatedType());
    auto &Declared = *cast<Function>(Unset.getCallee());
    Declared.setDoesNotAccessMemory();
    Declared.setDoesNotThrow();
    Declared.setWillReturn();
    IRBuilder<> Build(&Body.getEntryBlock(),
                      Body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    CallInst *Value = Build.CreateCall(Unset);
    Value->copyMetadata(*Slot);
    Build.CreateStore(Value, Slot);
  }
}

/// Whether some access at a constant offset leaves the variable.
static bool isOverrun(const AllocaInst &Slot) {
  const DataLayout &Layout = Slot.getDataLayout();
  uint64_t Size = Layout.getTypeAllocSize(Slot.getAllocatedType());
  SetVector<std::pair<const Value *, uint64_t>> Pointers;
  Pointers.insert({&Slot, 0});
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    auto [Pointer, Offset] = Pointers[Next];
    if (Offset > Size)
      return true;
    for (const User *By : Pointer->users()) {
      APInt Distance(64, 0);
      uint64_t Length = 0;
      if (getLoadStorePointerOperand(By) == Pointer)
        Length = Layout.getTypeStoreSize(getLoadStoreType(By));
      else if (const auto *Bulk = dyn_cast<MemIntrinsic>(By))
        Length = Bulk->getLengthInBytes().value_or(APInt()).getLimitedValue();
      else if (isa<PHINode, SelectInst, AddrSpaceCastInst>(By) ||
               (isa<GEPOperator>(By) &&
                cast<GEPOperator>(By)->accumulateConstantOffset(Layout,
                                                                Distance)))
        Pointers.insert({By, Offset + Distance.getZExtValue()});
      if (Length > Size - Offset)
        return true;
    }
  }
  return false;
}

/// The inliner would fold "x + 1 < x" away, and the analyses let integers wrap.
static void allowWrapping(Function &Body) {
  for (Instruction &Next : instructions(Body)) {
    if (Next.getOpcode() == Instruction::Mul && Next.hasNoSignedWrap())
      Next.setMetadata(SignedMetadata, MDNode::get(Body.getContext(), {}));
    Next.dropPoisonGeneratingFlags();
  }
}

bool isSignedProduct(const Instruction &Product) {
  return Product.hasMetadata(SignedMetadata);
}

static void promoteVariables(Function &Body) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });

  // Plain variables are much cheaper to promote than SROA's analysis of them.
  SmallVector<AllocaInst *> Plain;
  for (Instruction &Next : Body.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&Next))
      if (!holdsArray(Slot->getAllocatedType()) && isAllocaPromotable(Slot))
        Plain.push_back(Slot);
  if (!Plain.empty())
    PromoteMemToReg(Plain, Analyses.getResult<DominatorTreeAnalysis>(Body));

  // SROA deletes accesses that are out of bounds. It leaves a variable alone
  // while its address escapes.
  SmallVector<Instruction *> Escapes;
  bool HasWork = false;
  IRBuilder<> Build(Body.getEntryBlock().getTerminator());
  for (Instruction &Next : Body.getEntryBlock()) {
    auto *Slot = dyn_cast<AllocaInst>(&Next);
    if (Slot && (holdsArray(Slot->getAllocatedType()) || isOverrun(*Slot)))
      Escapes.push_back(
          cast<Instruction>(Build.CreatePtrToInt(Slot, Build.getInt64Ty())));
    else if (Slot)
      HasWork = true;
  }
  for (Instruction *Escape : Escapes)
    Build.CreateFreeze(Escape);
  if (HasWork)
    SROAPass(SROAOptions::PreserveCFG).run(Body, Analyses);
  for (Instruction *Escape : Escapes) {
    Escape->user_back()->eraseFromParent();
    Escape->eraseFromParent();
  }
  for (Instruction &Next : make_early_inc_range(instructions(Body)))
    if (Next.use_empty() && isUnsetValue(Next))
      Next.eraseFromParent();
}

/// For *(float4 *)array, Clang asks only for the alignment that the array has.
/// Other compilers ask for that of the type.
static void demandNaturalAlignment(Function &Body) {
  for (Instruction &Next : instructions(Body)) {
    if (!isa<LoadInst, StoreInst>(Next) ||
        getLoadStoreType(&Next)->isAggregateType() ||
        getLoadStoreType(&Next)->isTargetExtTy())
      continue;
    setLoadStoreAlignment(&Next, std::max(getLoadStoreAlignment(&Next),
                                          Body.getDataLayout().getABITypeAlign(
                                              getLoadStoreType(&Next))));
  }
}

Flattener::Flattener(LoweredProgram &Program)
    : HasLooseTypes(Program.HasLooseTypes) {
  // The inliner would fold a load from a constant table, out of bounds or not.
  for (GlobalVariable &Table : Program.Module->globals())
    Table.setConstant(false);
}

static SmallVector<CallBase *> callsOfDefinitions(Function &Body) {
  SmallVector<CallBase *> Calls;
  for (Instruction &Next : instructions(Body))
    if (auto *Call = dyn_cast<CallBase>(&Next))
      if (Function *Callee = Call->getCalledFunction())
        if (!Callee->isDeclaration())
          Calls.push_back(Call);
  return Calls;
}

Flattener::Summary Flattener::summaryOf(const CallBase &Call) const {
  return Summaries.lookup(Call.getCalledFunction());
}

void Flattener::prepare(Function &Body) {
  if (!Summaries.try_emplace(&Body).second)
    return;
  if (!HasLooseTypes)
    demandNaturalAlignment(Body);
  markDivisorsAndShiftCounts(Body);
  expandBuiltins(Body);
  allowWrapping(Body);
  markUnsetVariables(Body);
  promoteVariables(Body);
  dropSettledMarks(Body);
  // What is shared now is not copied at each call.
  shareExpressions(Body);

  Summary Own;
  for (Instruction &Next : instructions(Body)) {
    ++Own.Size;
    ++Own.CoreSize;
    auto *Call = dyn_cast<CallBase>(&Next);
    if (!Call) {
      Own.IsPure &= !Next.mayReadOrWriteMemory();
      continue;
    }
    Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration()) {
      Builtin Called = builtinOf(*Call);
      Own.IsPure &= Called.Kind == CallKind::Pure && !isUnsetValue(*Call);
      Own.MaySynchronise |=
          Called.needsConvergence() || Called.Kind == CallKind::Opaque;
      continue;
    }
    prepare(*Callee);
    Summary Inner = summaryOf(*Call);
    if (!Inner.Size)
      Call->addFnAttr(
          Attribute::get(Body.getContext(), StaysAttribute, "recursion"));
    Own.Size = SaturatingAdd(Own.Size, Inner.Size);
    Own.CoreSize += Inner.Size <= SmallHelper ? Inner.Size : 0;
    Own.IsPure &= Inner.Size && Inner.IsPure;
    Own.MaySynchronise |= !Inner.Size || Inner.MaySynchronise;
  }
  Summaries[&Body] = Own;
}

bool staysForSize(const CallBase &Call) {
  return Call.getFnAttr(StaysAttribute).getValueAsString() == ForSize;
}

bool maySynchronise(const CallBase &Call) {
  return !Call.hasFnAttr(Attribute::NoSync);
}

void Flattener::inlineAll(Function &Kernel) {
  uint64_t Whole = Summaries[&Kernel].Size;
  uint64_t Room = PartialInstructions;
  uint64_t RoomForSmall = MaxInstructions - PartialInstructions;
  // From the top, so that each instruction is copied once; and from the end, so
  // that each split moves only a short rest of its block.
  SmallVector<CallBase *> Pending = callsOfDefinitions(Kernel);
  // Of a kernel that is too large, the helpers that are short themselves go
  // first. They hold the loops and indices, and the long ones the arithmetic.
  std::multimap<uint64_t, CallBase *> Waiting;
  auto Inline = [&](CallBase &Call) {
    InlineFunctionInfo Info;
    (void)InlineFunction(Call, Info, /*MergeAttributes=*/false, nullptr,
                         /*InsertLifetime=*/false);
    append_range(Pending, Info.InlinedCallSites);
  };
  while (!Pending.empty() || !Waiting.empty()) {
    if (!Pending.empty()) {
      CallBase &Call = *Pending.pop_back_val();
      Summary Callee = summaryOf(Call);
      if (!Callee.Size || Call.hasFnAttr(StaysAttribute))
        continue;
      bool IsSmall = Callee.Size <= SmallHelper && Callee.Size <= RoomForSmall;
      if (Whole <= MaxInstructions || IsSmall ||
          Call.getCalledFunction()->getName().contains(KernelBodyPrefix))
        Inline(Call);
      else
        Waiting.emplace(Callee.CoreSize, &Call);
      RoomForSmall -= IsSmall ? Callee.Size : 0;
      continue;
    }
    CallBase &Call = *Waiting.extract(Waiting.begin()).mapped();
    Summary Callee = summaryOf(Call);
    if (Callee.IsPure) {
      Call.addFnAttr(Attribute::get(Call.getContext(), SummarisedAttribute));
      Call.setDoesNotAccessMemory();
    } else if (Callee.CoreSize <= Room) {
      Room -= Callee.CoreSize;
      Inline(Call);
    } else {
      Call.addFnAttr(
          Attribute::get(Call.getContext(), StaysAttribute, ForSize));
      if (!Callee.MaySynchronise)
        Call.addFnAttr(Attribute::NoSync);
    }
  }
}

void Flattener::flattenKernel(Function &Kernel) {
  prepare(Kernel);
  inlineAll(Kernel);
  promoteVariables(Kernel);
  dropSettledMarks(Kernel);
  canonicalize(Kernel);
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  for (Loop *Outermost : to_vector(Loops))
    simplifyLoop(Outermost, &Dominators, &Loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
}

} // namespace clcheck
