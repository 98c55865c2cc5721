// RUN: %{expect} %s --only=data-race -cl-std=CL2.0

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define TILE local int *t
#define NEIGHBOUR(t) t[LID ^ 1]

kernel void neighbour(IN, OUT, TILE) {
  t[LID] = in[GID]; // note: work-item 1 writes t[1] here, and work-item 0 reads it with no barrier between
  out[GID] = NEIGHBOUR(t); // warning: 't' is read while another work-item writes it // note: add 'barrier(CLK_LOCAL_MEM_FENCE);' before this line
}
kernel void barrier_goes_outside(IN, OUT, TILE) {
  t[LID] = in[GID];
  if (LID == 0) // note: add 'barrier(CLK_LOCAL_MEM_FENCE);' before this line
    out[GID] = t[1]; // warning: 't' is read
}
kernel void wrong_fence(IN, OUT, global int *stage) {
  stage[GID] = in[GID];
  barrier(CLK_LOCAL_MEM_FENCE); // note: write 'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)'
  out[GID] = stage[GID ^ 1]; // warning: 'stage' is read
}
kernel void between_groups(IN, OUT, global int *stage) {
  stage[GID] = in[GID];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[GID] = stage[get_global_size(0) - 1 - GID]; // warning: a work-item of another group // note: second kernel
}
kernel void back_edge(IN, OUT, TILE, int n) {
  for (int i = 0; i < n; i++) {
    t[LID] = in[GID] + i; // warning: 't' is written while another work-item reads it
    SYNC;
    out[GID] += t[0]; // note: in the loop's next pass
  }
}
static int first(TILE, int mine) {
  if (LID == 0) t[0] = mine; // warning: 't' is written
  SYNC;
  return t[0];
}
kernel void helper_called_twice(IN, OUT, TILE) { out[GID] = first(t, in[GID]) + first(t, in[GID] + 1); }
kernel void lock_step(IN, OUT) {
  local int t[64];
  t[LID] = in[GID];
  SYNC;
  if (LID < 32) {
    t[LID] += t[LID + 32];
    t[LID] += t[LID + 16]; // warning: 't' is read
  }
}
kernel void scan_in_place(IN, TILE) {
  t[LID] = in[GID];
  SYNC;
  if (LID > 0) t[LID] += t[LID - 1]; // warning: 't' is written // note: read into a variable
}
kernel void one_element(IN, OUT) { *out = in[GID]; } // warning: 'out' is written while another work-item writes it // note: no barrier helps
kernel void past_threshold(IN, OUT, int limit) { if (in[GID] > limit) *out = GID; } // warning: 'out' is written
kernel void group_fills_tile_late(OUT) {
  local int t[64];
  t[LID] = GID;
  SYNC;
  out[GID] = t[63 - LID] + t[LID];
  t[63 - LID] = 0; // warning: 't' is written
}
kernel void cleared_beside_atomics(IN, OUT) {
  global int *bins = out + 64 * get_group_id(0);
  if (LID < 64) bins[LID] = 0;
  atomic_inc(bins + in[GID] % 64); // warning: 'out' is written
}
kernel void count_hits(IN, OUT) { if (in[GID] > 0) ++*out; } // warning: 'out' is written
kernel void skips_the_barrier(IN, OUT, TILE, int n) {
  for (int i = 0; i < n; i++) {
    t[LID] = in[GID] + i; // warning: 't' is written
    SYNC;
    out[GID] += t[0];
    if (i & 1) continue;
    SYNC;
  }
}
kernel void rows_overlap(OUT, int w, int h) {
  int x = GID, y = get_global_id(1);
  if (x <= w && y < h) out[y * w + x] = x; // warning: 'out' is written
}
kernel void first_read_is_named(IN, OUT, TILE) {
  t[LID] = in[GID];
  int left = t[LID > 0 ? LID - 1 : 0]; // warning: 't' is read
  out[GID] = left + t[LID ^ 1];
}
kernel void in_one_mode(IN, OUT, TILE, local int *other, int mode) {
  local int *from = other;
  if (mode) from = t;
  t[LID] = in[GID];
  out[GID] = from[LID ^ 1]; // warning: 't' is read
}
void elsewhere(int);
kernel void before_unknown_call(IN, TILE) { t[LID] = in[GID]; elsewhere(NEIGHBOUR(t)); } // warning: 't' is read // gap: no definition
kernel void atomic_and_plain(IN) {
  local int bins[16];
  if (LID < 16) bins[LID] = 0;
  atomic_inc(&bins[in[GID] & 15]); // warning: 'bins' is written
}
kernel void overlapping_vectors(global float *out) { vstore4((float4)(GID), 0, out + 3 * GID); } // warning: 'out' is written
kernel void through_a_pointer(global float *out) { local float whole; out[GID] = fract(out[GID], &whole); } // warning: 'whole' is written
kernel void one_pixel(write_only image2d_t image) {
  write_imagei(image, (int2)(GID / 2, 0), (int4)(GID)); // warning: 'image' is written
}
kernel void copy_too_early(OUT, TILE) {
  t[LID] = LID;
  event_t e = async_work_group_copy(out + GID - LID, t, get_local_size(0), 0); // warning: 't' is read
  wait_group_events(1, &e);
}

kernel void own_element(IN, OUT) { out[GID] += in[GID + 1]; }
kernel void after_barrier(IN, OUT, TILE) { t[LID] = in[GID]; SYNC; out[GID] = NEIGHBOUR(t); }
kernel void halving(IN, TILE) {
  t[LID] = in[GID];
  for (int s = get_local_size(0) / 2; s > 0; s >>= 1) { SYNC; if (LID < s) t[LID] += t[LID + s]; }
}
kernel void interleaved(IN, TILE) {
  t[LID] = in[GID];
  for (int s = 1; s < get_local_size(0); s *= 2) { SYNC; if (LID % (2 * s) == 0) t[LID] += t[LID + s]; }
}
kernel void ping_pong(IN, local int *a, local int *b) {
  a[LID] = in[GID];
  for (int s = 1; s < get_local_size(0); s *= 2) {
    SYNC;
    b[LID] = a[LID] + (LID >= s ? a[LID - s] : 0);
    local int *held = a; a = b; b = held;
  }
}
kernel void grid_stride(OUT, int n) { for (int i = GID; i < n; i += get_global_size(0)) out[i] = GID; }
kernel void pitched(OUT, int w, int h, int pitch) {
  int x = GID, y = get_global_id(1);
  if (x < w && y < h) out[y * pitch + x] = x + y;
}
kernel void two_halves(OUT, int from, int to) { out[to + GID] = out[from + GID + 1]; }
kernel void scatter(IN, OUT) { out[in[GID]] = GID; }
kernel void same_value(IN, OUT) { if (in[GID]) *out = 1; out[1 + GID / 2] = in[GID / 2]; }
kernel void same_value_then_read(OUT, int n) { local int shared; shared = n; out[GID] = shared; }
kernel void only_match(IN, OUT, int key) { if (in[GID] == key) *out = GID; }
kernel void channels(OUT, int n) { for (int c = 0; c < n; c++) out[2 * GID + c] = GID; }
kernel void atomics(IN, OUT) { atomic_add(out, in[GID]); atomic_max(out, 3); }
kernel void reserved_slot(IN, OUT, global int *count) { if (in[GID]) out[atomic_inc(count)] = GID; }
kernel void compare_and_swap(IN, OUT) {
  int seen;
  do seen = *out; while (atomic_cmpxchg(out, seen, seen * in[GID]) != seen);
}
kernel void in_window(IN, OUT, int key) { if (in[GID] <= key && key < in[GID + 1]) *out = GID; }
kernel void own_column(IN, OUT, local int *bins) {
  for (int bin = 0; bin < 4; bin++) bins[bin * get_local_size(0) + LID] = 0;
  bins[in[GID] * get_local_size(0) + LID]++;
  out[GID] = bins[LID];
}
kernel void all_store_the_result(IN, OUT) { out[get_group_id(0)] = work_group_reduce_max(in[GID]); }
kernel void tail_of_row(OUT, int pairs, int width) {
  int x = GID, y = get_global_id(1), left = min(2, width - 2 * x);
  if (x >= pairs) return;
  if (left == 2) vstore2((int2)(x), 0, out + y * width + 2 * x);
  else out[y * width + 2 * x] = x;
}
kernel void all_set_all_lanes(OUT) {
  local int2 corner;
  corner.x = get_group_id(0);
  corner.y = 7;
  SYNC;
  out[GID] = corner.x + corner.y;
}
kernel void last_group(OUT, global int *done) {
  if (LID > 0) return;
  out[get_group_id(0) + 1] = GID;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(done) == get_num_groups(0) - 1)
    for (int g = 0; g < get_num_groups(0); g++) out[0] += out[g + 1];
}
typedef struct { int key, value; } Pair;
kernel void fields(global Pair *p) { p[GID].value = p[GID + 1].key; }
kernel void task(OUT) { *out += 1; }
kernel void one_group(OUT) { out[LID] += 1; }
kernel void one_item_per_group(OUT) { out[get_group_id(0)] += 1; }
kernel void group_per_row(IN, OUT) { if (LID == 0) out[get_global_id(1)] = in[GID]; }
kernel void read_then_local_fence(OUT) { int v = out[GID ^ 1]; SYNC; out[GID] = v; }
kernel void sub_group_exchange(IN, OUT, TILE) {
  t[LID] = in[GID];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[GID] = t[LID ^ 1];
}

// The global id is only a value, or doubles as the local one: one group is meant.
kernel void id_as_value(OUT) { out[LID] = GID; }
kernel void largest_id(OUT, TILE) {
  *t = 0;
  SYNC;
  atomic_max(t, GID);
  SYNC;
  *out = *t;
}
kernel void last_stage(global int *sums, OUT) {
  for (int half_way = get_local_size(0) / 2; half_way > 0; half_way >>= 1) {
    if (LID < half_way)
      sums[GID] = sums[LID] + sums[LID + half_way];
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  if (LID == 0)
    *out = sums[GID];
}
kernel void slot_by_local_id(IN, OUT) { out[LID] = in[GID]; } // warning: another group

// A read of a flag may be stale while others set it, but not while one clears it.
kernel void flag_cleared_too_early(OUT) {
  local int changed;
  int v = out[GID];
  for (;;) {
    if (LID == 0) changed = 0; // warning: 'changed' is written while another work-item reads it
    SYNC;
    if (v > 1) { v /= 2; atomic_or(&changed, 1); }
    SYNC;
    if (!changed) break;
  }
  out[GID] = v;
}
kernel void flag_cleared_in_time(OUT) {
  local int changed;
  int v = out[GID];
  for (;;) {
    if (LID == 0) changed = 0;
    SYNC;
    if (v > 1) { v /= 2; atomic_or(&changed, 1); }
    SYNC;
    if (!changed) break;
    SYNC;
  }
  out[GID] = v;
}

// Ranks differ, but those of others may be the element that a work-item has yet to read.
#define RANKS(name, between)                                             \
  kernel void name(OUT, TILE) {                                          \
    t[LID] = out[GID];                                                   \
    SYNC;                                                                \
    int v = t[LID], rank = 0;                                            \
    for (int i = 0; i < 2; i++)                                          \
      if (out[GID] > i) rank++;                                          \
    between;                                                             \
    t[(LID & ~3) + rank] = v;                                            \
  }
RANKS(rank_stored_too_early, ) // warning: 't' is written while another work-item reads it
RANKS(rank_stored_in_time, SYNC)
kernel void own_stack(IN, OUT, TILE) {
  int first = LID * 4, depth = 0;
  t[first] = 0;
  for (int i = 0; i < 8; i++)
    if (in[GID + i] > 0) t[first + ++depth] = i;
  out[GID] = t[first];
}

// Two values may well fall into one interval.
#define INTERVALS(name, update)                                \
  kernel void name(IN, OUT) {                                  \
    local int counts[16];                                      \
    if (LID < 16) counts[LID] = 0;                             \
    SYNC;                                                      \
    int low = 0, high = 15;                                    \
    while (low < high) {                                       \
      int middle = (low + high) / 2;                           \
      if (in[middle] < out[GID]) low = middle + 1; else high = middle; \
    }                                                          \
    update;                                                    \
    SYNC;                                                      \
    out[GID] = counts[LID % 16];                               \
  }
INTERVALS(interval_counted, counts[low]++) // warning: 'counts' is written while another work-item reads it
INTERVALS(interval_counted_atomically, atomic_inc(&counts[low]))

// Two passes are a repetition, also where the test comes last. So data that makes one is no excuse.
kernel void flag_cleared_in_second_pass(IN, OUT) {
  local int again;
  int left = in[GID] != 0;
  for (;;) {
    if (LID == 0) again = 0; // warning: 'again' is written while another work-item reads it
    SYNC;
    if (left) { left = 0; again = 1; }
    SYNC;
    if (!again) break;
  }
  out[GID] = left;
}
