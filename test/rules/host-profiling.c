// RUN: %{expect} %s --only=host-profiling
#include <CL/cl.h>
#define RUN(queue) clEnqueueTask(queue, k, 0, NULL, &done)
#define TIME() clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof t, &t, NULL)
extern cl_context c;
extern cl_device_id d;
extern cl_kernel k;
extern cl_ulong t;
extern void drain(void);

void no_flag(void) {
  cl_event done;
  cl_command_queue q = clCreateCommandQueue(c, d, 0, NULL); // note: CL_QUEUE_PROFILING_ENABLE
  RUN(q);
  clFinish(q);
  TIME(); // warning: records no times
  TIME();
}
void no_property(void) {
  cl_event done;
  const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue q = clCreateCommandQueueWithProperties(c, d, list, NULL);
  RUN(q);
  clFinish(q);
  TIME(); // warning: records no times
}
void only_flushed(cl_command_queue q, int count) {
  for (int i = 0; i < count; ++i) {
    cl_event done;
    RUN(q); // note: nothing waits
    clFlush(q);
    TIME(); // warning: before its command is complete
    clFinish(q);
  }
}

void flag_by_option(int timed) {
  cl_event done;
  cl_command_queue_properties flags = 0;
  if (timed) flags |= CL_QUEUE_PROFILING_ENABLE;
  cl_command_queue q = clCreateCommandQueue(c, d, flags, NULL);
  RUN(q);
  clWaitForEvents(1, &done);
  TIME();
}
void property(void) {
  cl_event done;
  cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue q = clCreateCommandQueueWithProperties(c, d, list, NULL);
  RUN(q);
  drain();
  TIME();
}
void blocking_read(cl_command_queue q, cl_mem b) {
  cl_event done;
  RUN(q);
  clEnqueueReadBuffer(q, b, CL_TRUE, 0, sizeof t, &t, 0, NULL, NULL);
  TIME();
}
void blocks_itself(cl_command_queue q, cl_mem b) {
  cl_event done;
  clEnqueueReadBuffer(q, b, CL_TRUE, 0, sizeof t, &t, 0, NULL, &done);
  TIME();
}
void polls(cl_command_queue q) {
  cl_event done;
  RUN(q);
  while (TIME() != CL_SUCCESS) {}
}
struct Stream { cl_command_queue queue; };
void open_plain(struct Stream *s, cl_context in, cl_device_id on) { s->queue = clCreateCommandQueue(in, on, 0, NULL); }
void initialised(cl_command_queue q) {
  struct Stream s = {q};
  cl_event done;
  RUN(s.queue);
  clFinish(q);
  TIME();
}
