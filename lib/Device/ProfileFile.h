#ifndef CLCHECK_DEVICE_PROFILEFILE_H
#define CLCHECK_DEVICE_PROFILEFILE_H

#include "Core/Profile.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// "generic" and the profiles that are built in.
std::vector<llvm::StringRef> profileNames();

/// What --profile=Name stands for: one of profileNames, or else a file from
/// formatProfile or 'clinfo --json', whose path starts at Folder.
llvm::Expected<Profile> loadProfile(llvm::StringRef Name,
                                    llvm::StringRef Folder = "");

/// Reads the text of either kind of file.
llvm::Expected<Profile> parseProfile(llvm::StringRef Text);

/// Source says where the figures come from.
std::string formatProfile(const Profile &Device, llvm::StringRef Source);

/// For a user's file, the capabilities that look misspelt. They are no error,
/// as vendors have many that clcheck does not know.
std::vector<std::string> doubtsAbout(const Profile &Device);

} // namespace clcheck

#endif
