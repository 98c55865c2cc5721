// RUN: %{expect} %s --only=host-launch-size
#include <CL/cl.h>
#include <math.h>
#include <stdlib.h>
#define KERNEL(name) cl_kernel k = clCreateKernel(p, name, NULL)
#define BUFFER(name, size) cl_mem name = clCreateBuffer(c, CL_MEM_READ_WRITE, size, NULL, NULL)
#define SET(index, value) clSetKernelArg(k, index, sizeof(value), &value)
#define RUN(dimensions, global, local) \
  clEnqueueNDRangeKernel(q, k, dimensions, NULL, global, local, 0, NULL, NULL)
extern cl_context c;
extern cl_program p;
extern cl_command_queue q;

const char *source =
    "typedef struct { int w, h; } Shape;\n"
    "kernel void bare(global float *a) { a[get_global_id(0)] = 1; }\n" // note: past the end of 'a'
    "kernel void guarded(global float *a, int n) { if (get_global_id(0) < n) a[get_global_id(0)] = 1; }\n"
    "kernel void grid(global float *a, Shape s) {\n"
    "  int x = get_global_id(0), y = get_global_id(1);\n"
    "  if (x < s.w && y < s.h) a[y * s.w + x] = 1;\n"
    "}\n"
    "kernel void tiled(local int *tile) { tile[get_local_id(0)] = 1; }\n"
    "kernel void shift(global int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0) ^ 1]; }\n"
    "__attribute__((reqd_work_group_size(16, 1, 1))) kernel void fixed(void) {}\n"
    "// clcheck: assume=\"pow2(local_size(0))\"\n"
    "kernel void halving(void) {}\n";

static size_t round_up(size_t n, size_t to) {
  if (n % to == 0) return n;
  return n + to - n % to;
}

void not_a_multiple(cl_kernel k) {
  size_t global = 1000, local = 64;
  RUN(1, &global, &local); // warning: the global size 1000 is not a multiple of the local size 64
}
void not_as_required(size_t n) {
  KERNEL("fixed");
  size_t local = 32;
  RUN(1, &n, &local); // warning: requires the local size 16,1,1
}
void huge_group(cl_kernel k, size_t n) {
  size_t global[] = {n, n}, local[] = {64, 64};
  RUN(2, global, local); // warning: groups of 4096 work-items
}
void short_list(cl_kernel k, size_t n) {
  RUN(2, &n, NULL); // warning: has 2 dimensions, but one of its lists of sizes has only 1
}
void rounded_with_no_guard(size_t n) {
  KERNEL("bare");
  BUFFER(a, n * sizeof(float)); // note: the buffer for 'a' is created here
  size_t local = 64, global = round_up(n, local);
  SET(0, a);
  RUN(1, &global, &local); // warning: this launch of 'bare' writes outside 'a' // note: with n = 65
}
void rounded_in_floats(void) {
  KERNEL("bare");
  int n = 4 / .002f;
  BUFFER(a, n * sizeof(float));
  size_t local = 256, global = ceil(n / (float)local) * local;
  SET(0, a);
  RUN(1, &global, &local); // warning: writes outside 'a' // note: it has global size 2048
}
void bytes_for_floats(int w, int h) {
  KERNEL("grid");
  BUFFER(a, w * h);
  struct { int w, h; } shape = {w, h};
  size_t global[] = {w, h};
  SET(0, a), SET(1, shape);
  RUN(2, global, NULL); // warning: writes outside 'a'
}
void small_tile(size_t n) {
  KERNEL("tiled");
  size_t local = 64;
  clSetKernelArg(k, 0, local, NULL);
  RUN(1, &n, &local); // warning: writes outside 'tile'
}
void in_place(size_t n) {
  KERNEL("shift");
  BUFFER(a, n * sizeof(int));
  SET(0, a), SET(1, a);
  RUN(1, &n, NULL); // warning: has a race on 'in'
}
void against_assumption(void) {
  KERNEL("halving");
  size_t size = 48;
  RUN(1, &size, &size); // warning: breaks its assumption pow2(local_size(0))
}

void any_size(size_t n) {
  KERNEL("bare");
  BUFFER(a, n * sizeof(float));
  size_t local = 64;
  SET(0, a);
  RUN(1, &n, &local);
}
void rounded_with_guard(int n) {
  KERNEL("guarded");
  BUFFER(a, n * sizeof(float));
  size_t local = 64, global = (n + 63) / 64 * 64;
  SET(0, a), SET(1, n);
  RUN(1, &global, &local);
}
void padded_buffer(size_t n) {
  KERNEL("bare");
  size_t local = 64, global = round_up(n, local);
  BUFFER(a, global * sizeof(float));
  SET(0, a);
  RUN(1, &global, &local);
}
void tested_by_the_host(size_t n) {
  if (n % 64 != 0) return;
  KERNEL("bare");
  BUFFER(a, n * sizeof(float));
  size_t local = 64, global = round_up(n, local);
  SET(0, a);
  RUN(1, &global, &local);
}
#define ROUNDED(n) \
  KERNEL("bare"); \
  BUFFER(a, n * sizeof(float)); \
  size_t local = 64, global = round_up(n, local); \
  SET(0, a); \
  RUN(1, &global, &local)
static int is_valid(size_t n) { return n > 0 && n % 64 == 0; }
void tested_by_a_helper(size_t n) {
  if (!is_valid(n)) return;
  ROUNDED(n);
}
void one_of_a_list(size_t n) {
  if (n != 256 && n != 512) return;
  ROUNDED(n);
}
void next_power_of_two(size_t least) {
  size_t n = 64;
  while (n < least) n *= 2;
  ROUNDED(n);
}
void related_elsewhere(size_t bytes, size_t global, int n) {
  KERNEL("guarded");
  BUFFER(a, bytes);
  SET(0, a), SET(1, n);
  RUN(1, &global, NULL);
}
void unknown_limit(int n) {
  KERNEL("guarded");
  BUFFER(a, 4000);
  size_t global = 1024;
  SET(0, a), SET(1, n);
  RUN(1, &global, NULL);
}
void room_for_the_most(size_t n) {
  KERNEL("bare");
  BUFFER(a, 16);
  SET(0, a);
  RUN(1, &n, NULL);
}
void one_or_the_other(int is_small) {
  KERNEL("bare");
  size_t global = is_small ? 8 : 1024;
  BUFFER(a, is_small ? 32 : 4096);
  SET(0, a);
  RUN(1, &global, NULL);
}
void as_required(size_t n) {
  KERNEL("fixed");
  size_t local = 16;
  RUN(1, &n, &local);
}
void dead_branch(void) {
  cl_program p = clCreateProgramWithSource(c, 1, &source, NULL, NULL);
  clBuildProgram(p, 0, NULL, "", NULL, NULL);
  KERNEL("halving");
  size_t global = 1024, local = 64;
  if (global % local) ++global;
  RUN(1, &global, &local);
}
