kernel void k(global float *a) { a[get_global_id(0)] *= 0.9; }
