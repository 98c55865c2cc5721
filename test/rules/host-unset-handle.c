// RUN: %{expect} %s --only=host-unset-handle
#include <CL/cl.h>
#define RUN(event) clEnqueueTask(q, k, 0, NULL, event)
extern cl_command_queue q;
extern cl_kernel k;
extern void fill(cl_event *), die(void);

void never_filled(void) {
  cl_event done; // note: pass '&done'
  RUN(NULL);
  clWaitForEvents(1, &done); // warning: 'done' is used, but was never set
}
void null_kernel(int n) {
  cl_kernel first = NULL, second = k;
  clSetKernelArg(second, 0, sizeof n, &n);
  clSetKernelArg(first, 0, sizeof n, &n); // warning: 'first' is used
}
cl_device_id search(cl_device_id *all, int count, int wanted) {
  cl_device_id chosen;
  for (int i = 0; i < count; ++i) // note: runs to its end
    if (i == wanted) { chosen = all[i]; break; }
  return chosen; // warning: may not have been set
}
void one_branch(int timed) {
  cl_event done;
  if (timed) RUN(&done); // note: this condition is false
  clWaitForEvents(1, &done); // warning: may not have been set
}

void same_condition(int timed) {
  cl_event done;
  if (timed) RUN(&done);
  if (timed) clWaitForEvents(1, &done);
}
void by_helper(void) {
  cl_event done;
  fill(&done);
  clWaitForEvents(1, &done);
}
void at_least_once(int count) {
  cl_event done;
  for (int i = 0; i < count; ++i) RUN(&done);
  clWaitForEvents(1, &done);
}
cl_device_id flagged(cl_device_id *all, int count, int wanted) {
  cl_device_id chosen;
  int i;
  for (i = 0; i < count; ++i)
    if (i == wanted) { chosen = all[i]; break; }
  if (i == count) return NULL;
  return chosen;
}
void dies(int works) {
  cl_event done;
  if (works) RUN(&done); else die();
  clWaitForEvents(1, &done);
}
void null_is_meant(cl_uint waits) {
  cl_mem none = NULL;
  cl_event before = NULL;
  clSetKernelArg(k, 0, sizeof none, &none);
  clEnqueueTask(q, k, waits, &before, NULL);
}
void chained(int count) {
  cl_event last, next;
  for (int i = 0; i < count; ++i) {
    clEnqueueTask(q, k, i > 0, &last, &next);
    last = next;
  }
}
static cl_event never, sometimes;
void global_never_set(void) {
  clWaitForEvents(1, &never); // warning: 'never' is used, but is null
}
void after_release(cl_context context, cl_command_queue queue, int *to) {
  cl_mem data = clCreateBuffer(context, 0, 4, NULL, NULL);
  clReleaseMemObject(data); // note: its last reference is released here
  clEnqueueReadBuffer(queue, data, CL_TRUE, 0, 4, to, 0, NULL, NULL); // warning: 'data' is used, but has been released
}
void released_before_launch(cl_context context, cl_command_queue queue, cl_kernel kernel) {
  cl_mem data = clCreateBuffer(context, 0, 4, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof data, &data);
  clReleaseMemObject(data);
  clEnqueueTask(queue, kernel, 0, NULL, NULL); // warning: argument 0 is used, but has been released
}
void global_set_elsewhere(cl_command_queue queue) { clEnqueueMarkerWithWaitList(queue, 0, NULL, &sometimes); }
void global_used(void) {
  clWaitForEvents(1, &sometimes);
  if (never) clWaitForEvents(1, &never);
}
void retained(cl_context context) {
  cl_mem data = clCreateBuffer(context, 0, 4, NULL, NULL);
  clRetainMemObject(data);
  clReleaseMemObject(data);
  clReleaseMemObject(data);
}
void released_on_one_path(cl_context context, int early) {
  cl_mem data = clCreateBuffer(context, 0, 4, NULL, NULL);
  if (early) clReleaseMemObject(data);
  if (!early) clReleaseMemObject(data);
}
void callers_reference(cl_mem data) {
  clReleaseMemObject(data);
  clReleaseMemObject(data);
}
