// RUN: clcheck --no-build %s -DVERSION=120
// RUN: clcheck --no-build %s -DVERSION=100 -cl-std=CL1.0
// RUN: clcheck --no-build %s -DVERSION=110 -cl-std=CL1.1
// RUN: clcheck --no-build %s -DVERSION=200 -cl-std=CL2.0
// RUN: clcheck --no-build %s -DVERSION=300 -cl-std=cl3.0 -cl-fast-relaxed-math -cl-nv-verbose
// RUN: not clcheck --no-build %s -DVERSION=120 -cl-std=CL3.0

#if __OPENCL_C_VERSION__ != VERSION || __OPENCL_VERSION__ != 300
#error wrong version
#endif
#if !defined(cl_khr_fp64) || defined(cl_amd_media_ops) || defined(__SPIR__)
#error not the generic profile
#endif

kernel void plain(global float *out) { out[get_global_id(0)] = sqrt(2.0f); }

#if VERSION >= 200
global int total;
kernel void generic_pointer(global int *out) {
  int *p = out;
  // Clang's own headers declare neither of these.
  p[get_global_id(0)] = work_group_reduce_mul(total);
  async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
}
#endif
