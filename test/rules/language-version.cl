// A file gets one finding, so each case that fires is compiled by itself.
// RUN: %{expect} %s
// RUN: %{expect} %s -DGENERIC
// RUN: %{expect} %s -DGLOBAL
// RUN: %{expect} %s -DBUILT_IN
// RUN: %{expect} %s -DMACRO

// With the version stated, the later code is right, and in 1.2 it is an error.
// RUN: clcheck --no-build --fail-on=gap --disable=data-race -cl-std=CL2.0 -DGENERIC -DGLOBAL -DBUILT_IN -DMACRO %s
// RUN: not clcheck --no-build -cl-std=CL1.2 -DGENERIC %s > %t
// RUN: grep -F '[compile-error]' %t && not grep -F '[language-version]' %t

// No later version takes a plain mistake, and an old device has none.
// RUN: not clcheck --no-build -DGENERIC -DMISTAKE %s | not grep -F '[language-version]'
// RUN: not clcheck --no-build -DGENERIC --profile=minimum-1.2 %s | not grep -F '[language-version]'

static void bump(int *counter) { *counter += 1; }

#ifdef GENERIC
kernel void generic_pointer(global int *a) {
  bump(a + get_global_id(0)); // only GENERIC warning: this is not OpenCL C 1.2 // only GENERIC note: -cl-std=CL3.0
  a[0] = get_global_id(0); // only GENERIC warning: [data-race]
}
#endif
#ifdef GLOBAL
global int calls; // only GLOBAL warning: [language-version]
kernel void program_scope(global int *a) { a[get_global_id(0)] = calls; }
#endif
#ifdef BUILT_IN
kernel void built_in(global int *a) {
  a[get_global_id(0)] = work_group_reduce_add(1); // only BUILT_IN warning: [language-version]
}
#endif
#define WAIT work_group_barrier(CLK_LOCAL_MEM_FENCE)
#ifdef MACRO
kernel void in_macro(void) { WAIT; } // only MACRO warning: [language-version]
#endif

kernel void private_pointer(global int *a) {
  int count = 0;
  bump(&count);
  a[get_global_id(0)] = count;
}
kernel void guarded(global int *a) {
#if __OPENCL_C_VERSION__ >= 200
  WAIT;
#endif
}
constant int limit = 4;
kernel void constant_at_program_scope(global int *a) { a[get_global_id(0)] = limit; }
kernel void later_keyword_as_name(global int *a) {
#if __OPENCL_C_VERSION__ < 200
  int pipe = 1;
  a[get_global_id(0)] = pipe;
#endif
}
kernel void mistaken(void) {
#ifdef MISTAKE
  undeclared = 1;
#endif
}
