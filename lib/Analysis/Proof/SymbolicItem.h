#ifndef CLCHECK_ANALYSIS_PROOF_SYMBOLICITEM_H
#define CLCHECK_ANALYSIS_PROOF_SYMBOLICITEM_H

#include "Analysis/Proof/SymbolicLaunch.h"
#include "llvm/IR/Operator.h"

namespace clcheck {

/// Something that a work-item's terms take for granted until it is proved.
struct Obligation {
  enum class Kind : uint8_t {
    /// The operand's polynomial is its value, as a signed or unsigned number.
    FitsSigned,
    FitsUnsigned,
    /// The operands are equal only if their polynomials are.
    ComparesExactly,
    DividesByPositive,
    /// A loop's variable never passes its first value in this direction.
    NeverFalls,
    NeverRises,
  };
  /// The instruction that relies on it, and the value that it is about.
  using Key = std::tuple<Kind, const llvm::Instruction *, const llvm::Value *>;

  Key Of;
  /// Whenever At is about to run, Sum lies within Range.
  const llvm::Instruction *At;
  Polynomial Sum;
  IntegerRange Range;
};

/// Any one work-item of a launch, at any one moment, as polynomials over its
/// ids, the parameters and one pass counter for each loop.
///
/// Sums, products and truncations commute with wrapping, so a value's
/// polynomial need only be right modulo its width. The true number matters
/// where a value is widened, compared or divided. There the polynomial is taken
/// as it is, with an obligation to prove that it fits; if that was refused
/// before, it is wrapped. Obligations may be proved from all that the terms say
/// of earlier moments, since the first to fail would contradict its own proof.
///
/// Once they are proved, every real execution satisfies the terms. Where those
/// cannot be exact they leave a value open, so they may also allow executions
/// that do not exist: good for proofs, useless as witnesses.
///
/// SymbolicItem.cpp encodes values, SymbolicIds.cpp the work-item functions,
/// and SymbolicControl.cpp paths and loops.
class SymbolicItem {
public:
  struct Address {
    /// The id of a MemoryObject.
    Polynomial Object;
    /// In bytes, modulo 2^64.
    Polynomial Offset;
  };

  SymbolicItem(const KernelModel &Model, Algebra &Terms, SymbolicLaunch &Launch,
               const std::set<Obligation::Key> &Refused, Budget &Work);

  /// One lane of an integer, modulo its width.
  Polynomial residue(const llvm::Value &Computed, unsigned Lane = 0);
  /// The same as the number that User takes it for.
  Polynomial number(const llvm::Value &Computed, bool IsSigned,
                    const llvm::Instruction &User, unsigned Lane = 0);
  Address address(const llvm::Value &Pointer);
  /// In bytes, as a signed number.
  Polynomial offset(const llvm::Value &Pointer, const llvm::Instruction &User);

  Polynomial query(Query Asks, unsigned Dimension);
  /// What ties the ids within a sub-group to the size of the group.
  Formula subGroupFacts();

  /// Holds on entering a block, given that its immediate dominator has run.
  Formula enters(Block Member);
  /// What the block's calls of __builtin_assume state, up to Before if given.
  Formula assumedIn(Block Member, const llvm::Instruction *Before = nullptr);
  /// Holds if the item is at the block, in the current pass of each loop.
  Formula reaches(Block Member);
  /// The conjuncts of all that reaches has returned.
  llvm::ArrayRef<Formula> guards() const { return Guards.getArrayRef(); }
  /// Whether it is an id or the count of a loop's passes.
  bool isIndex(const Atom &Unknown) const {
    return llvm::StringRef(Unknown.Name).starts_with("#") || loopOf(Unknown);
  }
  /// Counted from 0. For a loop that has been left, the pass that left it.
  const Atom &passOf(const llvm::Loop &Counted);
  /// The loop whose passes an unknown counts, or null.
  const llvm::Loop *loopOf(const Atom &Counter) const {
    return Counters.lookup(Counter.Name);
  }
  /// Holds unless the loop is in its first pass: the one before went on.
  Formula cameAround(const llvm::Loop &Counted);
  /// What is known of the earlier passes of the loops that these atoms involve.
  Formula historyOf(AtomCollector Involved);

  /// It grows as more is encoded.
  const std::deque<Obligation> &obligations();

  /// How widely an unknown has one value.
  static Spread spreadOf(const Atom &Unknown) {
    return static_cast<Spread>(Unknown.Tag);
  }

private:
  Polynomial unknown(const llvm::Twine &Name, Spread Differs,
                     IntegerRange Range,
                     std::optional<Polynomial> Most = std::nullopt);
  /// Unknown, but the same wherever uniformity says that it must be.
  Atom describeOpen(const llvm::Value &Computed, unsigned Lane);
  Polynomial open(const llvm::Value &Computed, unsigned Lane) {
    return Terms.unknown(describeOpen(Computed, Lane));
  }
  /// False if that is refused, or cannot hold.
  bool oblige(const Obligation &Needed);
  Polynomial fit(const Polynomial &Sum, unsigned Bits, bool IsSigned,
                 const llvm::Instruction &User, const llvm::Value &Operand);

  /// These are empty for a value that is left open.
  using Encoded = std::optional<Polynomial>;
  Encoded encode(const llvm::Instruction &Step, unsigned Lane);
  Encoded encodeBinary(const llvm::BinaryOperator &Step, unsigned Lane);
  Encoded encodeBitwise(const llvm::BinaryOperator &Step, unsigned Lane);
  Encoded encodeCall(const llvm::CallBase &Call, unsigned Lane);
  Encoded encodeLoad(const llvm::LoadInst &Load, unsigned Lane);
  Encoded encodeComparison(const llvm::ICmpInst &Compare, unsigned Lane);
  Encoded encodePhi(const llvm::PHINode &Phi, unsigned Lane);
  Encoded distanceOf(const llvm::GEPOperator &Step);
  Formula truth(const llvm::Value &Flag, unsigned Lane = 0);
  Polynomial objectOf(const llvm::Value &Pointer);

  Formula takes(Block From, Block To);
  Formula leadsFrom(Block Dominator, Block Member);
  Formula goesOn(const llvm::Loop &Counted);
  Encoded closedForm(const llvm::PHINode &Phi, const llvm::Loop &Carrier,
                     unsigned Lane);
  Encoded scaledForm(const llvm::PHINode &Phi, const llvm::Loop &Carrier);
  Polynomial monotoneForm(const llvm::PHINode &Phi, const llvm::Loop &Carrier);
  Encoded stepOf(const llvm::Value &Next, const llvm::PHINode &Phi,
                 const llvm::Loop &Carrier, unsigned Lane);
  Encoded invariant(const llvm::Value &Computed, const llvm::Loop &Carrier,
                    unsigned Lane);
  bool isInvariant(const llvm::Value &Computed,
                   const llvm::Loop &Carrier) const;
  std::vector<Polynomial> passesAround(const llvm::Loop *Innermost);

  /// A pointer is encoded as two lanes.
  static constexpr unsigned OffsetLane = 0, ObjectLane = 1;

  const KernelModel &Model;
  Algebra &Terms;
  SymbolicLaunch &Launch;
  const std::set<Obligation::Key> &Refused;
  Budget &Work;
  std::deque<Obligation> Obligations;
  /// The loop variables whose next values have yet to be encoded.
  std::vector<std::function<void()>> Deferred;
  llvm::DenseMap<const void *, unsigned> Numbers;
  llvm::DenseMap<std::pair<const llvm::Value *, unsigned>, Polynomial> Values;
  llvm::DenseMap<Block, Formula> Entered, Reached;
  llvm::SetVector<Formula> Guards;
  llvm::StringMap<const llvm::Loop *> Counters;
  unsigned Depth = 0;
  unsigned Undefined = 0;
};

/// Whether the users of an integer mostly take it as signed.
bool isTakenAsSigned(const llvm::Value &Computed);

} // namespace clcheck

#endif
