#ifndef CLCHECK_DEVICE_BUILDLOG_H
#define CLCHECK_DEVICE_BUILDLOG_H

#include "Core/Finding.h"

namespace clcheck {

struct BuildLog {
  /// With files named as the driver names them, or not at all.
  std::vector<Finding> Findings;
  /// Lines that are neither diagnostics nor known chatter.
  std::vector<std::string> Remarks;
};

/// Reads a build log, or what a driver printed, in any driver's format.
BuildLog parseBuildLog(llvm::StringRef Text);

} // namespace clcheck

#endif
