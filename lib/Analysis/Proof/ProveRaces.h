#ifndef CLCHECK_ANALYSIS_PROOF_PROVERACES_H
#define CLCHECK_ANALYSIS_PROOF_PROVERACES_H

#include "Analysis/Kernel/Phases.h"
#include "Analysis/Proof/SecondItem.h"

namespace clcheck {

/// Proves pairs of accesses apart, for any two work-items that nothing orders.
/// The accesses must be resolved.
class RaceProver {
public:
  explicit RaceProver(ProofState &State);

  /// Makes the terms that the other functions need.
  void encode(const Access &Made) { footprintOf(Made); }

  /// It takes for granted that no barrier diverges.
  Failure provePair(const Access &First, const Access &Second,
                    const MemoryObject &Object);
  /// Whether two work-items of a group never meet in these accesses, whichever
  /// barriers lie between them.
  bool areApartInGroup(const Access &First, const Access &Second,
                       const MemoryObject &Object);

private:
  struct Footprint {
    /// All that is known of a work-item that makes the access.
    Formula Reached = nullptr, History = nullptr;
    Polynomial Object;
    /// In bytes. The second pair is for the whole vector of a store to a lane.
    Polynomial Start, Span, VectorStart, VectorSpan;
    /// Of an image, with the level last.
    llvm::SmallVector<Polynomial, 4> Coordinates;
  };
  /// How two work-items stand to each other.
  struct Meeting {
    /// The smallest unit that both are in.
    Spread Shared = Spread::Launch;
    /// They are in different units of the next smaller kind.
    bool AreParted = false;
    /// False for a copy, which runs on beside all work-items.
    bool AreDistinct = true;
    PassLeads Leads;
    /// What the phase says of each one's passes, in the first one's terms.
    Formula Mine = nullptr, Theirs = nullptr;

    auto operator<=>(const Meeting &) const = default;
  };
  struct Pair {
    const Access &First, &Second;
    const MemoryObject &Object;
  };

  const Footprint &footprintOf(const Access &Made);
  Meeting meeting(Spread Shared, bool AreParted) const;
  std::vector<Meeting> meetingsInPhase(const Pair &Asked, const Meeting &Base);
  Meeting align(Meeting How, const PhasePath &Mine, const PhasePath &Theirs);
  llvm::SmallVector<llvm::SmallVector<Formula, 3>, 2>
  identities(const Meeting &How, Substitution &Second);
  Formula
  overlap(const Pair &Asked, Substitution &Second,
          llvm::SmallVectorImpl<std::pair<Polynomial, Polynomial>> &Equal);
  Failure prove(const Pair &Asked, const Meeting &How, bool MayAssume);

  ProofState &State;
  bool UsesSubGroups = false, HasSubGroupBarriers = false;
  std::map<unsigned, Footprint> Footprints;
  std::map<std::pair<Fence, bool>, Phases> PhasesByFence;
  std::map<
      std::tuple<Spread, const llvm::Loop *, const llvm::Loop *, PassLeads>,
      Substitution>
      Seconds;
  llvm::DenseSet<Formula> Refuted;
};

} // namespace clcheck

#endif
