#ifndef CLCHECK_DEVICE_BUILDPOOL_H
#define CLCHECK_DEVICE_BUILDPOOL_H

#include "Device/DeviceBuild.h"
#include "Device/DriverProcess.h"
#include <deque>

namespace clcheck {

/// At once. Each holds a context, which takes much of a GPU's memory.
inline constexpr unsigned MostDrivers = 4;

struct BuildSettings {
  /// The value of --device.
  std::string Choice;
  std::chrono::seconds TimeLimit;
  BuildExtras Extras;
  /// Asked before each build, for a result that makes it needless.
  std::function<std::optional<BuildResult>(size_t Program, const DeviceInfo &)>
      Recall;
};

/// Builds every program on every chosen device. A driver process lives on from
/// file to file, since its first build is by far the slowest, and is replaced
/// when it dies. Nothing blocks: the caller waits on children(), then calls
/// advance().
class BuildPool {
public:
  BuildPool(std::vector<const Program *> All, BuildSettings Settings,
            unsigned Jobs);

  void advance();
  /// Ends the program's builds. Their results then mean nothing.
  void withdraw(size_t Program);
  /// Empty when all is done.
  llvm::SmallVector<ChildProcess *> children();

  /// False until the first driver process has answered or died.
  bool hasChosen() const { return Chosen; }
  const std::optional<Inventory> &inventory() const { return Found; }
  llvm::ArrayRef<DeviceInfo> devices() const { return Devices; }
  /// Why the wanted device could not be used at all; empty if it could.
  const std::string &trouble() const { return Trouble; }

  /// Whether all of the program's builds have ended.
  bool isDone(size_t Program) const;

  /// In the order of devices().
  llvm::MutableArrayRef<BuildResult> resultsOf(size_t Program) {
    return Results[Program];
  }

private:
  struct Assignment {
    size_t Program;
    size_t Device;
  };
  struct Worker {
    std::unique_ptr<DriverProcess> Driver;
    bool IsReady = false;
    std::optional<Assignment> Current;
    std::optional<DeviceBuild> Build;
  };

  void choose(Inventory Reported);
  void receive(Worker &From, const std::string &Message);
  void abandon(Worker &Failed, const std::string &Reason);
  void advance(Worker &Next);

  std::vector<const Program *> Programs;
  BuildSettings Settings;
  unsigned Jobs;
  bool Chosen = false;
  std::optional<Inventory> Found;
  std::vector<DeviceInfo> Devices;
  std::string Trouble;
  std::deque<Assignment> Pending;
  std::deque<Worker> Workers;
  std::vector<std::vector<BuildResult>> Results;
};

} // namespace clcheck

#endif
