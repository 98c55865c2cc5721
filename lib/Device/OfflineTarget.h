#ifndef CLCHECK_DEVICE_OFFLINETARGET_H
#define CLCHECK_DEVICE_OFFLINETARGET_H

#include "Core/Profile.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// What the offline compiler can build for.
struct OfflineTarget {
  /// As --target writes it.
  std::string Name;
  /// Empty for an Intel GPU, which ocloc compiles for.
  llvm::StringRef Triple;

  static llvm::Expected<OfflineTarget> named(llvm::StringRef Name);
  /// The one that can compile what is written for Device.
  static OfflineTarget standingInFor(const Profile &Device);

  /// The vendor's profile, or else Stated, with this target's name and macros.
  Profile profile(const std::optional<Profile> &Stated) const;
};

/// The size of one of that GPU's registers.
unsigned intelRegisterBytes(llvm::StringRef Name);

} // namespace clcheck

#endif
