#ifndef CLCHECK_LAYER_TRACKER_H
#define CLCHECK_LAYER_TRACKER_H

#include "Record/Events.h"
#include <CL/cl_icd.h>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace clcheck {

/// Follows programs, kernels and buffers, and journals builds and launches. A
/// handle is noted when it is made, which also replaces an older one at its
/// address. No call into the driver is made under the lock.
class Tracker {
public:
  explicit Tracker(const cl_icd_dispatch &Driver) : Driver(Driver) {}

  /// Source is empty if the driver was not given any.
  void addProgram(cl_program Program, std::optional<std::string> Source);
  void setHeaders(cl_program Program, const std::vector<cl_program> &Headers,
                  const std::vector<const char *> &Names);
  void addLinked(cl_program Program, const std::vector<cl_program> &Parts);
  /// With MayBeEmpty, it has no contents unless its flags bring some.
  void addMemory(cl_mem Memory, bool MayBeEmpty);
  void addAllocation(const void *Start, size_t Size);
  void removeAllocation(const void *Start);
  void addKernel(cl_kernel Kernel);
  void copyKernel(cl_kernel From, cl_kernel To);
  void setArgument(cl_kernel Kernel, cl_uint Index, size_t Size,
                   const void *Value);
  void setPointer(cl_kernel Kernel, cl_uint Index, const void *Value);

  void noteWrite(cl_mem Memory);
  /// A launch may write each of its arguments that is not read-only.
  void noteWrites(cl_kernel Kernel);
  void stopFollowingWrites();

  /// Status is empty before the build.
  void noteBuild(cl_program Program, std::vector<cl_device_id> Devices,
                 const char *Options, std::optional<cl_int> Status);
  /// Returns the encoded event if the launch is new, and the kernel's name in
  /// Launch.
  std::string noteLaunch(cl_command_queue Queue, cl_kernel Kernel,
                         RecordedLaunch &Launch);
  void noteRefusal(const std::string &Event, cl_int Status);

private:
  struct ProgramState {
    std::optional<std::string> Source;
    std::vector<EmbeddedHeader> Headers;
    /// Of its last build, or of the parts that it was linked from.
    std::vector<uint64_t> Keys;
  };
  struct KernelState {
    std::string Name;
    std::vector<uint64_t> Keys;
    std::vector<RecordedArgument> Arguments;
  };

  DeviceInfo describe(cl_device_id Device);
  uint64_t subGroupSizeOf(cl_kernel Kernel, cl_device_id Device,
                          const std::vector<uint64_t> &Local) const;
  RecordedArgument &slotOf(cl_kernel Kernel, cl_uint Index);

  const cl_icd_dispatch &Driver;
  std::mutex Lock;
  std::unordered_map<cl_program, ProgramState> Programs;
  std::unordered_map<cl_kernel, KernelState> Kernels;
  std::unordered_map<cl_mem, RecordedArgument> Memories;
  /// Shared virtual memory, by its start.
  std::map<uintptr_t, RecordedArgument> Allocations;
  /// Numbers for the pointers that lie in none of those.
  std::unordered_map<uintptr_t, uint32_t> Addresses;
  /// By RecordedArgument::Memory.
  std::unordered_set<uint32_t> Unwritten;
  bool FollowsWrites = true;
  std::unordered_map<cl_device_id, std::string> DeviceNames;
  std::unordered_set<size_t> Launched;
  uint32_t MemoryCount = 0;
};

} // namespace clcheck

#endif
