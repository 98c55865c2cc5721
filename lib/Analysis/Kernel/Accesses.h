#ifndef CLCHECK_ANALYSIS_KERNEL_ACCESSES_H
#define CLCHECK_ANALYSIS_KERNEL_ACCESSES_H

#include "Analysis/Kernel/ControlFlow.h"
#include "Analysis/Kernel/KernelDescription.h"
#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/ExpandAtomics.h"
#include <deque>

namespace clcheck {

/// A variable, a buffer or an image.
struct MemoryObject {
  enum class Kind : uint8_t { Null, Variable, Table, Buffer, Image };

  /// Its place in Accesses::objects().
  unsigned Id;
  Kind Is;
  const llvm::Value *Base;
  AddressSpace Space;
  /// Null for the compiler's temporaries.
  const Variable *Declared = nullptr;
  /// In bytes, if the declaration fixes it.
  std::optional<uint64_t> Size;
  /// In elements, if the facts state it.
  const FactExpression *StatedLength = nullptr;
  /// An assumption speaks of its length.
  bool HasAssumedLength = false;
  /// The flag with which a barrier orders accesses to it.
  Fence OrderedBy = GlobalFence;
  /// What the declaration promises; empty for a buffer, which the caller
  /// aligns.
  llvm::MaybeAlign Alignment;
  /// The caller provides its contents.
  bool HoldsInput = false;
  bool IsWritten = false;

  bool hasLength() const { return Size || StatedLength || HasAssumedLength; }
  /// Atomics of this scope never race on it.
  MemoryScope sharedWithin() const {
    return Space == AddressSpace::Local ? MemoryScope::Group
                                        : MemoryScope::Device;
  }
  bool isShared() const { return Space != AddressSpace::Private; }
  uint64_t elementSize() const { return Declared ? Declared->ElementSize : 1; }
};

/// One level of a[i][j] or s.a[i], where the type fixes the length.
struct Subscript {
  const llvm::Value *Index;
  uint64_t Length;
};

struct Access {
  enum class Kind : uint8_t { Read, Write, AtomicRead, AtomicWrite };

  /// Its place in Accesses::all().
  unsigned Id;
  const llvm::Instruction *At;
  Kind Does;
  /// For an image, the image.
  const llvm::Value *Pointer;
  /// In bytes, of each element.
  uint64_t Size;
  /// The number of elements and their distance in elements; null for 1.
  const llvm::Value *Count = nullptr;
  const llvm::Value *Stride = nullptr;
  const llvm::Value *Coordinate = nullptr;
  /// Of a mipmap; null for level 0.
  const llvm::Value *Level = nullptr;
  /// For a store to one lane, the address and size of the vector. Compilers
  /// load and store all of it, which undoes others' stores to its other lanes.
  const llvm::Value *Vector = nullptr;
  uint64_t VectorSize = 0;
  /// Of a vector that is loaded, by bit. The other lanes count as not read.
  uint16_t UsedLanes = UINT16_MAX;
  /// Item unless it is atomic.
  MemoryScope Scope = MemoryScope::Item;
  /// Made once for the whole group, by an async copy.
  bool IsCopy = false;
  /// Everything that it may touch.
  llvm::SmallVector<const MemoryObject *, 1> Objects;
  /// False if Objects is a guess from the address space.
  bool IsResolved = true;
  llvm::SmallVector<Subscript, 2> Subscripts;

  bool writes() const {
    return Does == Kind::Write || Does == Kind::AtomicWrite;
  }
  bool isAtomic() const { return Does >= Kind::AtomicRead; }
  Block block() const { return At->getParent(); }
  /// The values that say where it goes.
  llvm::SmallVector<const llvm::Value *, 2> addressParts() const;
  /// What its address must be a multiple of.
  llvm::Align alignment() const;
  /// The value that it stores; null if it stores none or several.
  const llvm::Value *storedValue() const;
};

/// Whether two pointers are computed alike from the same values.
bool isSameAddress(const llvm::Value &First, const llvm::Value &Second);

/// Whether a plain store puts back something computed from what Read found in
/// the same place, as in "a[i] += x".
bool isUpdate(const Access &Write, const Access &Read);

/// The memory that a kernel touches, and the calls that synchronise it.
class Accesses {
public:
  Accesses(const KernelDescription &Kernel, const ControlFlow &Flow);

  /// The first is the object that null points to.
  const std::deque<MemoryObject> &objects() const { return Objects; }
  const MemoryObject *objectAt(const llvm::Value &Base) const {
    return ByBase.lookup(&Base);
  }

  /// In the order of ControlFlow::blocks().
  llvm::ArrayRef<Access> all() const { return All; }
  /// A copy's read comes before its write.
  llvm::ArrayRef<Access> madeBy(const llvm::Instruction &Maker) const;
  llvm::ArrayRef<const Access *> to(const MemoryObject &Object) const {
    return ByObject[Object.Id];
  }

  /// Calls that all work-items of a group or sub-group must reach.
  llvm::ArrayRef<const llvm::CallBase *> collectives() const {
    return Collectives;
  }
  /// Calls whose effect is unknown.
  llvm::ArrayRef<const llvm::CallBase *> opaqueCalls() const { return Opaque; }

private:
  void addObjects(const KernelDescription &Kernel);
  void addInstruction(const llvm::Instruction &Next);
  void addCall(const llvm::CallBase &Call);
  Access &add(const llvm::Instruction &At, Access::Kind Does,
              const llvm::Value &Pointer, uint64_t Size);

  std::deque<MemoryObject> Objects;
  llvm::DenseMap<const llvm::Value *, const MemoryObject *> ByBase;
  std::vector<Access> All;
  llvm::DenseMap<const llvm::Instruction *, unsigned> FirstOf;
  std::vector<std::vector<const Access *>> ByObject;
  std::vector<const llvm::CallBase *> Collectives;
  std::vector<const llvm::CallBase *> Opaque;
};

} // namespace clcheck

#endif
