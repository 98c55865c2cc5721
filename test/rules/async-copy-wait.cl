// RUN: %{expect} %s

#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define FETCH(to, event) async_work_group_copy(to, in, 16, event)

kernel void never_waits(IN) {
  local int t[16];
  FETCH(t, 0); // warning: the kernel ends without waiting for this copy [async-copy-wait]
}
kernel void barrier_is_no_wait(IN, OUT) {
  local int t[16];
  event_t e = FETCH(t, 0); // note: the copy starts here
  barrier(CLK_LOCAL_MEM_FENCE);
  out[GID] = t[LID]; // warning: t[0] is read while an async copy may still be running
  wait_group_events(1, &e);
}
kernel void waits_for_the_other(IN) {
  local int a[16], b[16];
  event_t e = FETCH(a, 0); // warning: the kernel ends without waiting
  e = FETCH(b, 0);
  wait_group_events(1, &e);
}
kernel void returns_first(IN, int skip) {
  local int t[16];
  event_t e = FETCH(t, 0); // warning: the kernel ends without waiting
  if (skip > 2) return;
  wait_group_events(1, &e);
}
kernel void list_too_short(IN) {
  local int t[16];
  event_t e = FETCH(t, 0);
  wait_group_events(2, &e); // warning: this waits for 2 events, but the list holds 1 [async-copy-wait]
}

kernel void waits(IN, OUT) { local int t[16]; event_t e = FETCH(t, 0); wait_group_events(1, &e); out[GID] = t[LID]; }
kernel void joined(IN) { local int a[16], b[16]; event_t e = FETCH(a, 0); FETCH(b, e); wait_group_events(1, &e); }
kernel void list(IN) { local int a[16], b[16]; event_t e[2] = {FETCH(a, 0), FETCH(b, 0)}; wait_group_events(2, e); }
static void finish(event_t e) { wait_group_events(1, &e); }
kernel void in_helper(IN) { local int t[16]; finish(FETCH(t, 0)); }
kernel void reads_the_source(IN, OUT) { local int t[16]; event_t e = FETCH(t, 0); out[GID] = in[0]; finish(e); }
kernel void double_buffered(IN, OUT, int n) {
  local int t[2][16];
  event_t e = FETCH(t[0], 0);
  for (int i = 0; i < n; i++) {
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    e = FETCH(t[(i + 1) % 2], 0);
    out[GID] += t[i % 2][LID];
  }
  wait_group_events(1, &e);
}
