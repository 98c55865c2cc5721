// RUN: %{expect} %s --only=host-info-type
#include <CL/cl.h>
#define ASK(name, into) clGetDeviceInfo(d, name, sizeof into, &into, NULL)
extern cl_device_id d;

void too_wide(void) {
  size_t units;
  ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units); // warning: is a 'cl_uint', but is read into 'size_t': 4 of its 8
}
void too_narrow(cl_kernel k) {
  int size;
  clGetKernelWorkGroupInfo(k, d, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL); // warning: the call fails with 4
}
void overruns(void) {
  cl_uint size;
  clGetDeviceInfo(d, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &size, NULL); // warning: 8 bytes are stored in the room of 4
}
void as_double(cl_event e) {
  double end;
  clGetEventProfilingInfo(e, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL); // warning: bits are not converted
}
void list(void) {
  cl_uint sizes[8];
  ASK(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes); // warning: is a list of 'size_t'
}
static void ask(cl_device_info name, size_t size, void *into) {
  clGetDeviceInfo(d, name, size, into, NULL); // warning: CL_DEVICE_IMAGE_SUPPORT
}
void through_helper(void) {
  _Bool has;
  ask(CL_DEVICE_IMAGE_SUPPORT, sizeof has, &has); // note: called from here
}

void right(void) {
  cl_uint units;
  size_t sizes[3];
  ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units);
  ASK(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes);
}
void other_sign(void) {
  int units;
  ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units);
}
void zeroed(void) {
  size_t units = 0;
  ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units);
}
void text(void) {
  char name[128];
  ASK(CL_DEVICE_NAME, name);
  ASK(CL_DEVICE_LOCAL_MEM_SIZE, name);
}
void any_result(void) {
  union { cl_uint small; cl_ulong large; } room;
  ASK(CL_DEVICE_MAX_COMPUTE_UNITS, room);
}
void any_query(cl_device_info name) {
  cl_ulong value;
  ASK(name, value);
}
void size_only(size_t *size) { clGetDeviceInfo(d, CL_DEVICE_NAME, 0, NULL, size); }
