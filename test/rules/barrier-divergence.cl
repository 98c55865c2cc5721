// RUN: %{expect} %s --only=barrier-divergence -cl-std=CL2.0

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)

static void meet(void) { SYNC; } // note: the call to 'barrier' is here
static int is_first(void) { return LID == 0; }

kernel void early_return(int n) {
  int i = get_global_id(0); // note: depends on 'get_global_id(0)'
  if (i >= n) // note: 'i >= n' differs for work-item 0
    return;
  barrier(CLK_LOCAL_MEM_FENCE); // warning: 'barrier' is not reached by all work-items of a work-group
}
kernel void one_finding_for_one_condition(void) {
  if (LID < 32) {
    SYNC; // warning: is not reached
    SYNC;
  }
}
kernel void two_conditions(void) {
  if (LID == 0) SYNC; // warning: is not reached
  if (LID == 1) SYNC; // warning: is not reached
}
kernel void on_data(global float *in) {
  if (in[GID] > 0.5f) // note: depends on 'in[GID]'
    SYNC; // warning: is not reached
}
kernel void trip_count(int n) {
  for (int i = LID; i < n; i += get_local_size(0)) // note: ends the loop in different passes
    SYNC; // warning: is not reached
}
kernel void after_break(global int *in) {
  for (int i = 0; i < 8; i++) {
    if (in[GID] == i) break;
    SYNC; // warning: is not reached
  }
}
kernel void after_continue(void) {
  for (int i = 0; i < 2; i++) {
    if (i == LID % 2) continue;
    SYNC; // warning: is not reached
  }
}
kernel void after_goto(void) {
  if (LID & 1) goto done;
  SYNC; // warning: is not reached
done:;
}
kernel void in_helper(void) {
  if (is_first())
    meet(); // warning: 'barrier' in 'meet' is not reached
}
kernel void through_a_flag(void) {
  int works = 0;
  if (LID < 2) works = 1;
  if (works) SYNC; // warning: is not reached
}
kernel void in_a_mode(int mode) {
  if (mode == 37) {
    switch (LID % 4) {
    case 1: SYNC; // warning: is not reached
    }
  }
}
kernel void on_an_atomic(global int *ticket) {
  if (atomic_add(ticket, GID) % 2) SYNC; // warning: is not reached
}
kernel void reduction(global int *out, int n) {
  if (GID < n) out[GID] = work_group_reduce_add(1); // warning: 'work_group_reduce_add' is not reached
}
kernel void in_a_sub_group(void) {
  if (get_sub_group_local_id() == 0) sub_group_barrier(0); // warning: of a sub-group
}
kernel void unequal_count(global int *in, local int *tile) {
  event_t e = async_work_group_copy(tile, in, LID + 1, 0); // warning: argument 3 of 'async_work_group_copy'
  wait_group_events(1, &e);
}
kernel void unequal_source(global int *out) {
  out[GID] = work_group_broadcast(out[GID], LID); // warning: argument 2 of 'work_group_broadcast'
}

kernel void on_group_id(void) { if (get_group_id(0) == 0) SYNC; } // verdict: barrier-divergence=proved
kernel void on_argument(int n) { if (n > 4) SYNC; } // verdict: barrier-divergence=proved
kernel void on_uniform_load(global const int *count) { // verdict: barrier-divergence=proved
  for (int i = 0; i < count[get_group_id(0)]; i++) SYNC;
}
kernel void on_local_flag(global int *in) {
  local int again;
  if (LID == 0) again = in[GID];
  SYNC;
  if (again) SYNC;
}
kernel void on_reduction(global int *in) { if (work_group_any(in[GID])) SYNC; } // verdict: barrier-divergence=proved
kernel void after_rejoin(global int *out) { if (LID == 0) *out = 1; SYNC; } // verdict: barrier-divergence=proved
kernel void return_afterwards(global int *out, int n) { SYNC; if (GID >= n) return; out[GID] = 0; }
kernel void continue_afterwards(global int *out, int n) { // verdict: barrier-divergence=proved
  for (int i = 0; i < n; i++) {
    SYNC;
    if (out[GID] < 0) continue;
    out[GID]++;
  }
}
kernel void rounded_up(int n) {
  int size = get_local_size(0), limit = (n + size - 1) / size * size;
  for (int i = LID; i < limit; i += size) SYNC;
}
kernel void whole_tiles(int tiles) { for (int i = LID; i < tiles * 16; i += 16) SYNC; }
kernel void fixed_total(void) { for (int i = LID; i < 256; i += get_local_size(0)) SYNC; }
kernel void group_from_id(int groups) { if (GID / get_local_size(0) < groups) SYNC; }
kernel void id_cancels(int n) { if (GID - LID < n) SYNC; }
kernel void row_per_group(int rows, local int *t) { if (get_global_id(1) >= rows) return; t[LID] = 0; SYNC; }
kernel void never_false(void) { if (LID < get_local_size(0)) SYNC; } // verdict: barrier-divergence=proved
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void made_uniform(void) { // verdict: barrier-divergence=proved
  if (LID < 32) SYNC;
}
// clcheck: local-size=16 global-size=64 arg=n=48
kernel void stated_launch(int n) { if (GID >= n) return; SYNC; } // verdict: barrier-divergence=proved
kernel void whole_sub_group(global int *out) { // verdict: barrier-divergence=proved
  if (get_sub_group_id() == 0) *out = sub_group_reduce_add(1);
}
kernel void first_lanes(global int *out) { if (LID < 32) out[GID] = sub_group_reduce_add(1); }
kernel void mixed_struct(int n) { // verdict: barrier-divergence=proved
  struct { int mine, all; } s = {LID, n};
  if (s.all) SYNC;
}
