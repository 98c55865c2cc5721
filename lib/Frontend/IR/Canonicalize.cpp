#include "Frontend/IR/Canonicalize.h"
#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/OperandMarks.h"
#include "Frontend/IR/SplitBarriers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static constexpr StringLiteral LaneMetadata = "clcheck.lane";

std::pair<const Value *, uint64_t> vectorAround(const Instruction &Step) {
  const MDNode *Size =
      isa<StoreInst>(Step) ? Step.getMetadata(LaneMetadata) : nullptr;
  if (!Size)
    return {};
  // The address of the first lane may have been folded into the vector's.
  const auto *Lane = dyn_cast<GEPOperator>(Step.getOperand(1));
  return {Lane ? Lane->getPointerOperand() : Step.getOperand(1),
          mdconst::extract<ConstantInt>(Size->getOperand(0))->getZExtValue()};
}

static Value *simplified(Instruction &Next) {
  Value *Condition = nullptr;
  auto Widened = m_ZExt(m_Value(Condition));
  if ((match(&Next, m_Trunc(Widened)) ||
       match(&Next, m_SpecificICmp(ICmpInst::ICMP_NE, Widened, m_Zero()))) &&
      Condition->getType() == Next.getType())
    return Condition;
  if (isa<BinaryOperator, CastInst, CmpInst>(Next))
    if (Constant *Folded = ConstantFoldInstruction(&Next, Next.getDataLayout()))
      if (isa<ConstantInt, ConstantFP>(Folded))
        return Folded;
  return nullptr;
}

/// An element of an array keeps its own address, for the sake of its place in
/// the source.
static bool isField(const Instruction &Next) {
  const auto *Step = dyn_cast<GetElementPtrInst>(&Next);
  return Step && Step->getSourceElementType()->isStructTy() &&
         Step->hasAllConstantIndices();
}

void shareExpressions(Function &Body) {
  constexpr size_t MaxRivals = 8;
  DominatorTree Dominators(Body);
  DenseMap<uint32_t, SmallVector<Instruction *, 1>> Seen;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Body)) {
    for (Instruction &Next : make_early_inc_range(*Block)) {
      Value *Same = simplified(Next);
      auto *Call = dyn_cast<CallBase>(&Next);
      if (!Same &&
          (isa<BinaryOperator, CastInst, ExtractElementInst>(Next) ||
           isField(Next) ||
           (Call && Call->doesNotAccessMemory() && !isUnsetValue(*Call) &&
            is_contained({CallKind::Pure, CallKind::WorkItemQuery},
                         builtinOf(*Call).Kind)))) {
        uint32_t Hash = hash_combine(Next.getOpcode(), Next.getType(),
                                     hash_combine_range(Next.operand_values()));
        auto &Rivals = Seen[Hash >> 1];
        for (Instruction *Earlier : ArrayRef(Rivals).take_back(MaxRivals))
          if (Earlier->isIdenticalToWhenDefined(&Next) &&
              Dominators.dominates(Earlier->getParent(), Block))
            Same = Earlier;
        if (!Same)
          Rivals.push_back(&Next);
      }
      if (Same) {
        Next.replaceAllUsesWith(Same);
        Next.eraseFromParent();
      }
    }
  }
}

static Value *laneAddress(IRBuilder<> &Build, LoadInst &Whole, Value *Lane) {
  // Not folded, so that vectorAround finds the vector.
  return Build.Insert(GetElementPtrInst::Create(
      Whole.getType()->getScalarType(), Whole.getPointerOperand(),
      Build.CreateZExtOrTrunc(Lane, Build.getInt64Ty())));
}

static Align laneAlignment(const LoadInst &Whole, const Value *Lane) {
  const auto *Fixed = dyn_cast<ConstantInt>(Lane);
  return commonAlignment(Whole.getAlign(),
                         (Fixed ? Fixed->getZExtValue() : 1) *
                             Whole.getType()->getScalarSizeInBits() / 8);
}

/// All that a macro expands to has one location, so that alone does not tell.
static bool isOneExpression(const LoadInst &Whole, const Instruction &Last) {
  return Last.getDebugLoc() == Whole.getDebugLoc() &&
         Last.getParent() == Whole.getParent() &&
         std::none_of(Whole.getIterator(), Last.getIterator(),
                      [&](const Instruction &Between) {
                        return &Between != &Whole &&
                               Between.mayWriteToMemory() &&
                               !markedOperandOf(Between);
                      });
}

/// Clang writes v[i].x = a as a load, an insertion and a store of all of v[i].
static bool narrowLaneStore(LoadInst &Whole) {
  if (!Whole.hasOneUse() || !Whole.user_back()->hasOneUse())
    return false;
  Instruction *Merge = Whole.user_back();
  auto *Store = dyn_cast<StoreInst>(Merge->user_back());
  if (!Store || Store->getPointerOperand() != Whole.getPointerOperand() ||
      !isOneExpression(Whole, *Store) || Merge->getOperand(0) != &Whole ||
      !isa<InsertElementInst, ShuffleVectorInst>(Merge))
    return false;
  IRBuilder<> Build(Store);
  auto StoreLane = [&](Value *Stored, Value *Lane) {
    Build
        .CreateAlignedStore(Stored, laneAddress(Build, Whole, Lane),
                            laneAlignment(Whole, Lane))
        ->setMetadata(LaneMetadata,
                      MDNode::get(Build.getContext(),
                                  ConstantAsMetadata::get(Build.getInt64(
                                      Whole.getDataLayout().getTypeAllocSize(
                                          Whole.getType())))));
  };
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(Merge)) {
    int Lanes = static_cast<int>(Shuffle->getShuffleMask().size());
    if (Shuffle->changesLength() || isa<UndefValue>(Shuffle->getOperand(1)))
      return false;
    for (auto [Lane, From] : enumerate(Shuffle->getShuffleMask()))
      if (From >= Lanes)
        StoreLane(
            Build.CreateExtractElement(Shuffle->getOperand(1), From - Lanes),
            Build.getInt64(Lane));
  } else {
    StoreLane(Merge->getOperand(1), Merge->getOperand(2));
  }
  Store->eraseFromParent();
  Merge->eraseFromParent();
  return true;
}

/// And it reads v[i].x as all of v[i].
static bool narrowLaneLoad(LoadInst &Whole) {
  if (!Whole.hasOneUse() || !isOneExpression(Whole, *Whole.user_back()))
    return false;
  Instruction *Part = Whole.user_back();
  IRBuilder<> Build(Part);
  auto LoadLane = [&](Value *Lane) {
    return Build.CreateAlignedLoad(Whole.getType()->getScalarType(),
                                   laneAddress(Build, Whole, Lane),
                                   laneAlignment(Whole, Lane));
  };
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(Part);
  if (isa<ExtractElementInst>(Part)) {
    Part->replaceAllUsesWith(LoadLane(Part->getOperand(1)));
  } else if (Shuffle && isa<UndefValue>(Shuffle->getOperand(1)) &&
             Shuffle->changesLength() && !Shuffle->increasesLength()) {
    Value *Gathered = PoisonValue::get(Part->getType());
    for (auto [Lane, From] : enumerate(Shuffle->getShuffleMask()))
      if (From >= 0)
        Gathered = Build.CreateInsertElement(
            Gathered, LoadLane(Build.getInt64(From)), Lane);
    Part->replaceAllUsesWith(Gathered);
  } else {
    return false;
  }
  Part->eraseFromParent();
  return true;
}

void canonicalize(Function &Kernel) {
  EliminateUnreachableBlocks(Kernel);
  shareExpressions(Kernel);
  for (BasicBlock &Block : Kernel)
    ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(Kernel);

  SmallVector<LoadInst *> VectorLoads;
  for (Instruction &Next : instructions(Kernel))
    if (auto *Load = dyn_cast<LoadInst>(&Next))
      if (Load->getType()->isVectorTy())
        VectorLoads.push_back(Load);
  for (LoadInst *Whole : VectorLoads)
    if (narrowLaneStore(*Whole) || narrowLaneLoad(*Whole))
      Whole->eraseFromParent();
  joinSplitBarriers(Kernel);
}

} // namespace clcheck
