#ifndef CLCHECK_CORE_RECORDING_H
#define CLCHECK_CORE_RECORDING_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

/// One argument of a launch that was recorded, or read from the host's source.
struct RecordedArgument {
  /// Local is any argument that was given a size and no value. Pointer leads
  /// into shared virtual memory.
  enum class Kind : uint8_t { Other, Value, Buffer, Local, Image, Pointer };
  enum class Use : uint8_t { ReadWrite, ReadOnly, WriteOnly };

  Kind Is = Kind::Other;
  /// For a pointer, of the whole allocation. For memory, 0 stands for unknown.
  uint64_t Bytes = 0;
  /// Of a value of up to 8 bytes, which may be of any type.
  uint64_t Bits = 0;
  Use Allows = Use::ReadWrite;
  /// Arguments of one launch share this number if they lie in the same memory.
  uint32_t Memory = 0;
  /// Where a sub-buffer starts, or a pointer points.
  uint64_t Offset = 0;
  /// The bytes of a struct, in place of Bits. One that is unknown is negative.
  std::vector<int16_t> Contents;
  /// Of an image, in pixels; 0 if it has no such dimension, or that is unknown.
  uint64_t Width = 0, Height = 0;
  /// Nothing has put values into this buffer or image.
  bool IsUnwritten = false;

  bool isMemory() const {
    return Is == Kind::Buffer || Is == Kind::Image || Is == Kind::Pointer;
  }
  auto fields() {
    return std::tie(Is, Bytes, Bits, Allows, Memory, Offset, Contents, Width,
                    Height, IsUnwritten);
  }
};

struct RecordedLaunch {
  std::string Kernel;
  /// With an entry for each dimension. Local is empty if the driver chose.
  std::vector<uint64_t> Global, Local, Offset;
  std::vector<RecordedArgument> Arguments;
  /// 0 if the driver does not tell.
  uint64_t SubGroupSize = 0;
  /// The name of the status with which the driver refused it; empty if it ran.
  std::string Refusal;

  auto fields() {
    return std::tie(Kernel, Global, Local, Offset, Arguments, SubGroupSize,
                    Refusal);
  }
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
  /// Programs whose source the driver was not given.
  uint64_t Opaque = 0;
  /// Some of what the application did could not be noted.
  bool IsDamaged = false;
};

} // namespace clcheck

#endif
