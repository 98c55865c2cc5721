#ifndef CLCHECK_CORE_RECORDING_H
#define CLCHECK_CORE_RECORDING_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

/// One argument of a launch that was recorded.
struct RecordedArgument {
  /// Local is any argument that was given a size and no value.
  enum class Kind : uint8_t { Other, Value, Buffer, Local };
  enum class Use : uint8_t { ReadWrite, ReadOnly, WriteOnly };

  Kind Is = Kind::Other;
  uint64_t Bytes = 0;
  /// Of a value, which may be of any type.
  uint64_t Bits = 0;
  Use Allows = Use::ReadWrite;
  /// Buffers of one launch share this number if they are one, or parts of one.
  uint32_t Memory = 0;
  /// Where a sub-buffer starts.
  uint64_t Offset = 0;

  auto fields() { return std::tie(Is, Bytes, Bits, Allows, Memory, Offset); }
};

struct RecordedLaunch {
  std::string Kernel;
  /// With an entry for each dimension. Local is empty if the driver chose.
  std::vector<uint64_t> Global, Local, Offset;
  std::vector<RecordedArgument> Arguments;

  auto fields() { return std::tie(Kernel, Global, Local, Offset, Arguments); }
};

/// What an application did with one program on one device.
struct RecordedProgram {
  std::string Device;
  /// Of clBuildProgram; positive if that never returned.
  int32_t Status = 1;
  std::string Log;
  /// All different, in the order in which each first happened.
  std::vector<RecordedLaunch> Launches;

  auto fields() { return std::tie(Device, Status, Log, Launches); }
};

struct FailedCall {
  std::string Function;
  int32_t Status = 0;
  uint64_t Count = 0;
};

struct KernelTime {
  std::string Kernel;
  uint64_t Launches = 0;
  /// In nanoseconds.
  uint64_t Total = 0, Shortest = 0, Longest = 0;
};

/// What a recording holds beside its programs.
struct RecordedRun {
  /// As a shell shows it: above 128 for a signal.
  int ExitStatus = 0;
  std::vector<FailedCall> Failures;
  std::vector<KernelTime> Times;
  /// Programs whose source the driver was not given whole.
  uint64_t Opaque = 0;
  /// Some of what the application did could not be noted.
  bool IsDamaged = false;
};

} // namespace clcheck

#endif
