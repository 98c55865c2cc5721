#ifndef CLCHECK_ANALYSIS_HOST_BINDINGS_H
#define CLCHECK_ANALYSIS_HOST_BINDINGS_H

#include "Analysis/Host/HostFacts.h"

namespace clcheck {

/// A call of clSetKernelArg whose kernel and index are known.
struct Binding {
  const ApiCall *Call;
  /// Each that has the name. A fault must hold for all of them.
  std::vector<KernelSignature> Kernels;
  uint64_t Index;
  std::optional<int64_t> Size;
  /// The value itself, not the pointer to it; null if that is not in sight.
  const clang::Expr *Value = nullptr;
  /// The pointer is null, as it is for local memory.
  bool IsNull = false;
  /// The clCreateBuffer that the value comes from, or null.
  const ApiCall *Buffer = nullptr;
};

std::vector<Binding> bindingsIn(const HostFacts &Host);

/// The type that the host fills a buffer with, or sizes it by; null if that is
/// not in sight.
clang::QualType elementTypeOf(const ApiCall &CreateBuffer,
                              const HostFacts &Host);

} // namespace clcheck

#endif
