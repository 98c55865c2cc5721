#ifndef CLCHECK_ANALYSIS_PROOF_SYMBOLICITEM_H
#define CLCHECK_ANALYSIS_PROOF_SYMBOLICITEM_H

#include "Analysis/Kernel/KernelModel.h"
#include "Solver/Solver.h"
#include "llvm/IR/Operator.h"

namespace clcheck {

/// Any one work-item of any launch that the facts allow, at any one moment, as
/// terms over its ids, the launch's sizes, the arguments and one pass counter
/// for each loop. Every real execution satisfies the terms. Where they cannot
/// be exact they leave a value open, so they may also allow executions that do
/// not exist: good for proofs, useless as witnesses.
///
/// Two items with different names share the launch and nothing else.
/// SymbolicItem.cpp encodes values, SymbolicControl.cpp paths and loops, and
/// SymbolicFacts.cpp the expressions in launch facts.
class SymbolicItem {
public:
  SymbolicItem(const KernelModel &Model, Solver &Logic, llvm::StringRef Name);

  /// One lane of a value. A pointer is its object's id joined to its offset.
  Term value(const llvm::Value &Computed, unsigned Lane = 0);
  Term objectOf(const llvm::Value &Pointer);
  /// In bytes.
  Term offsetOf(const llvm::Value &Pointer);
  /// The bytes from an access's first to its last, in 64 bits.
  Term spanOf(const Access &Made);
  /// An object's size in bytes, signed and SizeWidth wide. Null if unknown.
  Term sizeOf(const MemoryObject &Object);

  /// Holds if the item is at the block. It includes all that is known of the
  /// launch and of the loops on the way.
  Term isAt(Block Member);
  /// Counted from 0. For a loop that has been left, the pass that left it.
  Term passOf(const llvm::Loop &Counted);

  /// Holds if both items have this id alike in every dimension.
  Term shares(Query Id, SymbolicItem &Other);

private:
  Term query(Query Asks, unsigned Dimension);
  Term encode(const llvm::Instruction &Step, unsigned Lane);
  Term encodeConstant(const llvm::Constant &Fixed, unsigned Lane);
  Term encodeBinary(const llvm::BinaryOperator &Step, unsigned Lane);
  Term encodeAddress(const llvm::GEPOperator &Step);
  Term encodeCall(const llvm::CallBase &Call, unsigned Lane);
  Term encodeLoad(const llvm::LoadInst &Load, unsigned Lane);
  /// Unknown, but the same wherever uniformity says that it must be.
  Term open(const llvm::Instruction &Step, unsigned Lane);
  /// Unknown, but the same for equal operands.
  Term functionOfOperands(const llvm::Instruction &Step, unsigned Lane);
  Term ranged(const llvm::Twine &Label, const llvm::ConstantRange &Range);
  Term within(Term Value, const llvm::ConstantRange &Range);

  Term reaches(Block Member);
  Term takes(Block From, Block To);
  Term encodePhi(const llvm::PHINode &Phi, unsigned Lane);
  Term closedForm(const llvm::PHINode &Phi, const llvm::Loop &Carrier);
  Term stepOf(const llvm::Value &Next, const llvm::PHINode &Phi,
              const llvm::Loop &Carrier);
  bool isInvariant(const llvm::Value &Computed,
                   const llvm::Loop &Carrier) const;
  Term loopFacts(const llvm::Loop &Counted);
  llvm::SmallVector<Term, 4> passesAround(const llvm::Loop *Innermost);
  Term launchFacts();

  /// Signed, and as wide as it takes not to wrap.
  Term exactValue(const FactExpression &Stated);
  Term exactValue(const Quantity &Named);
  Term exactValue(FactExpression::Op Is, Term Left, Term Right);
  Term isTrue(Term Number);
  Term imageSize(const llvm::Argument &Image, unsigned Dimension);

  const KernelModel &Model;
  Solver &Logic;
  std::string Name;
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  llvm::DenseMap<std::pair<const llvm::Value *, unsigned>, Term> Values;
  llvm::DenseMap<Block, Term> Reached;
  llvm::DenseMap<const llvm::Loop *, Term> LoopFacts;
  Term Launch;
  unsigned Depth = 0;
  unsigned Undefined = 0;
};

/// Of an object's id within a pointer's term.
inline constexpr unsigned ObjectIdWidth = 16;
/// Of an object's size. No buffer is so long that it would not fit.
inline constexpr unsigned SizeWidth = 128;

} // namespace clcheck

#endif
