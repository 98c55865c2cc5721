// RUN: %{expect} %s --only=redundant-barrier

#define ME get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define IO local int *t, global int *out
static void sync(void) { barrier(CLK_LOCAL_MEM_FENCE); }

kernel void first(IO) { barrier(CLK_LOCAL_MEM_FENCE); t[ME] = 1; } // warning: orders nothing
kernel void twice(IO) {
  t[ME] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE); // warning: orders nothing
  out[ME] = t[ME ^ 1];
}
// clcheck: local-size=64
kernel void own_slot(IO) {
  t[ME] = 1;
  barrier(CLK_LOCAL_MEM_FENCE); // warning: orders nothing
  out[ME] = t[ME];
}

// clcheck: local-size=64
kernel void exchange(IO) { t[ME] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[ME] = t[ME ^ 1]; }
kernel void shape_unknown(IO) { t[ME] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[ME] = t[ME]; }
kernel void next_pass(IO, int n) {
  for (int i = 0; i < n; i++) {
    t[ME] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ME] += t[ME ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
kernel void counter(IO) { atomic_inc(t); barrier(CLK_LOCAL_MEM_FENCE); out[ME] = atomic_add(t, 0); }
kernel void in_place(global int *in, global int *out) { int v = in[ME + 1]; barrier(CLK_GLOBAL_MEM_FENCE); out[ME] = v; }
kernel void shared_code(IO) { sync(); SYNC; t[ME] = 1; }
kernel void signals(global int *out, global int *done) { out[ME] = 1; barrier(CLK_LOCAL_MEM_FENCE); if (ME == 0) atomic_inc(done); }
kernel void waits(global int *out, global int *go) { if (ME == 0) while (!atomic_or(go, 0)) {} barrier(CLK_LOCAL_MEM_FENCE); out[ME] = 1; }
kernel void called(IO) { t[ME] = 1; barrier(CLK_LOCAL_MEM_FENCE); }
kernel void caller(IO) { called(t, out); out[ME] = t[0]; }
kernel void configured(IO) {
  t[ME] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
#ifdef SHARE
  out[ME] = t[0];
#endif
}
