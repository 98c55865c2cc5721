kernel void scale(global real *a, global int *n) {
  a[get_global_id(0)] = a[get_global_id(0)] * GAIN;
  n[get_global_id(0)] <<= BITS;
}
