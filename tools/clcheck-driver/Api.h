#ifndef CLCHECK_DRIVER_API_H
#define CLCHECK_DRIVER_API_H

#include <CL/cl.h>
#include <string>

namespace clcheck {

#define CLCHECK_API_FUNCTIONS(X)                                               \
  X(clGetPlatformIDs)                                                          \
  X(clGetPlatformInfo)                                                         \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clCreateContext)                                                           \
  X(clCreateProgramWithSource)                                                 \
  X(clBuildProgram)                                                            \
  X(clGetProgramBuildInfo)                                                     \
  X(clGetProgramInfo)                                                          \
  X(clGetKernelInfo)                                                           \
  X(clGetKernelWorkGroupInfo)                                                  \
  X(clCreateKernelsInProgram)                                                  \
  X(clReleaseKernel)                                                           \
  X(clReleaseProgram)

/// The ICD loader, opened at run time so that clcheck starts without one.
struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLCHECK_DECLARE(Name) decltype(&::Name) Name = nullptr;
  CLCHECK_API_FUNCTIONS(CLCHECK_DECLARE)
#undef CLCHECK_DECLARE

  /// Returns what went wrong, or nothing.
  std::string open();
};

/// The bytes of a clGet*Info answer; empty if the query fails.
template <typename Getter, typename... Subjects>
std::string queryBytes(Getter Get, Subjects... Subject) {
  size_t Size = 0;
  if (Get(Subject..., 0, nullptr, &Size) != CL_SUCCESS)
    return "";
  std::string Bytes(Size, '\0');
  if (Size && Get(Subject..., Size, Bytes.data(), nullptr) != CL_SUCCESS)
    return "";
  return Bytes;
}

} // namespace clcheck

#endif
