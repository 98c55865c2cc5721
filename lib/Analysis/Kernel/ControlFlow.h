#ifndef CLCHECK_ANALYSIS_KERNEL_CONTROLFLOW_H
#define CLCHECK_ANALYSIS_KERNEL_CONTROLFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace clcheck {

using Block = const llvm::BasicBlock *;
using ValueSet = llvm::SmallSetVector<const llvm::Value *, 16>;

/// "Subject Predicate Other" holds.
struct Comparison {
  const llvm::Value *Subject;
  llvm::CmpInst::Predicate Predicate;
  const llvm::Value *Other;
};

/// A place at which a value is looked at: in a block, or on the way from it to
/// a successor.
struct Position {
  Block In;
  Block Towards = nullptr;
};

/// Dominance, loops, and which branches decide whether a block runs.
class ControlFlow {
public:
  explicit ControlFlow(llvm::Function &Body);

  /// In reverse post-order.
  llvm::ArrayRef<Block> blocks() const { return Ordered; }
  unsigned orderOf(Block Member) const { return Order.lookup(Member); }

  /// Where the ways out of Branching meet again; null if they never do.
  Block rejoinOf(Block Branching) const;
  /// The blocks that can run between Branching and its rejoin.
  std::vector<Block> regionOf(Block Branching) const;

  /// The blocks whose branch directly decides whether Member runs.
  llvm::ArrayRef<Block> controllersOf(Block Member) const;
  /// Directly or not, outermost first.
  std::vector<Block> allControllersOf(Block Member) const;

  /// What the branches passed on every way to Where say about Subject.
  llvm::SmallVector<Comparison, 4> knownAt(const llvm::Value &Subject,
                                           Position Where) const;

  llvm::ArrayRef<const llvm::Instruction *> assumptions() const {
    return Assumptions;
  }
  /// The last block with a __builtin_assume that every work-item runs before
  /// any loop, or else the first block. What is known there is known of the
  /// launch.
  Block afterPreconditions() const;

  /// The loop whose header Phi is in, or null.
  const llvm::Loop *loopCarrying(const llvm::PHINode &Phi) const;

  /// The blocks of a loop that may leave it.
  llvm::ArrayRef<llvm::BasicBlock *> exitsOf(const llvm::Loop &Around) const {
    return Exits.at(&Around);
  }

  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;

private:
  struct Guard {
    Comparison Holds;
    Position After;
  };

  std::vector<Block> Ordered;
  llvm::DenseMap<Block, unsigned> Order;
  std::vector<const llvm::Instruction *> Assumptions;
  llvm::DenseMap<const llvm::Loop *, llvm::SmallVector<llvm::BasicBlock *, 2>>
      Exits;
  llvm::DenseMap<Block, llvm::SmallVector<Block, 2>> Controllers;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Guard, 2>> Guards;
};

/// What a conditional branch or switch tests; null for other terminators.
const llvm::Value *conditionOf(Block Branching);

/// The comparisons that follow from Condition being true, or false. Each is
/// given from both sides, and also for the value before a widening.
void implications(const llvm::Value &Condition, bool Holds,
                  llvm::SmallVectorImpl<Comparison> &Implied);

/// Adds Root and what it is computed from, stopping at loads and atomics.
void collectOperands(const llvm::Value &Root, ValueSet &Into);

} // namespace clcheck

#endif
