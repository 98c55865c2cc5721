#include "Hooks.h"
#include "Stopwatch.h"
#include "Tracker.h"
#include <cstdlib>
#include <cstring>

namespace clcheck {

static cl_icd_dispatch Driver;
// Never destroyed, since threads may outlive main. Times is null without
// --timing.
static Tracker *Seen;
static Stopwatch *Times;

void noteResult(const char *Function, cl_mem Memory) {
  // Any other way to make one may bring contents from elsewhere.
  std::string_view Name = Function;
  Seen->addMemory(Memory, Name == "clCreateBuffer" || Name == "clCreateImage" ||
                              Name == "clCreateImage2D" ||
                              Name == "clCreateImage3D");
}

void noteArgument(const char *Function, unsigned Position, cl_mem Memory) {
  std::string_view Name = Function;
  bool IsSource = Name.starts_with("clEnqueueRead") ||
                  (Name.starts_with("clEnqueueCopy") && Position == 1);
  if (Name.starts_with("clEnqueue") && !IsSource)
    Seen->noteWrite(Memory);
}

void noteArgument(const char *Function, unsigned, const cl_mem *List) {
  if (List && std::string_view(Function) == "clEnqueueNativeKernel")
    Seen->stopFollowingWrites();
}

void afterCall() {
  if (Times)
    Times->collect();
}

template <typename T>
static std::vector<T> listOf(const T *First, size_t Count) {
  return First ? std::vector<T>(First, First + Count) : std::vector<T>();
}

static cl_program createFromSource(cl_context Context, cl_uint Count,
                                   const char **Strings, const size_t *Lengths,
                                   cl_int *Status) {
  cl_program Program = Driver.clCreateProgramWithSource(Context, Count, Strings,
                                                        Lengths, Status);
  if (!Program)
    return nullptr;
  std::string Source;
  for (cl_uint Index = 0; Index < Count; ++Index)
    Source.append(Strings[Index], Lengths && Lengths[Index]
                                      ? strnlen(Strings[Index], Lengths[Index])
                                      : std::strlen(Strings[Index]));
  Seen->addProgram(Program, std::move(Source));
  return Program;
}

template <auto Member, typename... Ts>
static cl_program createOpaque(Ts... Arguments) {
  cl_program Program = (Driver.*Member)(Arguments...);
  if (Program)
    Seen->addProgram(Program, std::nullopt);
  return Program;
}

using BuildCallback = void(CL_CALLBACK *)(cl_program, void *);

static cl_int build(cl_program Program, cl_uint Count,
                    const cl_device_id *Devices, const char *Options,
                    BuildCallback Done, void *Data) {
  Seen->noteBuild(Program, listOf(Devices, Count), Options, std::nullopt);
  cl_int Status =
      Driver.clBuildProgram(Program, Count, Devices, Options, Done, Data);
  Seen->noteBuild(Program, listOf(Devices, Count), Options, Status);
  return Status;
}

static cl_int compile(cl_program Program, cl_uint Count,
                      const cl_device_id *Devices, const char *Options,
                      cl_uint HeaderCount, const cl_program *Headers,
                      const char **Names, BuildCallback Done, void *Data) {
  Seen->setHeaders(Program, listOf(Headers, HeaderCount),
                   listOf(Names, HeaderCount));
  Seen->noteBuild(Program, listOf(Devices, Count), Options, std::nullopt);
  cl_int Status =
      Driver.clCompileProgram(Program, Count, Devices, Options, HeaderCount,
                              Headers, Names, Done, Data);
  Seen->noteBuild(Program, listOf(Devices, Count), Options, Status);
  return Status;
}

static cl_program link(cl_context Context, cl_uint Count,
                       const cl_device_id *Devices, const char *Options,
                       cl_uint PartCount, const cl_program *Parts,
                       BuildCallback Done, void *Data, cl_int *Status) {
  cl_program Program = Driver.clLinkProgram(
      Context, Count, Devices, Options, PartCount, Parts, Done, Data, Status);
  if (Program)
    Seen->addLinked(Program, listOf(Parts, PartCount));
  return Program;
}

static cl_kernel createKernel(cl_program Program, const char *Name,
                              cl_int *Status) {
  cl_kernel Kernel = Driver.clCreateKernel(Program, Name, Status);
  if (Kernel)
    Seen->addKernel(Kernel);
  return Kernel;
}

static cl_int createKernels(cl_program Program, cl_uint Room,
                            cl_kernel *Kernels, cl_uint *Count) {
  cl_uint Own = 0;
  Count = Count ? Count : &Own;
  cl_int Status =
      Driver.clCreateKernelsInProgram(Program, Room, Kernels, Count);
  if (Status == CL_SUCCESS)
    for (cl_kernel Kernel : listOf(Kernels, std::min(Room, *Count)))
      Seen->addKernel(Kernel);
  return Status;
}

static cl_kernel cloneKernel(cl_kernel Kernel, cl_int *Status) {
  cl_kernel Copy = Driver.clCloneKernel(Kernel, Status);
  if (Copy)
    Seen->copyKernel(Kernel, Copy);
  return Copy;
}

static cl_int setArgument(cl_kernel Kernel, cl_uint Index, size_t Size,
                          const void *Value) {
  cl_int Status = Driver.clSetKernelArg(Kernel, Index, Size, Value);
  if (Status == CL_SUCCESS)
    Seen->setArgument(Kernel, Index, Size, Value);
  return Status;
}

static cl_int setPointer(cl_kernel Kernel, cl_uint Index, const void *Value) {
  cl_int Status = Driver.clSetKernelArgSVMPointer(Kernel, Index, Value);
  if (Status == CL_SUCCESS)
    Seen->setPointer(Kernel, Index, Value);
  return Status;
}

static void *allocateShared(cl_context Context, cl_svm_mem_flags Flags,
                            size_t Size, cl_uint Alignment) {
  void *Start = Driver.clSVMAlloc(Context, Flags, Size, Alignment);
  if (Start)
    Seen->addAllocation(Start, Size);
  return Start;
}

static void freeShared(cl_context Context, void *Start) {
  Seen->removeAllocation(Start);
  Driver.clSVMFree(Context, Start);
}

/// The layer does not see what an extension's commands do.
static void noteExtension(const char *Function) {
  if (Function && (std::strstr(Function, "clEnqueue") ||
                   std::strstr(Function, "clCommand")))
    Seen->stopFollowingWrites();
}

static void *findExtension(const char *Function) {
  noteExtension(Function);
  return Driver.clGetExtensionFunctionAddress(Function);
}

static void *findExtensionOf(cl_platform_id Platform, const char *Function) {
  noteExtension(Function);
  return Driver.clGetExtensionFunctionAddressForPlatform(Platform, Function);
}

template <typename Enqueue>
static cl_int launch(cl_command_queue Queue, cl_kernel Kernel,
                     RecordedLaunch Launch, cl_event *Wanted, Enqueue Run) {
  std::string Noted = Seen->noteLaunch(Queue, Kernel, Launch);
  cl_event Own = nullptr;
  cl_int Status = Run(Times && !Wanted ? &Own : Wanted);
  if (Status == CL_SUCCESS)
    Seen->noteWrites(Kernel);
  else if (!Noted.empty())
    Seen->noteRefusal(Noted, Status);
  if (Status != CL_SUCCESS || !Times)
    return Status;
  if (Wanted)
    Driver.clRetainEvent(*Wanted);
  Times->watch(Queue, Wanted ? *Wanted : Own, std::move(Launch.Kernel));
  return Status;
}

static cl_int enqueueRange(cl_command_queue Queue, cl_kernel Kernel,
                           cl_uint Dimensions, const size_t *Offset,
                           const size_t *Global, const size_t *Local,
                           cl_uint Count, const cl_event *Before,
                           cl_event *Event) {
  auto Sizes = [&](const size_t *Given) {
    return listOf(Given, Dimensions <= 3 ? Dimensions : 0);
  };
  return launch(Queue, Kernel, {"", Sizes(Global), Sizes(Local), Sizes(Offset)},
                Event, [&](cl_event *Into) {
                  return Driver.clEnqueueNDRangeKernel(
                      Queue, Kernel, Dimensions, Offset, Global, Local, Count,
                      Before, Into);
                });
}

static cl_int enqueueTask(cl_command_queue Queue, cl_kernel Kernel,
                          cl_uint Count, const cl_event *Before,
                          cl_event *Event) {
  return launch(Queue, Kernel, {"", {1}, {1}}, Event, [&](cl_event *Into) {
    return Driver.clEnqueueTask(Queue, Kernel, Count, Before, Into);
  });
}

static cl_command_queue createQueue(cl_context Context, cl_device_id Device,
                                    cl_command_queue_properties Asked,
                                    cl_int *Status) {
  cl_command_queue Queue = Driver.clCreateCommandQueue(
      Context, Device, Asked | CL_QUEUE_PROFILING_ENABLE, Status);
  Times->addQueue(Queue, Asked & CL_QUEUE_PROFILING_ENABLE, {});
  return Queue;
}

static cl_command_queue createQueueFromList(cl_context Context,
                                            cl_device_id Device,
                                            const cl_queue_properties *Asked,
                                            cl_int *Status) {
  cl_command_queue Queue = Driver.clCreateCommandQueueWithProperties(
      Context, Device, Stopwatch::withProfiling(Asked).data(), Status);
  bool WasAskedFor = false;
  size_t Length = 0;
  for (; Asked && Asked[Length]; Length += 2)
    WasAskedFor |= Asked[Length] == CL_QUEUE_PROPERTIES &&
                   Asked[Length + 1] & CL_QUEUE_PROFILING_ENABLE;
  Times->addQueue(Queue, WasAskedFor, listOf(Asked, Length + 1));
  return Queue;
}

static cl_int describeQueue(cl_command_queue Queue, cl_command_queue_info Name,
                            size_t Size, void *Into, size_t *Needed) {
  const std::vector<cl_queue_properties> *Asked = Times->askedOf(Queue);
  if (Asked && Name == CL_QUEUE_PROPERTIES_ARRAY) {
    size_t Bytes = Asked->size() * sizeof(cl_queue_properties);
    if (Into && Size < Bytes)
      return CL_INVALID_VALUE;
    if (Into && Bytes)
      std::memcpy(Into, Asked->data(), Bytes);
    if (Needed)
      *Needed = Bytes;
    return CL_SUCCESS;
  }
  cl_int Status = Driver.clGetCommandQueueInfo(Queue, Name, Size, Into, Needed);
  if (Asked && Name == CL_QUEUE_PROPERTIES && Into && Status == CL_SUCCESS)
    *static_cast<cl_bitfield *>(Into) &=
        ~cl_bitfield(CL_QUEUE_PROFILING_ENABLE);
  return Status;
}

static cl_int readTime(cl_event Event, cl_profiling_info Name, size_t Size,
                       void *Into, size_t *Needed) {
  cl_command_queue Queue = nullptr;
  Driver.clGetEventInfo(Event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                        static_cast<void *>(&Queue), nullptr);
  return Queue && Times->askedOf(Queue)
             ? CL_PROFILING_INFO_NOT_AVAILABLE
             : Driver.clGetEventProfilingInfo(Event, Name, Size, Into, Needed);
}

cl_icd_dispatch withHooks(const cl_icd_dispatch &Target) {
  Driver = Target;
  Seen = new Tracker(Driver);
  cl_icd_dispatch Table = Driver;
  Table.clCreateProgramWithSource = createFromSource;
  Table.clCreateProgramWithBinary =
      createOpaque<&cl_icd_dispatch::clCreateProgramWithBinary>;
  Table.clCreateProgramWithIL =
      createOpaque<&cl_icd_dispatch::clCreateProgramWithIL>;
  Table.clCreateProgramWithBuiltInKernels =
      createOpaque<&cl_icd_dispatch::clCreateProgramWithBuiltInKernels>;
  Table.clBuildProgram = build;
  Table.clCompileProgram = compile;
  Table.clLinkProgram = link;
  Table.clCreateKernel = createKernel;
  Table.clCreateKernelsInProgram = createKernels;
  Table.clCloneKernel = cloneKernel;
  Table.clSetKernelArg = setArgument;
  Table.clSetKernelArgSVMPointer = setPointer;
  Table.clSVMAlloc = allocateShared;
  Table.clSVMFree = freeShared;
  Table.clGetExtensionFunctionAddress = findExtension;
  Table.clGetExtensionFunctionAddressForPlatform = findExtensionOf;
  Table.clEnqueueNDRangeKernel = enqueueRange;
  Table.clEnqueueTask = enqueueTask;
  if (!std::getenv(TimingVariable))
    return Table;
  Times = new Stopwatch(Driver);
  Table.clCreateCommandQueue = createQueue;
  Table.clCreateCommandQueueWithProperties = createQueueFromList;
  Table.clGetCommandQueueInfo = describeQueue;
  Table.clGetEventProfilingInfo = readTime;
  return Table;
}

} // namespace clcheck
