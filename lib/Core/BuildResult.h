#ifndef CLCHECK_CORE_BUILDRESULT_H
#define CLCHECK_CORE_BUILDRESULT_H

#include "Core/Finding.h"
#include "Core/Resources.h"

namespace clcheck {

enum class BuildStatus : uint8_t { Passed, Warned, Failed, Crashed };

/// What a build is to hand back.
enum class Product : uint8_t { Nothing, Binary, Llvm, Assembly };

/// What one device or offline target has to say about one program.
struct BuildResult {
  std::string Target;
  BuildStatus Status = BuildStatus::Passed;
  std::vector<Finding> Findings;
  /// Lines from the driver that are neither diagnostics nor known chatter.
  std::vector<std::string> Remarks;
  /// What happened, if the status is Crashed.
  std::string Trouble;
  bool IsOffline = false;
  std::vector<Resources> Kernels;
  /// The Product.
  std::string Output;
  /// Some kernels got no code, for want of built-ins.
  bool IsPartial = false;
  /// How it differs from the build that was asked for; mostly empty.
  std::string Deviation;

  /// "the driver of X" or "the compiler for X".
  std::string speaker() const {
    return (IsOffline ? "the compiler for " : "the driver of ") + Target;
  }
  auto fields() {
    return std::tie(Target, Status, Findings, Remarks, Trouble, IsOffline,
                    Kernels, Output, IsPartial, Deviation);
  }
};

llvm::StringRef nameOf(BuildStatus Status);

} // namespace clcheck

#endif
