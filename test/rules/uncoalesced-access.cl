// RUN: %{expect} %s --only=uncoalesced-access

#define X get_global_id(0)
#define Y get_global_id(1)

kernel void turned(global float *out, int h) { out[X * h + Y] = 0; } // warning: 'out' a whole row apart // note: dimension 0
kernel void own_row(global float *in, global float *out) {
  for (int k = 0; k < 64; k++) out[X] += in[X * 64 + k]; // warning: 'in' 256 bytes apart // note: its own row
}
kernel void row_pointer(global float *in, global float *out, int n) {
  global float *row = in + X * n;
  for (int k = 0; k < n; k++) out[X] += row[k]; // warning: a whole row apart
}

kernel void along(global float *out, int w) { out[Y * w + X] = 0; }
kernel void increment(global float *out, int step) { out[X * step] = 0; }
kernel void channels(global float *out) { for (int c = 0; c < 3; c++) out[3 * X + c] = 0; }
kernel void grid_stride(global float *out, int n) { for (int i = X; i < n; i += get_global_size(0)) out[i] = 0; }
kernel void gathered(global float *out, global int *at) { out[X] = out[at[X] * 64 + Y]; }
kernel void leader(global float *out, int n) { if (X == 0) for (int k = 0; k < n; k++) out[X * n + k] = 0; }
kernel void group_per_row(global float *out, int n) { out[X * n + get_local_id(1)] = 0; }
kernel void one_per_group(global float *out, int n) { if (get_local_id(0) == 0) for (int k = 0; k < n; k++) out[X * n + k] = 0; }
