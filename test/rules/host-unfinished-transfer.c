// RUN: %{expect} %s --only=host-unfinished-transfer
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#define READ(to, size, event) clEnqueueReadBuffer(q, b, CL_FALSE, 0, size, to, 0, NULL, event)
#define WRITE(from, size) clEnqueueWriteBuffer(q, b, CL_FALSE, 0, size, from, 0, NULL, NULL)
extern cl_command_queue q;
extern cl_mem b;
extern void elsewhere(void);

int reads_early(size_t n) {
  int *all = malloc(n * sizeof(int)), sum = 0;
  READ(all, n * sizeof(int), NULL); // note: nothing waits for this transfer
  clFlush(q);
  for (size_t i = 0; i < n; ++i) sum += all[i]; // warning: 'all' is read while
  return sum;
}
void refills(char *staging) {
  for (int round = 0; round < 4; ++round) {
    memset(staging, round, 64); // warning: 'staging' is changed
    WRITE(staging, 64);
  }
}
void frees(size_t size) {
  void *data = calloc(size, 1);
  WRITE(data, size);
  free(data); // warning: 'data' is freed
}
void returns(void) {
  int zero = 0;
  WRITE(&zero, sizeof zero);
} // warning: 'zero' goes out of scope
int waits_for_another(int *first, int *second) {
  cl_event done;
  READ(first, 4, &done);
  READ(second, 4, NULL);
  clWaitForEvents(1, &done);
  return *first +
         *second; // warning: 'second' is read
}
int mapped(void) {
  int *view = clEnqueueMapBuffer(q, b, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
  return *view; // warning: 'view' is read
}

int finishes(int *to) {
  READ(to, 4, NULL);
  clFinish(q);
  return *to;
}
int waits(int *to) {
  cl_event done;
  READ(to, 4, &done);
  clWaitForEvents(1, &done);
  return *to;
}
int later_one_blocks(int *to, int *other) {
  READ(to, 4, NULL);
  clEnqueueReadBuffer(q, b, CL_TRUE, 0, 4, other, 0, NULL, NULL);
  return *to;
}
int reads_what_is_sent(int *from) {
  WRITE(from, 4);
  return *from;
}
int other_half(int *both, int half) {
  READ(both, 4, NULL);
  READ(both + 8 * half, 4, NULL);
  return both[1];
}
int sometimes_waits(int *to, int now) {
  READ(to, 4, NULL);
  if (now) clFinish(q);
  return now ? *to : 0;
}
int others_may_wait(int *to) {
  READ(to, 4, NULL);
  elsewhere();
  return *to;
}
static void send(const int *from) { WRITE(from, 4); }
void caller_waits(void) {
  int value = 1;
  send(&value);
  clFinish(q);
}
