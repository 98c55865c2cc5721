// RUN: %{expect} %s --only=out-of-bounds,compile-warning

#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define AT(i) table[i]
#define GROUP(n) __attribute__((reqd_work_group_size(n, 1, 1)))

constant int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static int lookup(constant int *from, int i) { return from[i]; } // warning: table[8] is past the end
typedef struct { int part[4]; int sum; } Record;

kernel void constant_index(OUT) { int a[4] = {0}; *out = a[4]; } // warning: a[4] is past the end of 'a', which has 4 elements [out-of-bounds]
kernel void one_pass_too_many(OUT) {
  int a[4]; // note: 'a' is declared here
  for (int i = 0; i <= 4; i++)
    a[i] = i; // warning: a[4] is past the end // note: when i = 4
  *out = a[0];
}
kernel void counts_down(OUT) { for (int i = 7; i >= 0; i--) *out += table[i - 1]; } // warning: table[-1] is before the start
kernel void doubling(OUT) { for (int i = 1; i <= 8; i *= 2) *out += AT(i); } // warning: table[8]
kernel void in_helper(OUT) { *out = lookup(table, 8); } // note: 'lookup' is called here
kernel void loose_guard(OUT) { if (LID <= 8) out[GID] = table[LID]; } // warning: table[8]
kernel void loose_clamp(IN, OUT) { out[GID] = table[clamp(in[GID], 0, 8)]; } // warning: table[8]
kernel void loose_test(IN, OUT) { int v = in[GID]; if (v >= 0 && v < 9) out[GID] = table[v]; } // warning: table[8]
kernel void loose_remainder(global uint *a) { a[GID] = table[a[GID] % 9]; } // warning: table[8]
kernel void clamped_argument(OUT, int n) { for (int i = 0; i < min(n, 9); i++) *out += table[i]; } // warning: table[8]
kernel void left_neighbour(OUT) { local int t[64]; t[LID - 1] = 0; } // warning: t[-1] is before the start
kernel void before_a_buffer(IN, OUT) { int i = GID; out[i] = in[i - 1]; } // warning: in[-1] is before the start of 'in'
kernel void past_a_row(OUT) {
  int m[4][4] = {0};
  for (int j = 0; j < 5; j++) *out += m[1][j]; // warning: index 4 is outside an array of 4 elements in 'm'
}
kernel void past_a_member(global Record *r) {
  for (int i = 0; i < 5; i++) r[GID].part[i] = 0; // warning: index 4 is outside
}
kernel void wide_load(global float4 *out) { float a[6] = {0}; *out = vload4(1, a); } // warning: a[6] is past the end
kernel GROUP(32) void group_too_large(void) { local int t[16]; t[LID] = 0; } // warning: t[16]
kernel GROUP(32) void list_too_short(IN) {
  local int list[8], used;
  if (LID == 0) used = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in[GID] > 3) list[atomic_inc(&used)] = 1; // warning: list[8]
}
// clcheck: global-size=128 buffer=out=100
kernel void range_too_large(OUT) { out[GID] = 0; } // warning: is past the end of 'out', which has 100 elements
// clcheck: buffer=out=n
kernel void guard_off_by_one(OUT, int n) { if (GID <= n) out[GID] = 0; } // warning: is past the end of 'out'
// clcheck: local-size=16 buffer=scratch=16
kernel void local_argument(local int *scratch) { scratch[LID + 1] = 0; } // warning: scratch[16]
kernel void copy_too_long(IN) {
  local int t[16];
  event_t e = async_work_group_copy(t, in, 17, 0); // warning: t[16] is past the end
  wait_group_events(1, &e);
}
kernel void null_pointer(OUT) { global int *p = 0; if (GID > 0) p = out; *p = 1; } // warning: a null pointer

kernel void exact_loop(void) { int a[4]; for (int i = 0; i < 4; i++) a[i] = i; } // verdict: out-of-bounds=proved
kernel void halving(void) { int a[9]; for (int i = 8; i > 0; i >>= 1) a[i] = i; } // verdict: out-of-bounds=proved
kernel void group_fits(void) { local int t[64]; t[LID] = 0; } // verdict: out-of-bounds=undecided
kernel void halo(void) { local int t[18]; t[LID + 2] = 0; }
kernel void tile(void) { local int t[16][17]; t[get_local_id(1)][LID + 1] = 0; }
kernel void range_fits(OUT) { out[GID] = table[GID]; } // verdict: out-of-bounds=undecided
kernel void argument_fits(OUT, int n) { for (int i = 0; i < n; i++) *out += table[i]; }
kernel void index_from_memory(IN, OUT) { out[GID] = table[in[GID]]; }
kernel void byte_from_memory(IN, OUT) { out[GID] = table[in[GID] & 0xFF]; }
kernel void one_based_code(IN, OUT) { out[GID] = table[in[GID] - 1]; }
kernel void count_from_memory(IN, OUT) { for (int i = 0; i < in[0]; i++) *out += table[i]; }
kernel GROUP(64) void limit_from_memory(IN, OUT) { if (LID < in[0]) out[GID] = table[LID]; }
kernel void key_is_present(IN, OUT) {
  int i = 0;
  for (; i < 8; i++) if (table[i] == in[GID]) break;
  out[GID] = table[i];
}
kernel void mask_in_memory(IN, OUT) { int i = GID; if (in[i]) out[i] = in[i - 1]; }
kernel void offset_argument(IN, OUT, int shift) { int i = GID; out[i] = in[i - shift]; }
kernel void guarded_neighbour(IN, OUT) { int i = GID; if (i > 0) out[i] = in[i - 1]; }
kernel void guard_in_bool(OUT) { bool fits = LID < 8 && GID > 1; if (fits) out[GID] = table[LID]; }
kernel void pointer_out_of_range(OUT) { constant int *p = table + LID - 1; if (LID >= 1 && LID < 9) out[GID] = *p; }
kernel void flat_walk(OUT) { int m[4][4] = {0}; for (int j = 0; j < 16; j++) *out += m[0][j]; }
// clcheck: local-size=64 global-size=128 buffer=out=1024
kernel void queue(OUT, global uint *next, uint n) { uint j = atomic_inc(next); if (j < n) out[j * 64] = j; }
// clcheck: global-size=128 buffer=in=128
kernel void one_column(IN, OUT, int n) { for (int j = 0; j < n; j++) out[GID] += in[GID * n + j]; }
kernel void length_limits_itself(IN, OUT) {
  int n = in[0], i = 0;
  for (; i < n; i++) *out += i;
  for (int j = 0; j < n; j++) *out += table[j];
}
kernel void dead_branch(OUT) { for (int i = 0; i < 16; i++) if (i < 8) *out += table[i]; }
kernel void unrelated_guard(OUT) { local int t[64]; t[LID] = 0; if (LID < 256) out[GID] = 1; }
kernel void for_larger_groups(void) {
  local int t[64];
  t[LID] = 0;
  if (get_local_size(0) >= 256 && LID < 128) t[LID + 128] = 0;
}
kernel GROUP(16) void reduction(void) { // verdict: out-of-bounds=proved
  local int t[16];
  for (int s = 1; s < 16; s *= 2) if (LID % (2 * s) == 0) t[LID + s] = 0;
}
// clcheck: global-size=128 buffer=out=n
kernel void guarded_buffer(OUT, int n) { if ((int)GID < n) out[GID] = 0; } // verdict: out-of-bounds=proved

// An angle may be a whole half turn.
kernel void next_bin(global const float2 *slope, global int *out) {
  int bins[9] = {0};
  float2 d = slope[get_global_id(0)];
  bins[clamp((int)(fabs(atan2pi(d.y, d.x)) * 9), 0, 8) + 1]++; // warning: bins[9] is past the end
  out[get_global_id(0)] = bins[0];
}
kernel void own_bin(global const float2 *slope, global int *out) {
  int bins[9] = {0};
  float2 d = slope[get_global_id(0)];
  bins[clamp((int)(fabs(atan2pi(d.y, d.x)) * 9), 0, 8)]++;
  out[get_global_id(0)] = bins[0];
}
