// RUN: %{expect} %s --only=portability -cl-std=CL1.0 -DV10 -DV11 -DV12
// RUN: %{expect} %s --only=portability -cl-std=CL1.1 -DV11 -DV12
// RUN: %{expect} %s --only=portability -DV12
// RUN: %{expect} %s --only=portability -cl-std=CL2.0 -DV20
// RUN: %{expect} %s --only=portability -cl-std=CL3.0

#define ADD(p) atom_add(p, 1)

kernel void doubles(global float *a) {
  double wide = a[0]; // only V11 warning: 'double' needs '#pragma OPENCL EXTENSION cl_khr_fp64 : enable'
  double2 again = wide;
  a[0] = again.x;
}
#pragma OPENCL EXTENSION cl_khr_fp64 : enable // only V11 note: comes too late
kernel void doubles_enabled(global double *a) { a[0] *= 2; }

kernel void byte_store(global char *text) {
  text[0] = 'a'; // only V10 warning: a store of 8 bits needs
}
kernel void atomics_32(global int *count) {
  atom_inc(count); // only V10 warning: cl_khr_global_int32_base_atomics
}
kernel void volume(write_only image3d_t out) { // only V12 warning: writing to a 3D image needs
  write_imagef(out, (int4)(0), (float4)(0));
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void atomics_64(global long *sum) { ADD(sum); }
kernel void other_tier(global long *most) {
  atom_max(most, 1L); // warning: cl_khr_int64_extended_atomics
}
#pragma OPENCL EXTENSION all : disable // note: it was disabled here
#pragma OPENCL EXTENSION all : enable
kernel void after_disable(global long *sum) {
  ADD(sum); // warning: 'atom_add' on a 64-bit value needs
}

kernel void half_storage(global half *h, global float *f) { f[0] = vload_half(0, h); }
kernel void half_value(global half *h, global float *f) {
  half first = h[0]; // error: cl_khr_fp16 : enable' [missing-extension-pragma]
  f[0] = h[1];
}
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_guarded(global half4 *h) { h[0] += h[1]; }
#endif

#if __OPENCL_C_VERSION__ >= 200
kernel void sub_groups(global uint *out) {
  *out = get_sub_group_size(); // only V20 warning: cl_khr_subgroups
}
kernel void needs_none(global uint *out) { *out = bit_reverse(*out); }
#endif

kernel void byte_load(global char *text, global int *out) { char c = text[0]; c++; *out = c; }
kernel void word_store(global char4 *text) { text[0] = text[1]; }
kernel void double_literal(global float *a) { a[0] = 0.5; }
kernel void reads_volume(read_only image3d_t in, global int *out) { *out = get_image_depth(in); }

typedef double unused_real;
int bitfield_insert_own(int a) { return a; }
kernel void own_function(global int *a) { *a = bitfield_insert_own(*a); }
