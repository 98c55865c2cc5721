#ifndef CLCHECK_ANALYSIS_WITNESS_SEARCH_H
#define CLCHECK_ANALYSIS_WITNESS_SEARCH_H

#include "Analysis/Witness/OpenSuspects.h"

namespace clcheck {

/// A fault, and a launch in which it happens.
struct Witness {
  Fault Seen;
  Launch Run;
  /// What Run.Inputs stand for.
  std::vector<Input> Inputs;
};

/// A failure that a sensible caller need not meet.
struct Excuse {
  Witness Failing;
  /// A launch that exercises the same code, and does not fail. Empty if it is
  /// Condition that excuses it.
  std::optional<Launch> Passing;
  llvm::StringRef Condition;
};

struct SearchResult {
  /// Failures that no sensible launch was found to avoid.
  std::vector<Witness> Faults;
  std::vector<Excuse> Excused;
  std::vector<OpenSuspect> Open;
  /// The launches that were run, and not only sampled.
  unsigned Launches = 0;
  /// Of the sensible launch that exercises most.
  std::optional<Extent> LikeliestGroup;

  bool reports(const llvm::Instruction &At) const {
    return llvm::any_of(Faults, [&](const Witness &Shown) {
      return Shown.Seen.Key.involves(At);
    });
  }
};

/// Steers launches to every watched place, and tries hard to get rid of each
/// failure that they show by launching differently. If the budget ends first,
/// the failure is not reported, and its suspect stays open. KnownGroup is the
/// size that another part of the kernel was found to need.
SearchResult searchWitnesses(const KernelModel &Model, const Watch &Watched,
                             std::optional<Extent> KnownGroup);

} // namespace clcheck

#endif
