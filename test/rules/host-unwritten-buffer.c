// RUN: %{expect} %s --only=host-unwritten-buffer
#include <CL/cl.h>
#define KERNEL(name) cl_kernel k = clCreateKernel(p, name, NULL)
#define BUFFER(name, size) cl_mem name = clCreateBuffer(c, CL_MEM_READ_WRITE, size, NULL, NULL)
#define SET(index, value) clSetKernelArg(k, index, sizeof(value), &value)
#define RUN() clEnqueueNDRangeKernel(q, k, 1, NULL, &range, NULL, 0, NULL, NULL)
#define READ(from) clEnqueueReadBuffer(q, from, CL_TRUE, 0, 4, host, 0, NULL, NULL)
#define WRITE(to) clEnqueueWriteBuffer(q, to, CL_TRUE, 0, 4, host, 0, NULL, NULL)
extern cl_context c;
extern cl_program p;
extern cl_command_queue q;
extern void fill(cl_mem any);
static const size_t range = 1;
static int host[1];

const char *source =
    "kernel void copy(global const int *in, global int *out) { *out = *in; }\n" // note: reads it here
    "kernel void count(global int *total) { atomic_inc(total); }\n"
    "kernel void sum(global int *total, int n) { for (int i = 0; i < n; ++i) *total += i; }\n"
    "kernel void scratch(global int *room, int n) { *room = 0; for (int i = 0; i < n; ++i) *room += i; }\n"
    "kernel void optional(global int *in, int wanted) { if (wanted) in[1] = *in; }\n";

void never_uploaded(void) {
  KERNEL("copy");
  BUFFER(in, 4); // note: it is created here
  BUFFER(out, 4);
  SET(0, in), SET(1, out);
  RUN(); // warning: kernel 'copy' takes values from 'in'
}
void counts_from_garbage(int rounds) {
  KERNEL("count");
  BUFFER(total, 4);
  SET(0, total);
  for (int i = 0; i < rounds; ++i) RUN(); // warning: from 'total'
}
void adds_to_garbage(int n) {
  KERNEL("sum");
  BUFFER(total, 4);
  SET(0, total), SET(1, n);
  RUN(); // warning: from 'total'
}
void wrong_buffer(cl_mem out) {
  BUFFER(spare, 4);
  READ(spare); // warning: this reads a buffer that nothing has written
}

void uploaded(void) {
  KERNEL("copy");
  BUFFER(in, 4);
  BUFFER(out, 4);
  SET(0, in), SET(1, out);
  WRITE(in);
  RUN();
  READ(out);
}
void clears_it_itself(int n) {
  KERNEL("scratch");
  BUFFER(room, 4);
  SET(0, room), SET(1, n);
  RUN();
}
void stand_in(int wanted) {
  KERNEL("optional");
  BUFFER(in, 8);
  SET(0, in), SET(1, wanted);
  RUN();
}
void escapes(void) {
  BUFFER(data, 4);
  fill(data);
  READ(data);
}
void same_condition(int wanted) {
  BUFFER(data, 4);
  if (wanted) WRITE(data);
  if (wanted) READ(data);
}
void from_last_round(int rounds, const int *is_later) {
  BUFFER(data, 4);
  for (int i = 0; i < rounds; ++i) {
    if (is_later[i]) READ(data);
    WRITE(data);
  }
}
void by_unknown_kernel(cl_kernel k) {
  BUFFER(data, 4);
  SET(0, data);
  RUN();
  READ(data);
}
void through_a_list(int which) {
  BUFFER(first, 4);
  BUFFER(second, 4);
  cl_mem both[] = {first, second};
  WRITE(both[which]);
  READ(first);
}
