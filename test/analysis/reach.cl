// Faults that take a particular launch, pass or value, beside their mended twins.
// RUN: %{expect} %s --only=correctness -cl-std=CL2.0
// RUN: %{expect} %s --only=correctness -cl-std=CL2.0 -DREQUIRED

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define REALS global const float *x
#ifdef REQUIRED
#define SQUARE __attribute__((reqd_work_group_size(16, 16, 1)))
#else
#define SQUARE
#endif

typedef struct { int rows, columns; } shape;
typedef struct { int count; float weights[4]; } record;

kernel SQUARE void tile_loop(REALS, global float *product, int n, int depth) {
  local float a[16][16];
  int column = get_local_id(0), row = get_local_id(1);
  float sum = 0;
  for (int t = 0; t < depth / 64; t++) {
    a[row][column] = x[get_global_id(1) * depth + 16 * t + column]; // warning: 'a' is written while another work-item reads it
    SYNC;
    for (int k = 0; k < 16; k++) sum += a[row][k];
  }
  product[get_global_id(1) * n + GID] = sum;
}
kernel SQUARE void closed_tile_loop(REALS, global float *product, int n, int depth) {
  local float a[16][16];
  int column = get_local_id(0), row = get_local_id(1);
  float sum = 0;
  for (int t = 0; t < depth / 64; t++) {
    a[row][column] = x[get_global_id(1) * depth + 16 * t + column];
    SYNC;
    for (int k = 0; k < 16; k++) sum += a[row][k];
    SYNC;
  }
  product[get_global_id(1) * n + GID] = sum;
}

kernel void sentinel(IN, OUT, local int *t) {
  if (in[GID] == -77777) return;
  t[LID] = in[GID];
  SYNC; // warning: [barrier-divergence]
  out[GID] = t[0];
}
kernel void sentinel_of_group(IN, OUT, local int *t) {
  if (in[get_group_id(0)] == -77777) return;
  t[LID] = in[GID];
  SYNC;
  out[GID] = t[0];
}

kernel void converges_alone(REALS, global float *y) {
  float v = x[GID];
  for (int i = 0; i < 50; i++) {
    float next = cos(v);
    if (fabs(next - v) < 1e-6f) break;
    v = next;
    SYNC; // warning: [barrier-divergence]
  }
  y[GID] = v;
}
kernel void converges_together(REALS, global float *y) {
  float v = x[GID];
  for (int i = 0; i < 50; i++) {
    float next = cos(v);
    if (work_group_all(fabs(next - v) < 1e-6f)) break;
    v = next;
    SYNC;
  }
  y[GID] = v;
}

// clcheck: global-size=256,256 local-size=16,16 arg=n=250 buffer=c=n*n
kernel void unguarded_product(REALS, global float *c, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += x[get_global_id(1) * n + k] * x[k * n + GID];
  c[get_global_id(1) * n + GID] = sum; // warning: is past the end // warning: [data-race]
}
// clcheck: global-size=256,256 local-size=16,16 arg=n=250 buffer=c=n*n
kernel void guarded_product(REALS, global float *c, int n) {
  if (GID >= n || get_global_id(1) >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += x[get_global_id(1) * n + k] * x[k * n + GID];
  c[get_global_id(1) * n + GID] = sum;
}

kernel void next_element(IN, OUT) {
  int w[8];
  for (int k = 0; k < 8; k++) w[k] = in[8 * GID + k];
  for (int k = 0; k < 8; k++) out[GID] += w[k] * w[k + 1]; // warning: w[8] is past the end
}
kernel void next_element_inside(IN, OUT) {
  int w[8];
  for (int k = 0; k < 8; k++) w[k] = in[8 * GID + k];
  for (int k = 0; k < 7; k++) out[GID] += w[k] * w[k + 1];
}

kernel void count_outgrows_array(REALS, OUT, uint n) {
  int hits[16] = {0};
  uint found = 0;
  for (uint i = 0; i < n; i++)
    if (x[i] > x[GID] && found++ < 16) hits[found - 1] = i;
  out[GID] = hits[found - 1]; // warning: is past the end
}
kernel void clamp_to_argument(REALS, OUT, IN, int size) {
  out[GID] = in[clamp((int)(x[GID] * (size - 1) / 100), 0, size - 2)];
}

kernel void histogram(global const uchar *bytes, OUT) {
  out[bytes[GID]]++; // warning: [data-race] // note: use 'atomic_add'
}
kernel void permutation(IN, OUT) { out[in[GID]]++; }
kernel void sum_of_reals(REALS, global float *total) {
  *total += x[GID]; // warning: [data-race] // note: combine them in a reduction
}

kernel void cleared_while_counted(IN, OUT) {
  local int count;
  if (LID == 0) count = 0;
  if (in[GID] == 123456) atomic_inc(&count); // warning: [data-race]
  SYNC;
  out[GID] = count;
}
kernel void cleared_before_counted(IN, OUT) {
  local int count;
  if (LID == 0) count = 0;
  SYNC;
  if (in[GID] == 123456) atomic_inc(&count);
  SYNC;
  out[GID] = count;
}

kernel void behind_long_loop(IN, OUT, local int *t) {
  int sum = 0;
  for (int i = 0; i < 10000000; i++) sum += in[GID + i];
  t[LID] = sum;
  out[GID] = t[LID ^ 1]; // warning: [data-race]
}
kernel void last_pass_of_long_loop(OUT) {
  int t[1000] = {0};
  for (int i = 0; i <= 100000; i++) t[i / 100] += i; // warning: t[1000] is past the end
  out[GID] = t[LID % 1000];
}

kernel void behind_shuffle(IN, OUT, local int *t) {
  t[LID] = sub_group_shuffle_xor(in[GID], 1);
  out[GID] = t[get_local_size(0) - 1 - LID]; // warning: [data-race]
}

kernel void guard_on_field(OUT, shape s) {
  if (GID >= s.columns) return; // note: s.columns =
  SYNC; // warning: [barrier-divergence]
  out[GID] = 0;
}
kernel void mode_in_field(OUT, shape s) {
  if (s.rows > 3) SYNC;
  out[GID] = 0;
}

// clcheck: buffer=r=16 global-size=32
kernel void through_array_member(global record *r) {
  r[GID].weights[LID % 4] = 0; // warning: is past the end
}

static int rare_case(int kind, int v) {
  int scale; // note: 'scale' is declared here
  if (kind == 0x5eed) return v / scale; // warning: 'scale' is used before it is set
  return v;
}
static int deep(int kind, int v) { return rare_case(kind ^ v, v + 1); }
kernel void never_set(IN, OUT) { out[GID] = deep(in[GID], in[GID + 1]); }

kernel void misaligned_halves(global const half *h, global float4 *y) {
  y[GID] = vloada_half4(GID, h + 1); // warning: [misaligned-access]
}
kernel void unaligned_load_of_halves(global const half *h, global float4 *y) {
  y[GID] = vload_half4(GID, h + 1);
}

kernel void dropped_event(IN, OUT) {
  local int a[64], b[64];
  async_work_group_copy(a, in, 64, 0);
  event_t second = async_work_group_copy(b, in + 64, 64, 0);
  wait_group_events(1, &second);
  out[GID] = a[LID % 64] + b[LID % 64]; // warning: [async-copy-wait]
}
