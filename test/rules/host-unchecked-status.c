// RUN: %{expect} %s --only=host-unchecked-status -DNDEBUG
#include <CL/cl.h>
#include <assert.h>
#include <stdlib.h>
#define CHECK(call) do { if ((call) != CL_SUCCESS) abort(); } while (0)
#define FILL(b) clEnqueueWriteBuffer(q, b, CL_TRUE, 0, 4, "abc", 0, NULL, NULL)
extern cl_context c;
extern cl_command_queue q;

void first_platform(void) {
  cl_platform_id p;
  cl_uint n;
  clGetPlatformIDs(1, &p, NULL); // warning: status of 'clGetPlatformIDs' is ignored
  CHECK(clGetDeviceIDs(p, CL_DEVICE_TYPE_ALL, 0, NULL, &n)); // note: goes on regardless
}
void no_pointer(void) {
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, NULL); // warning: 'clCreateBuffer'
  FILL(b);
}
void overwritten(cl_kernel k) {
  cl_int status;
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, &status); // warning: 'clCreateBuffer'
  status = clSetKernelArg(k, 0, sizeof b, &b);
  CHECK(status);
}
void launch(cl_kernel k, cl_mem b, size_t n, int *out) {
  clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL); // warning: 'clEnqueueNDRangeKernel'
  CHECK(clEnqueueReadBuffer(q, b, CL_TRUE, 0, 4, out, 0, NULL, NULL));
}
void build(cl_program p, cl_kernel *k) {
  clBuildProgram(p, 0, NULL, "", NULL, NULL); // warning: 'clBuildProgram'
  *k = clCreateKernel(p, "k", NULL);
}

void by_macro(void) {
  cl_int status;
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, &status);
  CHECK(status);
  FILL(b);
  clReleaseMemObject(b);
}
void by_handle(void) {
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, NULL);
  if (b) FILL(b);
}
void by_count(void) {
  cl_uint n = 0;
  cl_platform_id all[8];
  clGetPlatformIDs(0, NULL, &n);
  if (n == 0) return;
  clGetPlatformIDs(8, all, NULL);
  clGetDeviceIDs(all[0], CL_DEVICE_TYPE_ALL, 0, NULL, NULL);
}
cl_int gathered(cl_kernel k, cl_mem b, size_t n, int *out) {
  cl_int status = clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL);
  status |= clEnqueueReadBuffer(q, b, CL_TRUE, 0, 4, out, 0, NULL, NULL);
  return status;
}
cl_mem wrapper(cl_int *status) {
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, status);
  FILL(b);
  return b;
}
void on_purpose(cl_kernel k, cl_mem b, size_t n, int *out) {
  (void)clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL);
  CHECK(clEnqueueReadBuffer(q, b, CL_TRUE, 0, 4, out, 0, NULL, NULL));
}
void in_condition(void) {
  cl_int status;
  cl_platform_id p;
  if ((status = clGetPlatformIDs(1, &p, NULL)) != CL_SUCCESS) return;
  clUnloadPlatformCompiler(p);
}
void asserted(void) {
  cl_int status;
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, &status);
  assert(status == CL_SUCCESS);
  CHECK(FILL(b));
}
void one_for_all(cl_program p, cl_mem b, size_t n, int *out) {
  cl_int status = clBuildProgram(p, 0, NULL, "", NULL, NULL); // warning: 'clBuildProgram'
  cl_kernel k = clCreateKernel(p, "k", &status); // note: 'clCreateKernel' is ignored too
  status |= clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL); // note: ignored too
  clEnqueueReadBuffer(q, b, CL_TRUE, 0, 4, out, 0, NULL, NULL);
}
void show(cl_uint count);
void count_handed_on(void) {
  cl_uint count = 0;
  clGetPlatformIDs(0, NULL, &count);
  show(count);
}
void caught_by_the_transfer(void) {
  cl_mem b = clCreateBuffer(c, 0, 4, NULL, NULL);
  CHECK(FILL(b));
}
void caught_by_the_launch(cl_program p, size_t n) {
  clBuildProgram(p, 0, NULL, "", NULL, NULL);
  cl_kernel k = clCreateKernel(p, "k", NULL);
  CHECK(clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL));
}
