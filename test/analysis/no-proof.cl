// Each kernel fails in some launch. Most hide that from the search behind a rare argument, so
// only the prover's own care keeps them from being proved.
// RUN: %{expect} %s -cl-std=CL2.0 -cl-ext=+cl_intel_subgroups --only=data-race --local-size=4 --global-size=8 --buffer=out=64

#define HASH(k) (((k) * 2654435761u ^ (k) >> 7) * ((k) | 1u) ^ (k) >> 3)
#define RARE (HASH(key) == HASH(123456789u))
#define LID get_local_id(0)
#define GID get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define OUT global int *out, uint key

kernel void later_pass(OUT, int n) { // verdict: barrier-divergence=undecided
  for (int i = 0;; i++) {
    if (RARE && i < LID) continue;
    SYNC;
    if (i >= n) break;
  }
}
kernel void namesake(OUT, uint pass1) { // verdict: out-of-bounds=undecided
  for (uint i = 0; i < 100; i++) if (RARE && pass1 < 8) out[i] = 1;
}
#define EXCHANGE t[LID] = (int4)LID; int4 x = t[RARE ? LID ^ 1 : LID]; SYNC; out[GID] = x.x;
kernel void lane_in_macro(OUT) { local int4 t[4]; EXCHANGE } // verdict: data-race=undecided
kernel void signed_overflow(OUT, int x) { if (RARE && x + 1 < x) out[64] = 1; } // verdict: out-of-bounds=undecided
kernel void quotient_overflow(OUT, int x, int d) { // verdict: out-of-bounds=undecided
  if (RARE && x <= 0 && d < 0 && x / d < 8) out[x / d] = 1;
}
kernel void small_variable(OUT) { // verdict: out-of-bounds=undecided
  int2 v = 0;
  if (RARE) vstore4((int4)1, 0, (int *)&v);
  out[GID] = v.x;
}
kernel void negative_toggle(OUT, int n) { // verdict: out-of-bounds=undecided
  for (int i = 0, x = -1; i < n; i++, x ^= 1) if (RARE) out[x + 1] = 1;
}
kernel void event_stored_late(OUT, global const int *in) { // verdict: data-race=undecided
  local int a[4], b[4];
  event_t e = async_work_group_copy(a, in, 4, 0), f = async_work_group_copy(b, in, 4, 0);
  wait_group_events(1, &e);
  e = f;
  if (RARE) out[GID] = b[LID];
  wait_group_events(1, &e);
}
kernel void made_pointer(ulong p) { *(global int *)p = GID; } // verdict: data-race=undecided
static void count(global atomic_int *to, memory_scope scope) {
  atomic_fetch_add_explicit(to, 1, memory_order_relaxed, scope);
}
kernel void passed_scope(global atomic_int *to) { count(to, memory_scope_work_group); } // verdict: data-race=undecided
kernel void narrow_barrier(OUT, global int *to) { // verdict: data-race=undecided
  out[GID] = GID;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  if (RARE && LID > 0) to[GID] = out[GID - 1];
}
kernel void block_read(read_write image2d_t image) { // verdict: data-race=undecided
  write_imageui(image, (int2)(GID, 0), intel_sub_group_block_read(image, (int2)0) + 1);
}
