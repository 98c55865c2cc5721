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
#define RUN() clEnqueueNDRangeKernel(q, k, 1, NULL, &range, NULL, 0, NULL, NULL)
extern cl_command_queue q;
extern void set_the_rest(cl_kernel k);
static const size_t range = 1;
static const char *filters =
    "kernel void sharpen(read_only image2d_t in, write_only image2d_t out) {}\n"; // note: did you mean 'sharpen'

static void set_int(cl_kernel k, cl_uint index, size_t size, const void *value) {
  clSetKernelArg(k, index, size, value); // warning: but is given 2
}
void through_helper(short n) {
  KERNEL("optional");
  set_int(k, 1, sizeof n, &n); // note: called from here
}
void misspelt(void) {
  cl_program p = clCreateProgramWithSource(c, 1, &filters, NULL, NULL);
  KERNEL("sharpn"); // warning: the program has no kernel named 'sharpn'
}
void never_set(cl_mem b) {
  KERNEL("optional");
  SET(0, b);
  RUN(); // warning: argument 1, 'wanted', is not set before this launch
}
void one_image(cl_mem picture) {
  KERNEL("sharpen");
  SET(0, picture), SET(1, picture);
  RUN(); // warning: one image is both the source 'in' and the target 'out'
}

void two_images(cl_mem from, cl_mem to, int rounds) {
  KERNEL("sharpen");
  for (int i = 0; i < rounds; ++i) {
    SET(i % 2, from), SET(1 - i % 2, to);
    RUN();
  }
}
void set_elsewhere(cl_mem b) {
  KERNEL("optional");
  set_the_rest(k);
  SET(0, b);
  RUN();
}
void set_if_launched(cl_mem b, int wanted) {
  KERNEL("optional");
  SET(0, b);
  if (wanted) SET(1, wanted);
  if (wanted) RUN();
}
