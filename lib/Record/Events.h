#ifndef CLCHECK_RECORD_EVENTS_H
#define CLCHECK_RECORD_EVENTS_H

// What the layer appends to the journal: wire messages, each a Kind and then
// its struct. All of an application's processes write to the one file.

#include "Core/Recording.h"
#include "Device/Protocol.h"

namespace clcheck {

inline constexpr const char *JournalVariable = "CLCHECK_JOURNAL";
/// A file of the journal's name with this ending is removed when an event is
/// lost. That works on a full disk too.
inline constexpr const char *IntactSuffix = ".intact";
inline constexpr const char *TimingVariable = "CLCHECK_TIMING";
inline constexpr const char *CallsVariable = "CLCHECK_LOG_CALLS";

enum class EventKind : uint8_t {
  /// A BuildEvent before the driver starts, which may crash, and one after it.
  Build,
  /// A LaunchEvent before the launch, and another if the driver refuses it.
  Launch,
  Refusal,
  /// CallEvents.
  Failure,
  Opaque,
  Time,
  Call,
};

struct BuildEvent {
  /// Stands for the source, options and folder.
  uint64_t Key = 0;
  std::string Source, Options, Folder;
  DeviceInfo Device;
  int32_t Status = 1;
  std::string Log;
  /// In nanoseconds since 1970.
  int64_t Time = 0;

  auto fields() {
    return std::tie(Key, Source, Options, Folder, Device, Status, Log, Time);
  }
};

struct LaunchEvent {
  uint64_t Key = 0;
  std::string Device;
  RecordedLaunch Launch;

  auto fields() { return std::tie(Key, Device, Launch); }
};

struct CallEvent {
  /// A function, a kernel, or a call with its arguments.
  std::string Text;
  /// A status, or nanoseconds.
  int64_t Number = 0;

  auto fields() { return std::tie(Text, Number); }
};

} // namespace clcheck

#endif
