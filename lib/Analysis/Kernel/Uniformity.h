#ifndef CLCHECK_ANALYSIS_KERNEL_UNIFORMITY_H
#define CLCHECK_ANALYSIS_KERNEL_UNIFORMITY_H

#include "Analysis/Kernel/Accesses.h"

namespace clcheck {

/// The smallest unit within which a value is known to be the same.
enum class Spread : uint8_t { Launch, Group, SubGroup, Item };

/// Which values and branches can differ between work-items. It errs towards
/// "can differ", except that it takes work-items that read one address together
/// to see one value, which holds unless they race.
class Uniformity {
public:
  Uniformity(const KernelDescription &Kernel, const ControlFlow &Flow,
             const Accesses &Memory);

  Spread of(const llvm::Value &Computed) const {
    return Values.lookup(&Computed);
  }
  Spread ofContents(const Access &Read) const {
    return computeRead(Read, of(*Read.Pointer));
  }
  /// Of whether, and how often, the block runs.
  Spread ofRunning(Block Member) const { return Running.lookup(Member); }

  /// The id, load or atomic that makes Computed differ within Unit. Null if it
  /// cannot be traced.
  const llvm::Instruction *sourceOf(const llvm::Value &Computed,
                                    Spread Unit) const;

private:
  Spread compute(const llvm::Instruction &Step) const;
  Spread computeCall(const llvm::CallBase &Call, Spread Operands) const;
  Spread computeRead(const Access &Read, Spread Address) const;
  bool spreadBranch(Block Branching);
  bool spreadWrites(const llvm::Instruction &Step);

  const KernelDescription &Kernel;
  const ControlFlow &Flow;
  const Accesses &Memory;
  llvm::DenseMap<const llvm::Value *, Spread> Values;
  llvm::DenseMap<Block, Spread> Running;
  /// Of the way by which a block is entered.
  llvm::DenseMap<Block, Spread> Entering;
  /// Of what each private object holds.
  std::vector<Spread> Contents;
};

/// The widest spread that a collective call tolerates.
Spread toleratedBy(const llvm::CallBase &Collective);

} // namespace clcheck

#endif
