// RUN: %{expect} %s --only=host-layout-mismatch
#include <CL/cl.h>
#define BIND(index, size, data) \
  cl_kernel k = clCreateKernel(p, "k", NULL); \
  cl_mem b = clCreateBuffer(c, 0, size, data, NULL); \
  clSetKernelArg(k, index, sizeof b, &b)
extern cl_context c;
extern cl_program p;

const char *source =
    "typedef struct { int id; float4 colour; } Item;\n"
    "kernel void k(global float3 *points, global Item *items, global float *values, float gain) {}\n";
typedef struct { float x, y, z; } Point; // note: the host's type
typedef struct { int id; float colour[4]; } Tight;
typedef struct { cl_int id; cl_float4 colour; } Aligned;
typedef struct { int id, padding[3]; float colour[4]; } Padded;

void three_floats(size_t n) {
  BIND(0, n * sizeof(Point), NULL); // warning: it has 12 bytes on the host, and 16 on the device
}
void unaligned_field(Tight *items) {
  BIND(1, 1024, items); // warning: 'colour' is at byte 4 on the host, and at 16
}
void doubles(double *values) {
  BIND(2, 1024, (void *)values); // warning: 'double' is not laid out like the kernel's 'float'
}
void integer_for_float(int gain) {
  cl_kernel k = clCreateKernel(p, "k", NULL);
  clSetKernelArg(k, 3, sizeof gain, &gain); // warning: one is an integer
}

void vectors(cl_float3 *points) { BIND(0, 1024, points); }
void lanes(float *points) { BIND(0, 1024, points); }
void aligned(Aligned *items) { BIND(1, 1024, items); }
void padded(Padded *items) { BIND(1, 1024, items); }
void as_scalars(Point *points) { BIND(2, 1024, points); }
void bytes(char *raw) { BIND(1, 1024, raw); }
#define UPLOAD(index, data) \
  cl_kernel k = clCreateKernel(p, "uploads", NULL); \
  cl_mem b = clCreateBuffer(c, 0, 1024, NULL, NULL); \
  clSetKernelArg(k, index, sizeof b, &b); \
  clEnqueueWriteBuffer(q, b, CL_TRUE, 0, 1024, data, 0, NULL, NULL); \
  clEnqueueTask(q, k, 0, NULL, NULL)
extern cl_command_queue q;
const char *more = "kernel void uploads(global float *values, global bool *flags, global uint *words) {}";

void uploads_doubles(double *values) {
  UPLOAD(0, values); // warning: 'double' is not laid out like the kernel's 'float'
}
void uploads_ints(int *values) {
  UPLOAD(0, values); // warning: one is an integer
}
void uploads_cl_bools(cl_bool *flags) {
  UPLOAD(1, flags); // warning: it has 4 bytes on the host, and 1 on the device
}
void uploads_floats(float *values) { UPLOAD(0, values); }
void sorts_floats_as_words(float *values) { UPLOAD(2, values); }
void hashes_long_words(cl_ulong *words) { UPLOAD(2, words); }
