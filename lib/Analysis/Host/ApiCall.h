#ifndef CLCHECK_ANALYSIS_HOST_APICALL_H
#define CLCHECK_ANALYSIS_HOST_APICALL_H

#include "clang/AST/Expr.h"
#include <optional>

namespace clcheck {

class HostFunction;

/// "mem" for cl_mem and cl::Buffer, "event" for cl_event and cl::Event, and so
/// on; empty for any other type.
llvm::StringRef handleKindOf(clang::QualType Type);

/// Whether it belongs to opencl.hpp.
bool isInBindings(const clang::Decl &Declared);

/// A call of the OpenCL API, or of the part of opencl.hpp that stands for it.
/// Arguments are told by their parameters' types, which the two have in common.
struct ApiCall {
  const clang::Expr *Node;
  /// That of the C function.
  std::string Name;
  /// As the user would call it.
  std::string Spelling;
  bool IsCpp = false;
  /// What a method is called on.
  const clang::Expr *Object = nullptr;
  llvm::SmallVector<const clang::Expr *> Arguments;
  llvm::SmallVector<clang::QualType> Parameters;
  const HostFunction *In = nullptr;

  static std::optional<ApiCall> recognize(const clang::Expr &Node);

  bool startsWith(llvm::StringRef Prefix) const {
    return llvm::StringRef(Name).starts_with(Prefix);
  }
  /// Whether the caller must release what the call returns.
  bool creates() const {
    return startsWith("clCreate") || Name == "clLinkProgram";
  }

  // Each is null if the function has no such parameter.
  const clang::Expr *argument(unsigned Index) const {
    return Index < Arguments.size() ? Arguments[Index] : nullptr;
  }
  /// The first handle of this kind that it is given.
  const clang::Expr *handle(llvm::StringRef Kind) const;
  /// For the first parameter that is declared with this typedef.
  const clang::Expr *typed(llvm::StringRef Typedef) const;
  const clang::Expr *buildOptions() const;
  /// The pointer that the status is stored through, if it is not returned.
  const clang::Expr *statusPointer() const;
};

} // namespace clcheck

#endif
