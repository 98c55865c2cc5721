// RUN: %{expect} %s --only=host-handle-leak
#include <CL/cl.h>
#include <stdlib.h>
#define BUFFER() clCreateBuffer(c, 0, 4, NULL, NULL)
#define RUN(event) clEnqueueTask(q, k, 0, NULL, event)
extern cl_context c;
extern cl_command_queue q;
extern cl_kernel k;
extern cl_mem kept;
extern void take(cl_mem), finished(cl_event, cl_int, void *);

void scratch(void) {
  cl_mem b = BUFFER(); // warning: puts in 'b' is never released
  clSetKernelArg(k, 0, sizeof b, &b);
  RUN(NULL);
}
void last_only(int count) {
  cl_event done;
  for (int i = 0; i < count; ++i) RUN(&done); // warning: lost each time round
  clReleaseEvent(done);
}
void overwritten(void) {
  cl_event done;
  RUN(&done); // warning: never released
  RUN(&done);
  clReleaseEvent(done);
}

void failure_path(void) {
  cl_mem b = BUFFER();
  if (RUN(NULL)) return;
  clReleaseMemObject(b);
}
cl_mem escapes(int how) {
  cl_mem a = BUFFER(), b = BUFFER(), d = BUFFER();
  kept = a;
  take(b);
  return d;
}
void stays_bound(void) {
  cl_mem b = BUFFER();
  clSetKernelArg(k, 0, sizeof b, &b);
}
void released_next_round(int count) {
  cl_event done = NULL;
  for (int i = 0; i < count; ++i) {
    if (done) clReleaseEvent(done);
    RUN(&done);
  }
  clReleaseEvent(done);
}
void by_callback(void) {
  cl_event done;
  RUN(&done);
  clSetEventCallback(done, CL_COMPLETE, finished, NULL);
}
void ends_process(void) {
  cl_mem b = BUFFER();
  exit(b != NULL);
}
int main(void) {
  cl_mem b = BUFFER();
  return clEnqueueWriteBuffer(q, b, CL_TRUE, 0, 4, "abc", 0, NULL, NULL);
}
