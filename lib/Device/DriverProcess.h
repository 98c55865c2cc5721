#ifndef CLCHECK_DEVICE_DRIVERPROCESS_H
#define CLCHECK_DEVICE_DRIVERPROCESS_H

#include "Device/Protocol.h"
#include "Support/ChildProcess.h"
#include "Support/WriteFile.h"

namespace clcheck {

/// A running clcheck-driver, in a scratch folder that goes with it. Drivers
/// crash, hang, print and leave files; all of that stays in here.
class DriverProcess {
public:
  /// Each answer, the Inventory included, must come within TimeLimit.
  static llvm::Expected<std::unique_ptr<DriverProcess>>
  start(std::chrono::seconds TimeLimit);

  DriverProcess(const DriverProcess &) = delete;
  DriverProcess &operator=(const DriverProcess &) = delete;

  ChildProcess &child() { return *Child; }
  /// The process's working directory.
  llvm::StringRef folder() const { return Folder.path(); }

  void request(BuildRequest Build);
  /// What the driver has written to its standard streams since the last call.
  std::string takeOutput();
  /// How it ended, with its last words.
  std::string describeEnd();

private:
  DriverProcess(ScratchFolder Folder, std::chrono::seconds TimeLimit)
      : Folder(std::move(Folder)), TimeLimit(TimeLimit) {}

  /// It outlives the child.
  ScratchFolder Folder;
  std::chrono::seconds TimeLimit;
  std::unique_ptr<ChildProcess> Child;
  size_t OutputTaken = 0;
};

/// Starts a driver process only to ask what it finds.
llvm::Expected<Inventory> queryInventory(std::chrono::seconds TimeLimit);

} // namespace clcheck

#endif
