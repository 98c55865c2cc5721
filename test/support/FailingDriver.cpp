// An ICD that fails in the ways that real drivers do, on demand. It crashes or
// hangs on a program whose file is named crash.cl or hang.cl, and crashes while
// listing devices if FAILING_DRIVER_CRASHES_EARLY is set.

#include <CL/cl_icd.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>

namespace {

cl_icd_dispatch Functions;

/// The loader finds the functions through the first member of every handle.
struct Handle {
  cl_icd_dispatch *Dispatch = &Functions;
  std::string Source;
} Only;

template <typename T> T handle() { return reinterpret_cast<T>(&Only); }

cl_int answer(const void *Bytes, size_t Size, void *Into, size_t *Needed) {
  if (Into)
    std::memcpy(Into, Bytes, Size);
  if (Needed)
    *Needed = Size;
  return CL_SUCCESS;
}

cl_int answerText(const char *Text, void *Into, size_t *Needed) {
  return answer(Text, std::strlen(Text) + 1, Into, Needed);
}

cl_int platformInfo(cl_platform_id, cl_platform_info Name, size_t, void *Into,
                    size_t *Needed) {
  return answerText(Name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Failing",
                    Into, Needed);
}

cl_int deviceInfo(cl_device_id, cl_device_info Name, size_t, void *Into,
                  size_t *Needed) {
  const cl_bool Yes = CL_TRUE;
  if (Name == CL_DEVICE_AVAILABLE || Name == CL_DEVICE_COMPILER_AVAILABLE)
    return answer(&Yes, sizeof Yes, Into, Needed);
  return Name == CL_DEVICE_NAME ? answerText("Failing device", Into, Needed)
                                : CL_INVALID_VALUE;
}

cl_int build(cl_program, cl_uint, const cl_device_id *, const char *,
             void (*)(cl_program, void *), void *) {
  if (Only.Source.find("crash.cl") != std::string::npos) {
    std::fputs("assertion failed in the back end\n", stderr);
    // A sanitizer would take it for a fault of clcheck's.
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  while (Only.Source.find("hang.cl") != std::string::npos)
    pause();
  return CL_SUCCESS;
}

cl_int platforms(cl_uint, cl_platform_id *Into, cl_uint *Count) {
  if (std::getenv("FAILING_DRIVER_CRASHES_EARLY"))
    std::abort();
  Functions.clGetPlatformInfo = platformInfo;
  Functions.clGetDeviceInfo = deviceInfo;
  Functions.clBuildProgram = build;
  Functions.clGetDeviceIDs = [](auto, auto, auto, cl_device_id *Devices,
                                cl_uint *Found) {
    if (Devices)
      *Devices = handle<cl_device_id>();
    if (Found)
      *Found = 1;
    return CL_SUCCESS;
  };
  Functions.clCreateContext = [](auto...) { return handle<cl_context>(); };
  Functions.clCreateProgramWithSource = [](auto, auto, const char **Sources,
                                           auto, auto) {
    Only.Source = Sources[0];
    return handle<cl_program>();
  };
  Functions.clGetProgramBuildInfo = [](auto, auto, auto, auto, void *Log,
                                       size_t *Needed) {
    return answerText("", Log, Needed);
  };
  Functions.clCreateKernelsInProgram = [](auto...) { return CL_SUCCESS; };
  Functions.clReleaseProgram = [](auto) { return CL_SUCCESS; };
  if (Into)
    *Into = handle<cl_platform_id>();
  if (Count)
    *Count = 1;
  return CL_SUCCESS;
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void *clGetExtensionFunctionAddress(const char *Name) {
  if (std::strcmp(Name, "clIcdGetPlatformIDsKHR") == 0)
    return reinterpret_cast<void *>(platforms);
  if (std::strcmp(Name, "clGetPlatformInfo") == 0)
    return reinterpret_cast<void *>(platformInfo);
  return nullptr;
}
