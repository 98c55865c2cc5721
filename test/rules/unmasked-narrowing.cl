// RUN: %{expect} %s --only=unmasked-narrowing

#define PUT(p, v) *(p) = v
#define IN global const int *in
#define OUT global uchar *out

static int saturate(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; }
static int twice(int v) { return 2 * v; }
static void store(OUT, int v) { *out = v; }
static void take(OUT, uchar v) { *out = v; }
constant int levels[] = {0, 85, 170, 255};

kernel void shifted(IN, OUT) {
  *out = in[0] >> 16; // warning: from 'int' to 'uchar' can lose bits // note: '& 0xFF'
}
kernel void product(global uchar *a) {
  uchar both = a[0] * a[1]; // warning: can lose bits // note: as large as 65025
  a[2] = both;
}
kernel void total(global uchar *a) { int s = 0; for (int i = 0; i < 9; i++) s += a[i]; a[0] = s; } // warning: can lose bits
kernel void length_of(global const ulong *size, global uint *out) {
  *out = *size; // warning: from 'ulong' to 'uint'
}
kernel void mask_too_wide(IN, OUT) { *out = in[0] & 0x1FF; } // warning: can lose bits
kernel void clamp_too_wide(IN, OUT) { *out = clamp(in[0], 0, 256); } // warning: can lose bits
kernel void one_sided_guard(IN, OUT) { int v = in[0]; if (v < 256) *out = v; } // warning: can lose bits
kernel void long_loop(OUT) { for (int i = 0; i < 300; i++) out[i] = i; } // warning: can lose bits
kernel void as_argument(IN, OUT) { take(out, in[0]); } // warning: can lose bits
kernel void from_helper(IN, OUT) { *out = twice(in[0] & 0xFF); } // warning: can lose bits
kernel void in_macro(IN, OUT) { PUT(out, in[0]); } // warning: can lose bits
kernel void constant_value(OUT) { *out = 300; } // warning: [unmasked-narrowing]
kernel __attribute__((reqd_work_group_size(512, 1, 1))) void large_group(OUT) {
  *out = get_local_id(0); // warning: can lose bits // note: as large as 511
}

kernel void masked(IN, OUT) { *out = (in[0] >> 16) & 0xFF; }
kernel void top_byte(global const uint *in, OUT) { *out = in[0] >> 24; }
kernel void top_half(global const ulong *in, global uint *out) { *out = in[0] >> 32; }
kernel void cast(IN, OUT) { *out = (uchar)in[0]; }
kernel void converted(IN, OUT) { *out = convert_uchar_sat(in[0]); }
kernel void clamped(IN, OUT) { int v = clamp(in[0], 0, 255); *out = v; }
kernel void clamped_by_ifs(IN, OUT) {
  int v = in[0];
  if (v > 255) v = 255;
  if (v < 0) v = 0;
  *out = v;
}
kernel void clamped_by_helper(IN, OUT) { *out = saturate(in[0]); }
kernel void clamped_as_float(global float *in, OUT) {
  int v = clamp(in[0], 0.0f, 1.0f) * 255.0f;
  *out = v;
}
kernel void guarded_element(IN, OUT) { if (in[0] >= 0 && in[0] < 256) *out = in[0]; }
kernel void unsigned_guard(IN, OUT) { int v = in[0]; if ((uint)v < 256u) *out = v; }
kernel void guard_in_bool(IN, OUT) { int v = in[0]; bool fits = v >= 0 && v <= 255; if (fits) *out = v; }
kernel void early_return(IN, OUT) { int v = in[0]; if (v < 0 || v > 255) return; *out = v; }
kernel void short_loop(OUT) { for (int i = 0; i < 256; i++) out[i] = i; }
kernel void average(global uchar *a) { a[0] = (a[1] + a[2]) / 2; }
kernel void mean(global uchar *a) { int s = 0; for (int i = 0; i < 9; i++) s += a[i]; a[0] = s / 9; }
kernel void remainder_of(global const uint *in, OUT) { *out = in[0] % 200; }
kernel void compound(IN, OUT) { *out += in[0]; *out = *out + 1; }
kernel void bitwise(global uchar *a) { a[0] = ~a[1]; a[2] = a[3] ^ ~a[4]; }
kernel void comparison(IN, OUT) { *out = in[0] > in[1]; }
kernel void ids(global int *out, int pitch) {
  int x = get_global_id(0), at = get_global_id(1) * pitch + x;
  ushort lane = get_local_id(0);
  out[at] = lane;
}
kernel void sizes(global int *out, int n) { int bytes = n * sizeof(float); *out = bytes; }
kernel void small_argument(IN, OUT) { store(out, in[0] & 15); }
kernel void table(IN, OUT) { *out = levels[in[0] & 3]; }
kernel void vector_literal(IN, global uchar2 *out) { *out = (uchar2)(in[0], in[1]); }
kernel void lane(global int4 *in, OUT) { int4 v = clamp(*in, 0, 255); *out = v.y; }
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void small_group(global int *out) {
  uchar me = get_local_id(0);
  int left = get_local_id(0) - 1;
  *out = me + left;
}
kernel void strided(OUT) { for (uint i = 0; i < 255; i += 5) out[i] = i + 5; }
kernel void strided_too_far(OUT) { for (uint i = 0; i < 255; i += 5) out[i] = i + 6; } // warning: can lose bits
kernel void off_the_stride(IN, OUT) {
  for (uint i = 0; i < 255; i += 5) { out[i] = i + 5; i += in[i] & 1; } // warning: can lose bits
}
typedef struct { long dims[4], offset; } Layout;
kernel void wide_sizes(global float *a, global uint *out, global const ulong *stored, Layout info, ulong stride, ulong seed) {
  int first = info.offset + get_global_id(0) * stride, count = info.dims[0];
  for (int i = 0; i < count; i++) a[first + i] = 0;
  uint state = seed; // warning: from 'ulong' to 'uint'
  uint place = stored[get_global_id(0)]; // warning: from 'ulong' to 'uint'
  out[place] = state;
}
kernel void split_whole(global const uint *in, global uchar *out) {
  uint word = *in;
  out[0] = word; out[1] = word >> 8; out[2] = word >> 16; out[3] = word >> 24;
}
kernel void split_in_part(global const uint *in, global uchar *out) {
  uint word = *in;
  out[0] = word; // warning: can lose bits
  out[1] = word >> 8; // warning: can lose bits
}
