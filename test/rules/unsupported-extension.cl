// RUN: %{expect} %s --only=unsupported-extension,compile-warning -cl-std=CL1.2

kernel void vendor(global int *out) {
#pragma OPENCL EXTENSION cl_amd_printf : enable // warning: 'cl_amd_printf' is not supported by the generic profile // note: #ifdef cl_amd_printf
}
kernel void misspelt(global int *out) {
#pragma OPENCL EXTENSION cl_khr_int64_base_atomic : enable // warning: did you mean 'cl_khr_int64_base_atomics'?
}
kernel void vendor_function(global uint *out) {
  out[0] = amd_bfe(out[1], 0u, 4u); // error: 'amd_bfe' needs 'cl_amd_media_ops2'
  out[2] = amd_bfm(out[3], 1u);
}
kernel void later_version(global uint *out) {
  *out = sub_group_reduce_add(1u); // error: not available before -cl-std=CL2.0
}

kernel void guarded(global int *out) {
#ifdef cl_nv_pragma_unroll
#pragma OPENCL EXTENSION cl_nv_pragma_unroll : enable
#endif
}
kernel void either(global int *out) {
#if defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#elif defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
}
kernel void now_core(global int *out) {
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
}
kernel void for_the_host(global int *out) {
#pragma OPENCL EXTENSION cl_khr_gl_sharing : enable
}
uint amd_pack(uint a) { return a; }
kernel void own_function(global uint *out) { *out = amd_pack(*out); }
