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
  /// A LaunchEvent before the launch, and a RefusalEvent if it is refused.
  Launch,
  Refusal,
  /// CallEvents.
  Failure,
  Opaque,
  Time,
  Call,
};

/// One that clCompileProgram is given as a program.
struct EmbeddedHeader {
  std::string Name, Text;

  auto fields() { return std::tie(Name, Text); }
};

struct BuildEvent {
  /// Stands for the source, headers, options and folder.
  uint64_t Key = 0;
  std::string Source, Options, Folder;
  DeviceInfo Device;
  int32_t Status = 1;
  std::string Log;
  /// In nanoseconds since 1970.
  int64_t Time = 0;
  std::vector<EmbeddedHeader> Headers;

  auto fields() {
    return std::tie(Key, Source, Options, Folder, Device, Status, Log, Time,
                    Headers);
  }
};

struct LaunchEvent {
  /// Of its program, or of each part that this was linked from.
  std::vector<uint64_t> Keys;
  std::string Device;
  RecordedLaunch Launch;

  auto fields() { return std::tie(Keys, Device, Launch); }
};

struct RefusalEvent {
  /// The LaunchEvent, encoded.
  std::string Launch;
  int32_t Status = 0;

  auto fields() { return std::tie(Launch, Status); }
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
