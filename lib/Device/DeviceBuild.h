#ifndef CLCHECK_DEVICE_DEVICEBUILD_H
#define CLCHECK_DEVICE_DEVICEBUILD_H

#include "Core/Program.h"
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
  /// Returns the folders in which the driver must seek what the copies lack.
  llvm::Expected<std::vector<std::string>> mirrorIfEncoded();
  llvm::Error addIncludeFolder(llvm::StringRef Path, llvm::StringRef Root);
  llvm::Error addInclude(llvm::StringRef File, const std::string *Contents);
  /// Why a failure that names no line is the machine's; empty if it is not.
  std::string shortageBehind(const BuildResult &Result) const;
  /// The true place; line 0 of the program if it is in none of its files.
  Location translate(const Location &Logged) const;

  const Program *Source;
  const DeviceInfo *Device;
  std::string Folder;
  std::string Unique;
  /// What the driver is to put before an absolute path; mostly empty.
  std::string Mirror;
  std::string Text;
  /// The value of -cl-std; empty for none.
  llvm::StringRef Standard;
  std::string Options;
  /// Paths in Folder, and the user's paths that they stand for.
  std::vector<std::pair<std::string, std::string>> StandIns;
  /// The text of all of the program's files.
  std::string AllSource;
  bool ForcesWarnings = false;
  /// The log of the attempt with -Werror, if that failed.
  std::string ForcedLog;
};

} // namespace clcheck

#endif
