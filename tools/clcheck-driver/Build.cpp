#include "Build.h"

namespace clcheck {

/// Some drivers link and generate code only now.
static cl_int createKernels(const Api &OpenCL, cl_program Program) {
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
  if (Status == CL_SUCCESS)
    for (cl_kernel Kernel : Kernels)
      if (Kernel)
        OpenCL.clReleaseKernel(Kernel);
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
  if (Built)
    Succeeds("clCreateKernelsInProgram", createKernels(OpenCL, Program));
  OpenCL.clReleaseProgram(Program);
  return Reply;
}

} // namespace clcheck
