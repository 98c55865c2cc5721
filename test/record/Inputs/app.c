// app FILE OPTIONS STEP... builds FILE behind a line of its own, and then takes the steps:
//   KERNEL:GLOBAL:LOCAL:OFFSET:ARG,...  launches; an ARG is iVALUE, lBYTES, null, or one of
//                                       the buffers a, b, r (read-only), or s (a's second half)
//   xCOUNT   repeats each later launch       vary     adds the round to each integer
//   threads  makes each launch in 4 threads  crash    aborts
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1024 };
static cl_command_queue queue;
static cl_program program;
static cl_mem buffers[128];
static int rounds = 1, varies;

static void *launch(void *step) {
  char name[32], list[128], *rest;
  size_t global, local, offset;
  sscanf(step, "%31[^:]:%zu:%zu:%zu:%127s", name, &global, &local, &offset, list);
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  for (int round = 0; round < rounds; ++round) {
    char copy[128];
    cl_uint index = 0;
    for (char *arg = strtok_r(strcpy(copy, list), ",", &rest); arg; arg = strtok_r(NULL, ",", &rest)) {
      int value = atoi(arg + 1) + varies * round;
      if (*arg == 'i') clSetKernelArg(kernel, index++, sizeof value, &value);
      else if (*arg == 'l') clSetKernelArg(kernel, index++, value, NULL);
      else clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffers[(int)*arg]);
    }
    clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, local ? &local : NULL, 0, NULL, NULL);
  }
  clFinish(queue);
  return NULL;
}

int main(int count, char **words) {
  static char text[1 << 16], secret[BYTES] = "contents of a buffer";
  const char *parts[] = {"// Made by the host.\n", text};
  FILE *file = fopen(words[1], "r");
  cl_platform_id platform;
  cl_device_id device;
  if (!file || !fread(text, 1, sizeof text - 1, file) || clGetPlatformIDs(1, &platform, NULL)) return 3;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL))
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  program = clCreateProgramWithSource(context, 2, parts, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, words[2], NULL, NULL)) return 4;
  for (const char *name = "abr"; *name; ++name)
    buffers[(int)*name] = clCreateBuffer(
        context, CL_MEM_COPY_HOST_PTR | (*name == 'r' ? CL_MEM_READ_ONLY : 0), BYTES, secret, NULL);
  cl_buffer_region half = {BYTES / 2, BYTES / 2};
  buffers['s'] = clCreateSubBuffer(buffers['a'], 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);

  int threads = 1;
  for (char **step = words + 3; *step; ++step) {
    pthread_t running[4];
    if (**step == 'x') rounds = atoi(*step + 1);
    else if (!strcmp(*step, "vary")) varies = 1;
    else if (!strcmp(*step, "threads")) threads = 4;
    else if (!strcmp(*step, "crash")) abort();
    else {
      for (int i = 0; i < threads; ++i) pthread_create(&running[i], NULL, launch, *step);
      for (int i = 0; i < threads; ++i) pthread_join(running[i], NULL);
    }
  }
  cl_event read;
  cl_ulong time = 0;
  cl_command_queue_properties flags;
  clEnqueueReadBuffer(queue, buffers['b'], CL_TRUE, 0, BYTES, secret, 0, NULL, &read);
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
  printf("result %d, flags %d, profiling %d\n", secret[4], (int)flags,
         clGetEventProfilingInfo(read, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
  return 0;
}
