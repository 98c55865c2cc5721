#ifndef CLCHECK_ANALYSIS_WITNESS_DEMANDS_H
#define CLCHECK_ANALYSIS_WITNESS_DEMANDS_H

#include "Analysis/Witness/Code.h"

namespace clcheck {

/// What another launch must do for its lack of a fault to count. It has to
/// exercise the code in question as much as the witness does, and let the
/// kernel's own range guards trigger wherever they trigger in the witness.
class Demands {
public:
  Demands(const KernelModel &Model, const Code &Compiled, const Trial &Witness,
          const Fault &Seen);

  bool areMetBy(const Trial &Other) const;

  /// Whether the caller may avoid the fault by passing other data: sizes, modes
  /// and counts may be stored in memory. Otherwise the kernel answers for all.
  bool leavesDataToCaller() const { return Data == DataRole::Callers; }
  /// Whether it takes lucky data to show the fault.
  bool hingesOnData() const { return Data == DataRole::Decisive; }

  /// Arguments that a guard compares ids with. The guard shows that any value
  /// is expected, so the caller cannot be counted on for a convenient one.
  const ValueSet &limits() const { return Limits; }

private:
  enum class DataRole : uint8_t { Irrelevant, Callers, Decisive };
  struct Demand {
    uint32_t Probe;
    /// Behaviour that must all be seen; 0 if any will do.
    uint8_t Bits;
  };

  void demand(const llvm::Value &Observed, uint8_t Bits);
  void demandAccess(const Access &Made, uint8_t Breadth);
  void demandDefinitions(const llvm::Instruction &Unset,
                         const llvm::Instruction &Effect);
  void addLimits(const llvm::Value &Condition, Spread Within,
                 bool NeedsGlobalId);
  void addTests(const llvm::Value &Condition, ValueSet &Tests) const;

  const KernelModel &Model;
  const Code &Compiled;
  const Trial &Witness;
  std::vector<Demand> All;
  ValueSet Limits;
  DataRole Data = DataRole::Irrelevant;
};

/// Whether the fault would be the kernel's, were it unavoidable. It is not if
/// the caller's data or a protocol of atomics may be what prevents it.
bool isKernelsFault(const KernelModel &Model, const Fault &Seen);

} // namespace clcheck

#endif
