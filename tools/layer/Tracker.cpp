#include "Tracker.h"
#include "DeviceQuery.h"
#include "Journal.h"
#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>

namespace clcheck {

/// 0 if the query fails.
template <typename T, typename Getter, typename Subject>
static T queryValue(Getter Get, Subject Of, cl_uint Name) {
  T Value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
  Get(Of, Name, sizeof Value, static_cast<void *>(&Value), nullptr);
  return Value;
}

static std::string beforeNul(const std::string &Bytes) {
  return Bytes.substr(0, Bytes.find('\0'));
}

void Tracker::addProgram(cl_program Program,
                         std::optional<std::string> Source) {
  if (!Source)
    journal(EventKind::Opaque, CallEvent());
  std::scoped_lock Held(Lock);
  Programs[Program] = {std::move(Source)};
}

void Tracker::addLinked(cl_program Program, cl_uint Count,
                        const cl_program *Parts) {
  if (Count != 1)
    return addProgram(Program, std::nullopt);
  std::scoped_lock Held(Lock);
  Programs[Program] = ProgramState(Programs[*Parts]);
}

void Tracker::addMemory(cl_mem Memory) {
  using Use = RecordedArgument::Use;
  auto Ask = Driver.clGetMemObjectInfo;
  RecordedArgument Described;
  auto *Parent = queryValue<cl_mem>(Ask, Memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (queryValue<cl_mem_object_type>(Ask, Memory, CL_MEM_TYPE) ==
      CL_MEM_OBJECT_BUFFER) {
    auto Flags = queryValue<cl_mem_flags>(Ask, Memory, CL_MEM_FLAGS);
    Described = {.Is = RecordedArgument::Kind::Buffer,
                 .Bytes = queryValue<size_t>(Ask, Memory, CL_MEM_SIZE),
                 .Offset = queryValue<size_t>(Ask, Memory, CL_MEM_OFFSET)};
    if (Flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
      Described.Allows =
          Flags & CL_MEM_READ_ONLY ? Use::ReadOnly : Use::WriteOnly;
  }
  std::scoped_lock Held(Lock);
  Described.Memory = Parent ? Memories[Parent].Memory : ++MemoryCount;
  Memories[Memory] = Described;
}

void Tracker::addKernel(cl_kernel Kernel) {
  std::string Name = beforeNul(
      queryBytes(Driver.clGetKernelInfo, Kernel, CL_KERNEL_FUNCTION_NAME));
  auto *Program =
      queryValue<cl_program>(Driver.clGetKernelInfo, Kernel, CL_KERNEL_PROGRAM);
  std::scoped_lock Held(Lock);
  Kernels[Kernel] = {std::move(Name), Programs[Program].Key};
}

void Tracker::copyKernel(cl_kernel From, cl_kernel To) {
  std::scoped_lock Held(Lock);
  Kernels[To] = KernelState(Kernels[From]);
}

RecordedArgument &Tracker::slotOf(cl_kernel Kernel, cl_uint Index) {
  std::vector<RecordedArgument> &Slots = Kernels[Kernel].Arguments;
  Slots.resize(std::max(Slots.size(), size_t(Index) + 1));
  return Slots[Index];
}

void Tracker::setArgument(cl_kernel Kernel, cl_uint Index, size_t Size,
                          const void *Value) {
  using Kind = RecordedArgument::Kind;
  std::scoped_lock Held(Lock);
  RecordedArgument &Slot = slotOf(Kernel, Index);
  Slot = {Value ? Kind::Other : Kind::Local, Size};
  if (!Value || Size > sizeof Slot.Bits)
    return;
  Slot.Is = Kind::Value;
  std::memcpy(&Slot.Bits, Value, Size);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only looked up.
  if (auto Known = Memories.find(reinterpret_cast<cl_mem>(Slot.Bits));
      Size == sizeof(cl_mem) && Known != Memories.end())
    Slot = Known->second;
}

void Tracker::forgetArgument(cl_kernel Kernel, cl_uint Index) {
  std::scoped_lock Held(Lock);
  slotOf(Kernel, Index) = {};
}

DeviceInfo Tracker::describe(cl_device_id Device) {
  DeviceInfo Info =
      describeDevice({.clGetPlatformInfo = Driver.clGetPlatformInfo,
                      .clGetDeviceInfo = Driver.clGetDeviceInfo},
                     Device);
  std::scoped_lock Held(Lock);
  DeviceNames[Device] = Info.Name;
  return Info;
}

void Tracker::noteBuild(cl_program Program, std::vector<cl_device_id> Devices,
                        const char *Options, std::optional<cl_int> Status) {
  std::error_code Ignored;
  BuildEvent Event{.Options = Options ? Options : "",
                   .Folder = std::filesystem::current_path(Ignored)};
  {
    std::scoped_lock Held(Lock);
    ProgramState &Known = Programs[Program];
    if (!Known.Source)
      return;
    Event.Source = *Known.Source;
    if (!Status)
      Known.Key = std::hash<std::string>()(wire::encode(Event)) | 1;
    Event.Key = Known.Key;
  }
  Event.Time = std::chrono::system_clock::now().time_since_epoch() /
               std::chrono::nanoseconds(1);
  if (Devices.empty())
    Devices = elementsOf<cl_device_id>(
        queryBytes(Driver.clGetProgramInfo, Program, CL_PROGRAM_DEVICES));
  for (cl_device_id Device : Devices) {
    Event.Device = describe(Device);
    if (Status) {
      Event.Status = *Status;
      Event.Log = beforeNul(queryBytes(Driver.clGetProgramBuildInfo, Program,
                                       Device, CL_PROGRAM_BUILD_LOG));
    }
    journal(EventKind::Build, Event);
  }
}

/// Launches that differ only in which buffers they get are then equal.
static void numberBuffers(std::vector<RecordedArgument> &Arguments) {
  std::vector<uint32_t> Seen;
  for (RecordedArgument &Next : Arguments) {
    if (Next.Is != RecordedArgument::Kind::Buffer) {
      Next.Memory = 0;
      continue;
    }
    size_t Number = std::ranges::find(Seen, Next.Memory) - Seen.begin();
    if (Number == Seen.size())
      Seen.push_back(Next.Memory);
    Next.Memory = Number;
  }
}

std::string Tracker::noteLaunch(cl_command_queue Queue, cl_kernel Kernel,
                                RecordedLaunch &Launch) {
  auto *Device = queryValue<cl_device_id>(Driver.clGetCommandQueueInfo, Queue,
                                          CL_QUEUE_DEVICE);
  std::unique_lock Held(Lock);
  // A sub-device has the programs of its parent.
  if (Device && !DeviceNames.contains(Device)) {
    Held.unlock();
    describe(Device);
    Held.lock();
  }
  const KernelState &Known = Kernels[Kernel];
  Launch.Kernel = Known.Name;
  if (!Known.Key)
    return "";
  Launch.Arguments = Known.Arguments;
  numberBuffers(Launch.Arguments);
  std::string Event =
      wire::encode(LaunchEvent{Known.Key, DeviceNames[Device], Launch});
  if (!Launched.insert(std::hash<std::string>()(Event)).second)
    return "";
  appendToJournal(EventKind::Launch, Event);
  return Event;
}

void Tracker::noteRefusal(const std::string &Event) {
  std::scoped_lock Held(Lock);
  Launched.erase(std::hash<std::string>()(Event));
  appendToJournal(EventKind::Refusal, Event);
}

} // namespace clcheck
