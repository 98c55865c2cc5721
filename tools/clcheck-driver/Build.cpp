#include "Build.h"

namespace clcheck {

static KernelInfo describe(const Api &OpenCL, cl_kernel Kernel,
                           cl_device_id Device) {
  KernelInfo Info{
      queryBytes(OpenCL.clGetKernelInfo, Kernel, CL_KERNEL_FUNCTION_NAME)};
  std::erase(Info.Name, '\0');
  OpenCL.clGetKernelWorkGroupInfo(Kernel, Device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                  sizeof(cl_ulong), &Info.PrivateMemory,
                                  nullptr);
  return Info;
}

static cl_int readBinary(const Api &OpenCL, cl_program Program,
                         std::string &Binary) {
  size_t Size = 0;
  if (cl_int Status = OpenCL.clGetProgramInfo(Program, CL_PROGRAM_BINARY_SIZES,
                                              sizeof Size, &Size, nullptr))
    return Status;
  if (!Size)
    return CL_INVALID_BINARY;
  Binary.resize(Size);
  char *Start = Binary.data();
  return OpenCL.clGetProgramInfo(Program, CL_PROGRAM_BINARIES, sizeof Start,
                                 static_cast<void *>(&Start), nullptr);
}

/// Some drivers link and generate code only now.
template <typename Visitor>
static cl_int createKernels(const Api &OpenCL, cl_program Program,
                            Visitor Visit) {
  cl_uint Count = 0;
  cl_int Status = OpenCL.clCreateKernelsInProgram(Program, 0, nullptr, &Count);
  // What rusticl says of a program that has no kernel.
  if (Status == CL_INVALID_PROGRAM_EXECUTABLE)
    return CL_SUCCESS;
  if (Status != CL_SUCCESS || !Count)
    return Status;
  std::vector<cl_kernel> Kernels(Count);
  Status =
      OpenCL.clCreateKernelsInProgram(Program, Count, Kernels.data(), nullptr);
  for (cl_kernel Kernel : Kernels) {
    if (Status != CL_SUCCESS || !Kernel)
      continue;
    Visit(Kernel);
    OpenCL.clReleaseKernel(Kernel);
  }
  return Status;
}

BuildReply build(const Api &OpenCL, DeviceHandle &Target,
                 const BuildRequest &Request) {
  cl_int Status = CL_SUCCESS;
  if (!Target.Context) {
    const cl_context_properties Properties[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(Target.Platform), 0};
    Target.Context = OpenCL.clCreateContext(Properties, 1, &Target.Device,
                                            nullptr, nullptr, &Status);
    if (!Target.Context)
      return {"clCreateContext", Status};
  }
  const char *Source = Request.Source.c_str();
  cl_program Program = OpenCL.clCreateProgramWithSource(
      Target.Context, 1, &Source, nullptr, &Status);
  if (!Program)
    return {"clCreateProgramWithSource", Status};

  BuildReply Reply;
  auto Succeeds = [&](const char *Call, cl_int Result) {
    if (Result != CL_SUCCESS && Reply.FailedCall.empty()) {
      Reply.FailedCall = Call;
      Reply.Status = Result;
    }
    return Result == CL_SUCCESS;
  };
  bool Built = Succeeds("clBuildProgram",
                        OpenCL.clBuildProgram(Program, 1, &Target.Device,
                                              Request.Options.c_str(), nullptr,
                                              nullptr));
  // A log that cannot be read may hide a warning, so that is a failure too.
  auto GetLog = [&](size_t Size, void *Into, size_t *Needed) {
    cl_int Result = OpenCL.clGetProgramBuildInfo(
        Program, Target.Device, CL_PROGRAM_BUILD_LOG, Size, Into, Needed);
    Succeeds("clGetProgramBuildInfo", Result);
    return Result;
  };
  Reply.Log = queryBytes(GetLog);
  auto Describe = [&](cl_kernel Kernel) {
    if (Request.WantsKernels)
      Reply.Kernels.push_back(describe(OpenCL, Kernel, Target.Device));
  };
  if (Built &&
      Succeeds("clCreateKernelsInProgram",
               createKernels(OpenCL, Program, Describe)) &&
      Request.WantsBinary)
    Succeeds("clGetProgramInfo", readBinary(OpenCL, Program, Reply.Binary));
  OpenCL.clReleaseProgram(Program);
  return Reply;
}

} // namespace clcheck
