#ifndef CLCHECK_DEVICE_BUILDLOG_H
#define CLCHECK_DEVICE_BUILDLOG_H

#include "Core/BuildResult.h"

namespace clcheck {

struct BuildLog {
  /// With files named as the driver names them, or not at all.
  std::vector<Finding> Findings;
  /// Lines that are neither diagnostics nor known chatter.
  std::vector<std::string> Remarks;
};

/// Reads a build log, or what a driver printed, in any driver's format. Source
/// is the text of the program's files: a message may quote lines of its own.
BuildLog parseBuildLog(llvm::StringRef Text, llvm::StringRef Source = "");

/// Whether a log's file name is the driver's for the source string.
bool namesSourceString(llvm::StringRef File);

/// What the status of a build's first failed call and its log, Text, amount to.
/// Places are as the log has them.
BuildResult judgeBuild(llvm::StringRef FailedCall, int32_t Status,
                       llvm::StringRef Text, llvm::StringRef Source = "");

/// Fills in what NVIDIA's log says of each kernel under -cl-nv-verbose.
void readPtxasFigures(llvm::StringRef Text,
                      llvm::MutableArrayRef<Resources> Kernels);

} // namespace clcheck

#endif
