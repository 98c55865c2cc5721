// RUN: %{expect} %s --only=host-kernel-arg
#include <CL/cl.h>
#define KERNEL(name) cl_kernel k = clCreateKernel(p, name, NULL)
#define SET(index, value) clSetKernelArg(k, index, sizeof(value), &value)
extern cl_context c;
extern cl_program p;

const char *source =
    "kernel void scale(global const float *in,\n"
    "                  global float4 *out, local float *tile,\n"
    "                  int n) {\n" // note: in kernel 'scale'
    "  out[n].x = in[n];\n"
    "}\n"
    "kernel void optional(global int *extra, int wanted) { if (wanted) *extra = 1; }\n";
const char *configurable =
    "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
    "kernel void typed(real x) {}\n"
    "kernel void counted(int a\n#ifdef MORE\n, int b\n#endif\n) {}\n";

void wide(size_t n) {
  KERNEL("scale");
  SET(3, n); // warning: argument 3, 'n', has type 'int', of 4 bytes, but is given 8
}
void counts_too_far(cl_mem b, int n) {
  KERNEL("scale");
  cl_uint next = 0;
  SET(next++, b);
  SET(next++, b);
  SET(next++, n); // warning: 'tile', is local memory
  SET(next++, n);
  SET(next++, n); // warning: there is no argument 4
}
void not_a_handle(float *data, cl_mem b) {
  KERNEL("scale");
  SET(0, data); // warning: takes a handle, but is given type 'float *'
  clSetKernelArg(k, 1, 64, &b); // warning: takes a handle of 8 bytes
}
void against_flags(void) {
  KERNEL("scale");
  cl_mem in = clCreateBuffer(c, CL_MEM_WRITE_ONLY, 64, NULL, NULL);
  cl_mem out = clCreateBuffer(c, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, 64, NULL, NULL);
  SET(0, in); // warning: reads 'in', but its buffer was created with CL_MEM_WRITE_ONLY
  SET(1, out); // warning: writes 'out'
}

void right(cl_int n) {
  KERNEL("scale");
  cl_mem in = clCreateBuffer(c, CL_MEM_READ_ONLY, 64, NULL, NULL);
  cl_mem out = clCreateBuffer(c, CL_MEM_WRITE_ONLY, 64, NULL, NULL);
  SET(0, in);
  SET(1, out);
  clSetKernelArg(k, 2, 256, NULL);
  SET(3, n);
}
void stand_in(void) {
  KERNEL("optional");
  cl_mem any = clCreateBuffer(c, CL_MEM_READ_ONLY, 64, NULL, NULL);
  SET(0, any);
  clSetKernelArg(k, 0, sizeof(cl_mem), NULL);
}
void by_options(double x, int b) {
  KERNEL("typed");
  SET(0, x);
  k = clCreateKernel(p, "counted", NULL);
  SET(1, b);
}
void either(int which, int n) {
  KERNEL("optional");
  if (which) k = clCreateKernel(p, "scale", NULL);
  SET(3, n);
}
void in_a_loop(cl_mem b) {
  KERNEL("scale");
  for (int i = 0; i < 2; ++i) SET(i, b);
}
void unknown(long n) {
  KERNEL("elsewhere");
  SET(9, n);
}
struct Array { cl_mem memory; };
void two_objects(struct Array *in, struct Array *out) {
  KERNEL("scale");
  in->memory = clCreateBuffer(c, CL_MEM_READ_ONLY, 64, NULL, NULL);
  SET(0, in->memory);
  SET(1, out->memory);
}
