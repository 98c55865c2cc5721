#ifndef CLCHECK_DEVICE_DIAGNOSIS_H
#define CLCHECK_DEVICE_DIAGNOSIS_H

#include "Device/Protocol.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clcheck {

/// The environment variables that change which devices are found.
llvm::ArrayRef<const char *> deviceVariables();

/// What hides devices on this machine, a phrase each. There may be problems
/// although some device works.
std::vector<std::string> installationProblems(const Inventory &Found);

/// One line for a machine where nothing can be built, with its status.
std::string whyNoDevice(const Inventory &Found);

/// What to install.
llvm::StringRef installationAdvice(const Inventory &Found);

} // namespace clcheck

#endif
