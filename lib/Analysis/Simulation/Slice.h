#ifndef CLCHECK_ANALYSIS_SIMULATION_SLICE_H
#define CLCHECK_ANALYSIS_SIMULATION_SLICE_H

#include "Analysis/Kernel/KernelModel.h"
#include "Analysis/Simulation/Trial.h"

namespace clcheck {

/// The part of a kernel that what is watched depends on, through values,
/// control and memory.
class Slice {
public:
  Slice(const KernelModel &Model, const Watch &Watched);

  /// Whether the instruction must be run, or the argument be chosen. For a
  /// branch: whether it must be decided, and cannot be stepped over.
  bool contains(const llvm::Value &Member) const {
    return Run.contains(&Member);
  }
  /// Whether the value that an access moves matters, besides its address.
  bool needsData(const llvm::Instruction &Step) const {
    return Run.lookup(&Step);
  }
  bool needsContents(const MemoryObject &Object) const {
    return Contents.test(Object.Id);
  }
  size_t size() const { return Run.size(); }
  bool readsInput() const { return ReadsInput; }
  /// Whether atomics may order the accesses that are watched.
  bool hasHandshakes() const { return Handshakes; }

private:
  void needValue(const llvm::Value *Computed);
  void needRun(const llvm::Instruction &Step);
  void needToReach(const llvm::Instruction &Step);
  void needBlock(Block Member);
  void needContents(const MemoryObject &Object);
  void addRoots(const Watch &Watched);
  void expand(const llvm::Instruction &Step);

  const KernelModel &Model;
  /// With whether its data is needed.
  llvm::DenseMap<const llvm::Value *, bool> Run;
  llvm::DenseSet<Block> Blocks;
  llvm::BitVector Contents;
  std::vector<const llvm::Value *> Pending;
  bool ReadsInput = false, Handshakes = false;
};

} // namespace clcheck

#endif
