#ifndef CLCHECK_DEVICE_DEVICEBUILD_H
#define CLCHECK_DEVICE_DEVICEBUILD_H

#include "Core/Program.h"
#include "Core/Report.h"
#include "Device/BuildLog.h"
#include "Device/Protocol.h"

namespace clcheck {

/// What is asked of a build beside its diagnostics.
struct BuildExtras {
  Product Wanted = Product::Nothing;
  bool WantsResources = false;

  bool any() const { return Wanted != Product::Nothing || WantsResources; }
};

/// The build of one program on one device: what to ask the driver, and what
/// its answers mean.
class DeviceBuild {
public:
  /// Folder is the driver's working directory; links and copies go there.
  static llvm::Expected<DeviceBuild> prepare(const Program &Source,
                                             const DeviceInfo &Device,
                                             llvm::StringRef Folder);

  BuildRequest request(BuildExtras Extras) const;

  /// Output is what the driver printed meanwhile. Empty if request() must be
  /// sent once more.
  std::optional<BuildResult> interpret(const BuildReply &Reply,
                                       llvm::StringRef Output);

private:
  DeviceBuild(const Program &Source, const DeviceInfo &Device,
              llvm::StringRef Folder)
      : Source(&Source), Device(&Device), Folder(Folder) {}

  llvm::Error stage();
  llvm::Error mirrorIfEncoded();
  llvm::Error addIncludeFolder(llvm::StringRef Path);
  llvm::Error addInclude(llvm::StringRef File, const std::string *Contents);
  /// The true place; line 0 of the program if it is in none of its files.
  Location translate(const Location &Logged) const;

  const Program *Source;
  const DeviceInfo *Device;
  std::string Folder;
  std::string Unique;
  /// What the driver is to put before an absolute path; mostly empty.
  std::string Mirror;
  std::string Text;
  std::string Options;
  /// Paths in Folder, and the user's paths that they stand for.
  std::vector<std::pair<std::string, std::string>> StandIns;
  bool ForcesWarnings = false;
  /// The log of the attempt with -Werror, if that failed.
  std::string ForcedLog;
};

} // namespace clcheck

#endif
