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

void Tracker::setHeaders(cl_program Program,
                         const std::vector<cl_program> &Headers,
                         const std::vector<const char *> &Names) {
  std::scoped_lock Held(Lock);
  std::vector<EmbeddedHeader> Texts;
  for (size_t Index = 0; Index < std::min(Headers.size(), Names.size());
       ++Index)
    if (Names[Index])
      Texts.push_back(
          {Names[Index], Programs[Headers[Index]].Source.value_or("")});
  Programs[Program].Headers = std::move(Texts);
}

void Tracker::addLinked(cl_program Program,
                        const std::vector<cl_program> &Parts) {
  std::scoped_lock Held(Lock);
  ProgramState Linked;
  for (cl_program Part : Parts)
    std::ranges::copy(Programs[Part].Keys, std::back_inserter(Linked.Keys));
  Programs[Program] = std::move(Linked);
}

void Tracker::addMemory(cl_mem Memory, bool MayBeEmpty) {
  using Kind = RecordedArgument::Kind;
  using Use = RecordedArgument::Use;
  auto Ask = Driver.clGetMemObjectInfo;
  RecordedArgument Described;
  auto *Parent = queryValue<cl_mem>(Ask, Memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  auto Type = queryValue<cl_mem_object_type>(Ask, Memory, CL_MEM_TYPE);
  auto Flags = queryValue<cl_mem_flags>(Ask, Memory, CL_MEM_FLAGS);
  if (Type == CL_MEM_OBJECT_BUFFER)
    Described = {.Is = Kind::Buffer,
                 .Bytes = queryValue<size_t>(Ask, Memory, CL_MEM_SIZE),
                 .Offset = queryValue<size_t>(Ask, Memory, CL_MEM_OFFSET)};
  else if (Type != CL_MEM_OBJECT_PIPE)
    Described = {.Is = Kind::Image,
                 .Width = queryValue<size_t>(Driver.clGetImageInfo, Memory,
                                             CL_IMAGE_WIDTH),
                 .Height = queryValue<size_t>(Driver.clGetImageInfo, Memory,
                                              CL_IMAGE_HEIGHT)};
  if (Flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
    Described.Allows =
        Flags & CL_MEM_READ_ONLY ? Use::ReadOnly : Use::WriteOnly;
  std::scoped_lock Held(Lock);
  // An image of another object has a number of its own, since it may show only
  // a part. Writes to either are then not followed.
  if (Parent && Described.Is == Kind::Image)
    Unwritten.erase(Memories[Parent].Memory);
  Described.Memory = Parent && Described.Is == Kind::Buffer
                         ? Memories[Parent].Memory
                         : ++MemoryCount;
  Memories[Memory] = Described;
  if (FollowsWrites && MayBeEmpty && !Parent &&
      !(Flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
    Unwritten.insert(Described.Memory);
}

void Tracker::addAllocation(const void *Start, size_t Size) {
  auto Address = reinterpret_cast<uintptr_t>(Start);
  std::scoped_lock Held(Lock);
  // What clEnqueueSVMFree has freed is forgotten when its place is taken.
  Allocations.erase(Allocations.lower_bound(Address),
                    Allocations.lower_bound(Address + Size));
  Allocations[Address] = {.Is = RecordedArgument::Kind::Pointer,
                          .Bytes = Size,
                          .Memory = ++MemoryCount};
}

void Tracker::removeAllocation(const void *Start) {
  std::scoped_lock Held(Lock);
  Allocations.erase(reinterpret_cast<uintptr_t>(Start));
}

void Tracker::noteWrite(cl_mem Memory) {
  std::scoped_lock Held(Lock);
  if (auto Known = Memories.find(Memory); Known != Memories.end())
    Unwritten.erase(Known->second.Memory);
}

void Tracker::noteWrites(cl_kernel Kernel) {
  std::scoped_lock Held(Lock);
  for (const RecordedArgument &Next : Kernels[Kernel].Arguments)
    if (Next.Allows != RecordedArgument::Use::ReadOnly)
      Unwritten.erase(Next.Memory);
}

void Tracker::stopFollowingWrites() {
  std::scoped_lock Held(Lock);
  FollowsWrites = false;
  Unwritten.clear();
}

void Tracker::addKernel(cl_kernel Kernel) {
  std::string Name = beforeNul(
      queryBytes(Driver.clGetKernelInfo, Kernel, CL_KERNEL_FUNCTION_NAME));
  auto *Program =
      queryValue<cl_program>(Driver.clGetKernelInfo, Kernel, CL_KERNEL_PROGRAM);
  std::scoped_lock Held(Lock);
  Kernels[Kernel] = {std::move(Name), Programs[Program].Keys};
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
  if (!Value)
    return;
  Slot.Is = Kind::Value;
  if (Size > sizeof Slot.Bits) {
    const auto *Bytes = static_cast<const uint8_t *>(Value);
    Slot.Contents.assign(Bytes, Bytes + Size);
    return;
  }
  std::memcpy(&Slot.Bits, Value, Size);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only looked up.
  if (auto Known = Memories.find(reinterpret_cast<cl_mem>(Slot.Bits));
      Size == sizeof(cl_mem) && Known != Memories.end())
    Slot = Known->second;
}

void Tracker::setPointer(cl_kernel Kernel, cl_uint Index, const void *Value) {
  using Kind = RecordedArgument::Kind;
  auto Address = reinterpret_cast<uintptr_t>(Value);
  std::scoped_lock Held(Lock);
  RecordedArgument &Slot = slotOf(Kernel, Index);
  if (!Value) {
    Slot = {Kind::Value, sizeof Value};
    return;
  }
  if (auto After = Allocations.upper_bound(Address);
      After != Allocations.begin()) {
    const auto &[Start, Known] = *std::prev(After);
    Slot = Known;
    Slot.Offset = Address - Start;
    if (Slot.Offset <= Known.Bytes)
      return;
  }
  // It is the system's memory, of which only this address is known.
  auto [Known, IsNew] = Addresses.try_emplace(Address, MemoryCount + 1);
  MemoryCount += IsNew;
  Slot = {.Is = Kind::Pointer, .Memory = Known->second};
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
    Event.Headers = Known.Headers;
    if (!Status || Known.Keys.empty())
      Known.Keys = {std::hash<std::string>()(wire::encode(Event))};
    Event.Key = Known.Keys.front();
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
    if (!Next.isMemory()) {
      Next.Memory = 0;
      continue;
    }
    size_t Number = std::ranges::find(Seen, Next.Memory) - Seen.begin();
    if (Number == Seen.size())
      Seen.push_back(Next.Memory);
    Next.Memory = Number;
  }
}

uint64_t Tracker::subGroupSizeOf(cl_kernel Kernel, cl_device_id Device,
                                 const std::vector<uint64_t> &Local) const {
  size_t Size = 0;
  // A driver without sub-groups may lack the function altogether.
  if (!Local.empty() && std::ranges::count(Local, 0) == 0 && Device &&
      queryValue<cl_uint>(Driver.clGetDeviceInfo, Device,
                          CL_DEVICE_MAX_NUM_SUB_GROUPS))
    Driver.clGetKernelSubGroupInfo(Kernel, Device,
                                   CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                   Local.size() * sizeof(size_t), Local.data(),
                                   sizeof Size, &Size, nullptr);
  return Size;
}

std::string Tracker::noteLaunch(cl_command_queue Queue, cl_kernel Kernel,
                                RecordedLaunch &Launch) {
  auto *Device = queryValue<cl_device_id>(Driver.clGetCommandQueueInfo, Queue,
                                          CL_QUEUE_DEVICE);
  Launch.SubGroupSize = subGroupSizeOf(Kernel, Device, Launch.Local);
  std::unique_lock Held(Lock);
  // A sub-device has the programs of its parent.
  if (Device && !DeviceNames.contains(Device)) {
    Held.unlock();
    describe(Device);
    Held.lock();
  }
  const KernelState &Known = Kernels[Kernel];
  Launch.Kernel = Known.Name;
  if (Known.Keys.empty())
    return "";
  Launch.Arguments = Known.Arguments;
  for (RecordedArgument &Next : Launch.Arguments)
    Next.IsUnwritten = Unwritten.contains(Next.Memory);
  numberBuffers(Launch.Arguments);
  std::string Event =
      wire::encode(LaunchEvent{Known.Keys, DeviceNames[Device], Launch});
  if (!Launched.insert(std::hash<std::string>()(Event)).second)
    return "";
  appendToJournal(EventKind::Launch, Event);
  return Event;
}

void Tracker::noteRefusal(const std::string &Event, cl_int Status) {
  std::scoped_lock Held(Lock);
  Launched.erase(std::hash<std::string>()(Event));
  journal(EventKind::Refusal, RefusalEvent{Event, Status});
}

} // namespace clcheck
