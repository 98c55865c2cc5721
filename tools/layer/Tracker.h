#ifndef CLCHECK_LAYER_TRACKER_H
#define CLCHECK_LAYER_TRACKER_H

#include "Record/Events.h"
#include <CL/cl_icd.h>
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
  /// A program that is linked from one part is that part.
  void addLinked(cl_program Program, cl_uint Count, const cl_program *Parts);
  void addMemory(cl_mem Memory);
  void addKernel(cl_kernel Kernel);
  void copyKernel(cl_kernel From, cl_kernel To);
  void setArgument(cl_kernel Kernel, cl_uint Index, size_t Size,
                   const void *Value);
  void forgetArgument(cl_kernel Kernel, cl_uint Index);

  /// Status is empty before the build.
  void noteBuild(cl_program Program, std::vector<cl_device_id> Devices,
                 const char *Options, std::optional<cl_int> Status);
  /// Returns the encoded event if the launch is new, and the kernel's name in
  /// Launch.
  std::string noteLaunch(cl_command_queue Queue, cl_kernel Kernel,
                         RecordedLaunch &Launch);
  void noteRefusal(const std::string &Event);

private:
  struct ProgramState {
    std::optional<std::string> Source;
    /// Of its last build; 0 for none.
    uint64_t Key = 0;
  };
  struct KernelState {
    std::string Name;
    uint64_t Key = 0;
    std::vector<RecordedArgument> Arguments;
  };

  DeviceInfo describe(cl_device_id Device);
  RecordedArgument &slotOf(cl_kernel Kernel, cl_uint Index);

  const cl_icd_dispatch &Driver;
  std::mutex Lock;
  std::unordered_map<cl_program, ProgramState> Programs;
  std::unordered_map<cl_kernel, KernelState> Kernels;
  std::unordered_map<cl_mem, RecordedArgument> Memories;
  std::unordered_map<cl_device_id, std::string> DeviceNames;
  std::unordered_set<size_t> Launched;
  uint32_t MemoryCount = 0;
};

} // namespace clcheck

#endif
