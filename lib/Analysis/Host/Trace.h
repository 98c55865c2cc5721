#ifndef CLCHECK_ANALYSIS_HOST_TRACE_H
#define CLCHECK_ANALYSIS_HOST_TRACE_H

#include "Analysis/Host/HostFacts.h"
#include "Analysis/Host/Terms.h"

namespace clcheck {

/// A place in the host code, as one chain of calls reaches it.
struct Site {
  const clang::Stmt *Node = nullptr;
  /// The innermost comes first.
  llvm::SmallVector<const clang::Expr *, 2> Callers;
};

/// Something that the API has made: a buffer, a kernel, an event.
struct ApiObject {
  /// As handleKindOf names it.
  llvm::StringRef Kind;
  /// Has no node if the call that makes it is not in sight.
  Site Made;
  /// It was there before the code that is followed began.
  bool IsForeign = false;
  /// Of an event, the number of its command among all that are enqueued.
  unsigned Command = 0;

  // Of a buffer or an image. Each is null or 0 if it is unknown.
  bool IsImage = false;
  int64_t Flags = 0;
  const Term *Bytes = nullptr, *Width = nullptr, *Height = nullptr;
  /// What it is first filled with, or sized by.
  clang::QualType Element;

  /// Of a program, and of a kernel's program.
  ProgramSource Source;
  /// Of a kernel, each that has its name. A fault must hold for all of them.
  std::vector<const KernelSignature *> Kernels;
};

/// What one argument of a kernel is set to.
struct KernelArgument {
  /// Unknown stands for one that may be set, to anything.
  enum class Kind : uint8_t { Unset, Unknown, Value, Memory, Local };

  Kind Is = Kind::Unset;
  /// The size that is passed; may be null.
  const Term *Bytes = nullptr;
  /// The integers in a value: their offsets and sizes in bytes, and values.
  std::vector<std::tuple<int64_t, uint64_t, const Term *>> Integers;
  const ApiObject *Memory = nullptr;

  bool operator==(const KernelArgument &) const = default;
};

/// A call of clSetKernelArg, or what stands for one, whose kernel and index are
/// known.
struct Binding {
  Site At;
  const ApiObject *Kernel;
  uint64_t Index;
  KernelArgument Given;
  /// Of the value; null if that is not in sight.
  clang::QualType Type;
};

/// A transfer into a buffer.
struct Upload {
  const clang::Stmt *Node = nullptr;
  clang::QualType Element;

  bool operator==(const Upload &) const = default;
};

struct HostLaunch {
  struct Argument : KernelArgument {
    bool IsUnwritten = false;
    /// What its buffer got last, if that is known.
    Upload Filled;
  };

  Site At;
  const ApiObject *Kernel;
  /// Empty if the dimensions are unknown. Local is also if the driver chooses.
  std::vector<const Term *> Global, Local, Offset;
  /// It is given, and is not 1, 2 or 3.
  std::optional<int64_t> BadDimensions;
  /// Some list of sizes has only this many entries, which is too few; else 0.
  uint64_t ShortList = 0;
  /// By index, for as many parameters as any of the kernels has.
  std::vector<Argument> Arguments;
  /// The tests that the host has passed on its way here.
  std::vector<const Term *> Conditions;
};

/// A call of clCreateKernel whose name is known, and matches no kernel.
struct UnknownKernel {
  Site At;
  std::string Name;
  ProgramSource Source;
};

/// A call of one of the clGet*Info functions.
struct InfoQuery {
  Site At;
  int64_t Name;
  /// What the pointer for the result leads to.
  clang::QualType Into;
  std::optional<int64_t> Bytes;
  /// It holds zero beforehand.
  bool IsZeroed;
};

/// Something is used in a state that does not allow it.
struct Misuse {
  enum class Kind : uint8_t {
    /// Cause is the release.
    Released,
    /// It is a global that nothing has set.
    NullHandle,
    /// The host takes its contents. Cause makes the buffer.
    Unwritten,
    // Cause is the transfer that has not finished.
    ReadInTransfer,
    ChangedInTransfer,
    FreedInTransfer,
    /// Cause fills the source text.
    Unterminated,
  };

  Kind Is;
  Site At;
  /// What is used, as in "'host'" or "the buffer".
  std::string Subject;
  const clang::Stmt *Cause = nullptr;
};

/// What happens as the host code runs. Each fact holds on every path that leads
/// to its site on which no call of the API fails.
struct HostTrace {
  /// Evaluating a term adds to it.
  mutable Terms Numbers;
  std::deque<ApiObject> Objects;
  std::vector<Binding> Bindings;
  std::vector<HostLaunch> Launches;
  std::vector<UnknownKernel> UnknownKernels;
  std::vector<InfoQuery> Queries;
  std::vector<Misuse> Misuses;
  /// The functions that were too long to follow to their end.
  std::vector<const clang::FunctionDecl *> Unfinished;
};

// Bits of cl_mem_flags.
inline constexpr int64_t MemWriteOnly = 2, MemReadOnly = 4,
                         MemUseHostPointer = 8, MemCopyHostPointer = 32;

/// Runs the file's functions on symbols, from main and from each that nothing
/// in the file calls.
std::unique_ptr<HostTrace> traceOf(const HostFacts &Host);

} // namespace clcheck

#endif
