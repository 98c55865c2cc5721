#ifndef CLCHECK_FRONTEND_IR_BUILTINS_H
#define CLCHECK_FRONTEND_IR_BUILTINS_H

#include "llvm/IR/InstrTypes.h"

namespace clcheck {

enum class CallKind : uint8_t {
  /// Has no body here and may do anything, a barrier included.
  Opaque,
  /// Its result depends on its arguments alone.
  Pure,
  /// Changes nothing that the analyses look at, like printf and the fences.
  /// Its result may differ between work-items.
  Harmless,
  /// A shuffle or the like, among whichever work-items of a sub-group make it.
  Exchange,
  WorkItemQuery,
  ImageQuery,
  ImageRead,
  ImageWrite,
  // All work-items of the group or sub-group must reach the remaining kinds.
  Barrier,
  Collective,
  AsyncCopy,
  WaitForCopies,
};

enum class Query : uint8_t {
  None,
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  NumGroups,
  GlobalOffset,
  // These take no dimension.
  WorkDim,
  GlobalLinearId,
  LocalLinearId,
  SubGroupId,
  SubGroupLocalId,
  SubGroupSize,
  MaxSubGroupSize,
  NumSubGroups,
};

/// Bits of cl_mem_fence_flags.
enum Fence : uint8_t { LocalFence = 1, GlobalFence = 2, ImageFence = 4 };

/// What a call does, as far as its callee's mangled name tells.
struct Builtin {
  CallKind Kind = CallKind::Opaque;
  /// As written in the source.
  llvm::StringRef Name;
  Query Asks = Query::None;
  bool IsSubGroup = false;
  /// The type of the first parameter, or of its lanes, or of what it points to.
  bool IsSigned = false;
  bool IsFloat = false;
  uint8_t ScalarSize = 0;
  uint8_t Lanes = 1;

  bool needsConvergence() const { return Kind >= CallKind::Barrier; }
  /// Vectors of three take the room of four.
  unsigned elementSize() const { return ScalarSize * (Lanes == 3 ? 4 : Lanes); }
};

Builtin builtinOf(const llvm::CallBase &Call);

/// The work-item function that Candidate calls, if it is such a call.
Query queryOf(const llvm::Value &Candidate);

Query queryNamed(llvm::StringRef Name);

/// The dimension that a work-item function is asked about, if it is constant.
std::optional<uint64_t> dimensionOf(const llvm::CallBase &Call);

/// mem_fence and its kin.
bool isFence(const llvm::Value &Candidate);

/// Marks a call of a helper that is known to be Pure, and is not inlined.
inline constexpr llvm::StringLiteral SummarisedAttribute = "clcheck-summarised";

/// Marks half of a split barrier that now stands for a whole one.
inline constexpr llvm::StringLiteral BarrierAttribute = "clcheck-barrier";

/// Kernels often begin by reading ids that they never use.
bool isUsed(const llvm::Value &Id);

/// Stands for the value of a variable that nothing has assigned yet.
inline constexpr llvm::StringLiteral UnsetPrefix = "clcheck.unset.";
bool isUnsetValue(const llvm::Value &Candidate);

/// The arguments that all work-items must agree on.
llvm::SmallVector<unsigned, 4> sharedArguments(const llvm::CallBase &Call);

} // namespace clcheck

#endif
