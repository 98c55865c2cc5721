#ifndef CLCHECK_ANALYSIS_POLICY_EXCUSES_H
#define CLCHECK_ANALYSIS_POLICY_EXCUSES_H

#include "Analysis/Simulation/Code.h"

namespace clcheck {

/// Something that a launch must be seen to do.
struct Requirement {
  /// An instruction, or the header of a loop; see Code::probeOf.
  const llvm::Value *Observed;
  uint32_t Probe;
  /// Behaviour that must all be seen; 0 if any will do.
  uint8_t Bits;
};

/// Why a launch is no excuse for a failure.
enum class Objection : uint8_t {
  None,
  BreaksFacts,
  FailsToo,
  /// Other accesses race for want of the same barrier.
  FailsNearby,
  ChangesValues,
  EndsTooEarly,
  /// It is too long to be run as far as the failure, and so far has no other
  /// flaw.
  Unfinished,
  /// Where the access goes is not always known in it, or is outside the array.
  LosesAddress,
  RangeTooSmall,
  GroupTooSmall,
  GroupTooLarge,
  Diverges,
  /// It is sensible, but has an unmet Requirement.
  ExercisesLess,
};

/// The terms on which a failure is the caller's: there is a sensible launch
/// without it, and that launch exercises the code in question as fully as the
/// failing one. So it runs the same accesses as widely, repeats the same loops,
/// and lets the kernel's own guards, clamps and quotients do all that they did.
class ExcuseTerms {
public:
  ExcuseTerms(const KernelModel &Model, const Code &Compiled,
              const Trial &Failing, const Fault &Seen);

  const Fault &fault() const { return Seen; }

  /// If Other IsSensible, no launch avoids its own failures, so they do not
  /// show that its groups are too large.
  Objection objectionTo(const Trial &Other, bool IsSensible = false) const;
  /// Whether this fault alone shows that Other's groups are too large.
  bool isOverfull(const Launch &Other, const FaultKey &Theirs) const;
  /// Null if there is none.
  const Requirement *unmetBy(const Trial &Other) const;
  /// The same, as far as a few of the launch's work-items can tell: a loop that
  /// all run equally often.
  const Requirement *surelyUnmetBy(const Trial &Partial) const;
  /// Launches like Other that must be free of the failure too, since a guard on
  /// an id shows that any limit is expected.
  std::vector<Launch>
  withOtherLimits(const Launch &Other, llvm::ArrayRef<Input> Inputs,
                  llvm::function_ref<bool(size_t)> IsFree) const;
  /// The same, since values in memory are the world's.
  std::vector<Launch> withOtherData(const Launch &Other) const;

  /// Whether the caller may avoid the failure by passing other data: sizes,
  /// modes and counts may be stored in memory.
  bool leavesDataToCaller() const { return Data == DataRole::Callers; }

private:
  enum class DataRole : uint8_t { Irrelevant, Callers, Decisive };

  void require(const llvm::Value &Observed, uint8_t Bits);
  void requireAccess(const Access &Made, uint8_t Breadth);
  void requireQuotients(const ValueSet &Parts);
  void requireDefinitions(const llvm::Instruction &Unset,
                          const llvm::Instruction &Effect);
  void addLimits(const llvm::Value &Condition, Spread Within,
                 bool NeedsGlobalId);
  void addTests(const llvm::Value &Condition, ValueSet &Tests) const;
  Objection objectionToWhatRan(const Trial &Other) const;
  Objection objectionToShape(const Trial &Other) const;

  const KernelModel &Model;
  const Code &Compiled;
  const Trial &Failing;
  const Fault &Seen;
  std::vector<Requirement> All;
  /// Arguments that a guard compares ids with.
  ValueSet Limits;
  DataRole Data = DataRole::Irrelevant;
  bool IsIndexedByLaunch = false;
};

/// Adds all that decides whether the failure happens.
void collectCauses(const KernelModel &Model, const Fault &Seen, ValueSet &Into);

/// Whether a trial has this failure, if only under other circumstances, or
/// another race for want of the same barrier.
bool recursIn(const Trial &Other, const Fault &Seen);

} // namespace clcheck

#endif
