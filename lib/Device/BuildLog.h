#ifndef CLCHECK_DEVICE_BUILDLOG_H
#define CLCHECK_DEVICE_BUILDLOG_H

#include "Core/Report.h"

namespace clcheck {

struct BuildLog {
  /// With files named as the driver names them, or not at all.
  std::vector<Finding> Findings;
  /// Lines that are neither diagnostics nor known chatter.
  std::vector<std::string> Remarks;
};

/// Reads a build log, or what a driver printed, in any driver's format.
BuildLog parseBuildLog(llvm::StringRef Text);

/// Fills in what NVIDIA's log says of each kernel under -cl-nv-verbose.
void readPtxasFigures(llvm::StringRef Text,
                      llvm::MutableArrayRef<Resources> Kernels);

} // namespace clcheck

#endif
