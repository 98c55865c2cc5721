#include "Frontend/IR/Flatten.h"
#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/Canonicalize.h"
#include "Frontend/IR/ExpandBuiltins.h"
#include "Frontend/IR/LoweredProgram.h"
#include "Frontend/IR/OperandMarks.h"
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

using namespace llvm;

namespace clcheck {

/// Marks a call that is not inlined, with the reason as its value.
static constexpr StringLiteral StaysAttribute = "clcheck-stays";
static constexpr StringLiteral ForSize = "size";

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

  // SROA deletes accesses that are out of bounds. It leaves an array alone
  // while its address escapes.
  SmallVector<Instruction *> Escapes;
  bool HasWork = false;
  IRBuilder<> Build(Body.getEntryBlock().getTerminator());
  for (Instruction &Next : Body.getEntryBlock()) {
    auto *Slot = dyn_cast<AllocaInst>(&Next);
    if (Slot && holdsArray(Slot->getAllocatedType()))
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

void Flattener::prepare(Function &Body) {
  if (!Sizes.try_emplace(&Body, 0).second)
    return;
  if (!HasLooseTypes)
    demandNaturalAlignment(Body);
  markDivisorsAndShiftCounts(Body);
  expandBuiltins(Body);
  markUnsetVariables(Body);
  promoteVariables(Body);
  dropSettledMarks(Body);

  SmallVector<CallBase *> Calls = callsOfDefinitions(Body);
  unsigned Size = Body.getInstructionCount();
  for (CallBase *Call : Calls) {
    prepare(*Call->getCalledFunction());
    unsigned Added = Sizes.lookup(Call->getCalledFunction());
    if (Added && (Calls.size() == 1 || Size + Added <= MaxInstructions))
      Size += Added;
    else
      Call->addFnAttr(Attribute::get(Body.getContext(), StaysAttribute,
                                     Added ? ForSize : "recursion"));
  }
  Sizes[&Body] = Size;
}

bool staysForSize(const CallBase &Call) {
  return Call.getFnAttr(StaysAttribute).getValueAsString() == ForSize;
}

void Flattener::flattenKernel(Function &Kernel) {
  prepare(Kernel);
  // From the top, so that each instruction is copied once; and from the end, so
  // that each split moves only a short rest of its block.
  SmallVector<CallBase *> Pending = callsOfDefinitions(Kernel);
  while (!Pending.empty()) {
    CallBase &Call = *Pending.pop_back_val();
    if (!Call.getCalledFunction() ||
        !Sizes.contains(Call.getCalledFunction()) ||
        Call.hasFnAttr(StaysAttribute))
      continue;
    InlineFunctionInfo Info;
    (void)InlineFunction(Call, Info, /*MergeAttributes=*/false, nullptr,
                         /*InsertLifetime=*/false);
    append_range(Pending, Info.InlinedCallSites);
  }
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
