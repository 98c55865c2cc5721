// RUN: %{expect} %s --only=host-build-log -DSILENT
// RUN: %{expect} %s --only=host-build-log -DREADS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#define BUILD(p) clBuildProgram(p, 0, NULL, "", NULL, NULL)
extern void explain(cl_program), done(cl_program, void *);

void number_only(cl_program p) {
  cl_int status = BUILD(p); // only SILENT warning: never read
  if (status) printf("%d\n", status);
}

#ifdef READS
void fixed(cl_program p, cl_device_id d) {
  char log[2048];
  clGetProgramBuildInfo(p, d, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL); // only READS warning: 2048 bytes
}
void sized(cl_program p, cl_device_id d) {
  size_t size;
  clGetProgramBuildInfo(p, d, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  clGetProgramBuildInfo(p, d, CL_PROGRAM_BUILD_LOG, size, malloc(size), NULL);
}
#endif
void other_query(cl_program p, cl_device_id d, cl_build_status *s) {
  clGetProgramBuildInfo(p, d, CL_PROGRAM_BUILD_STATUS, sizeof *s, s, NULL);
}
cl_int wrapper(cl_program p) {
  cl_int status = BUILD(p);
  return status;
}
void elsewhere(cl_program p) {
  if (BUILD(p)) explain(p);
}
void callback(cl_program p) { clBuildProgram(p, 0, NULL, "", done, NULL); }
void binary(cl_context c, cl_device_id d, size_t size, const unsigned char *code) {
  cl_program p = clCreateProgramWithBinary(c, 1, &d, &size, &code, NULL, NULL);
  if (BUILD(p)) abort();
}
