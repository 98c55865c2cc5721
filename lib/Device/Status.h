#ifndef CLCHECK_DEVICE_STATUS_H
#define CLCHECK_DEVICE_STATUS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace clcheck {

inline constexpr int32_t BuildFailure = -11;
inline constexpr int32_t InvalidOptions = -43;

/// A status of the OpenCL API, core or from a Khronos extension.
struct Status {
  int32_t Code;
  llvm::StringRef Name;
  /// What it means and what usually causes it.
  llvm::StringRef Causes;
};

llvm::ArrayRef<Status> allStatuses();

/// Looks up "-5", "CL_OUT_OF_RESOURCES" or "out_of_resources". Null if unknown.
const Status *findStatus(llvm::StringRef CodeOrName);

/// "CL_OUT_OF_RESOURCES (-5)".
std::string statusName(int32_t Code);

} // namespace clcheck

#endif
