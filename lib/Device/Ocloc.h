#ifndef CLCHECK_DEVICE_OCLOC_H
#define CLCHECK_DEVICE_OCLOC_H

#include "Device/DeviceBuild.h"

namespace clcheck {

/// One build by ocloc, Intel's offline compiler. It is the compiler of Intel's
/// driver, and is asked and understood like a driver.
class OclocBuild {
public:
  /// Target is a GPU, as ocloc names it. Source must outlive the result.
  static llvm::Expected<std::unique_ptr<OclocBuild>>
  prepare(const Program &Source, llvm::StringRef Target);
  OclocBuild(const OclocBuild &) = delete;
  OclocBuild &operator=(const OclocBuild &) = delete;
  ~OclocBuild();

  /// For the body of a ChildJob: becomes ocloc, which sends no message.
  void run(int Socket) const;
  /// Ending is the phrase for how that process ended.
  BuildResult finish(llvm::StringRef Ending, Product Wanted);

private:
  OclocBuild() = default;

  std::string Executable, Folder;
  DeviceInfo Device;
  std::optional<DeviceBuild> Staged;
};

} // namespace clcheck

#endif
