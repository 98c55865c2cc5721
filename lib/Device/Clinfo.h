#ifndef CLCHECK_DEVICE_CLINFO_H
#define CLCHECK_DEVICE_CLINFO_H

#include "Core/Profile.h"
#include "llvm/Support/JSON.h"

namespace clcheck {

/// Of the device that --device=auto would choose among those in the output of
/// 'clinfo --json'.
llvm::Expected<Profile> profileFromClinfo(const llvm::json::Object &Top);

} // namespace clcheck

#endif
