// RUN: %{expect} %s --only=uninitialized-read,compile-warning -Wuninitialized

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define ADD(to, v) to += v

static void set(int *into, int value) { *into = value; }

kernel void accumulator(IN, OUT) {
  int sum; // note: 'sum' is declared here
  for (int i = 0; i < 4; i++)
    ADD(sum, in[i]); // warning: 'sum' is used before it is set [uninitialized-read]
  out[GID] = sum;
}
kernel void one_branch(IN, OUT, int n) {
  int v;
  if (GID < n) v = in[GID];
  out[GID] = v; // warning: 'v' is used before it is set
}
kernel void array_element(OUT) {
  int a[4];
  for (int i = 0; i < 3; i++) a[i] = i;
  for (int i = 0; i < 4; i++) out[GID] += a[i]; // warning: 'a[3]' is used before it is set
}
kernel void local_counter(OUT) {
  local int count;
  atomic_inc(&count); // warning: 'count' is read, but no work-item has written it
  SYNC;
  out[GID] = count;
}
kernel void bins_not_cleared(global const uchar *in, OUT) {
  local int bins[256];
  atomic_inc(&bins[in[GID]]); // warning: no work-item has written it
  SYNC;
  for (int i = LID; i < 256; i += get_local_size(0)) atomic_add(out + i, bins[i]);
}
kernel void partial_group(IN, OUT, int n) {
  local int t[64];
  if (GID < n) t[LID] = in[GID];
  SYNC;
  if (LID == 0)
    for (int i = 0; i < get_local_size(0); i++) out[GID] += t[i]; // warning: no work-item has written it
}

kernel void both_branches(IN, OUT) { int v; if (in[GID]) v = 1; else v = 2; out[GID] = v; }
kernel void by_helper(OUT) { int v; set(&v, 1); out[GID] = v; }
kernel void set_by_first(IN, OUT) { local int v; if (LID == 0) v = in[GID]; SYNC; out[GID] = v; }
kernel void group_fills_it(IN, OUT) { local int t[64]; t[LID] = in[GID]; SYNC; out[GID] = t[63 - LID]; }
kernel void garbage_is_dropped(IN, OUT, int n) {
  local int t[64];
  if (GID < n) t[LID] = in[GID];
  SYNC;
  int twice = 2 * t[LID];
  if (GID < n) out[GID] = twice;
}
kernel void unused_lane(global float4 *out) { float4 v; v.xyz = 1.0f; out[GID] = v; }
kernel void loop_runs(IN, OUT, int n) { int last; for (int i = 0; i < n; i++) last = in[i]; out[GID] = last; }
kernel void filled_by_copy(IN, OUT) {
  local int t[16];
  event_t e = async_work_group_copy(t, in, 16, 0);
  wait_group_events(1, &e);
  out[GID] = t[LID % 16];
}

// Counting into a bin does not clear it.
#define BINS(name, cleared, count)                                  \
  kernel void name(global const uchar *in, OUT) {                   \
    local int bins[512];                                            \
    for (int i = LID; i < cleared; i += get_local_size(0)) bins[i] = 0; \
    SYNC;                                                           \
    count;                                                          \
    SYNC;                                                           \
    for (int i = LID; i < 512; i += get_local_size(0)) atomic_add(&out[i], bins[i]); \
  }
BINS(all_bins_cleared, 512, atomic_inc(&bins[256 + in[GID]]))
BINS(half_the_bins_cleared, 256, atomic_inc(&bins[256 + in[GID]])) // warning: no work-item has written it
BINS(other_bins_scattered, 256, bins[256 + in[GID]] = 1)

// So many stages that the array is overrun are no excuse.
#define STAGES(name, second)                                        \
  kernel void name(OUT, int stages) {                               \
    int state[8][2];                                                \
    for (int s = 0; s < stages; s++) { state[s][0] = 0; second; }   \
    for (int s = 0; s < stages; s++) out[GID] += state[s][0] + state[s][1]; \
  }
STAGES(both_states_set, state[s][1] = 0)
STAGES(one_state_set, ) // warning: is used before it is set
