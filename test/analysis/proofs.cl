// What is proved for a stated launch, and what must not be.
// RUN: %{expect} %s --disable=nonstandard-syntax --local-size=16 --global-size=64

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)
#define IN global const int *in
#define OUT global int *out
#define TILE local int *t

kernel void halving(IN, OUT, TILE) { // verdict: data-race=proved
  t[LID] = in[GID];
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) { SYNC; if (LID < s) t[LID] += t[LID + s]; }
  if (LID == 0) out[get_group_id(0)] = t[0];
}
kernel void ping_pong(IN, local int *a, local int *b) { // verdict: data-race=proved
  a[LID] = in[GID];
  for (int s = 1; s < 16; s *= 2) {
    SYNC;
    b[LID] = a[LID] + (LID >= s ? a[LID - s] : 0);
    local int *held = a; a = b; b = held;
  }
}
kernel void tiled(IN, OUT, TILE, int n) { // verdict: data-race=proved barrier-divergence=proved
  for (int i = 0; i < n; i++) { t[LID] = in[i * 16 + LID]; SYNC; out[GID] += t[15 - LID]; SYNC; }
}
kernel void grid_stride(OUT, int n) { // verdict: data-race=proved
  for (int i = GID; i < n; i += get_global_size(0)) out[i] = i;
}
kernel void uniform_base(IN, OUT) { out[in[0] + GID] = 1; } // verdict: data-race=proved
kernel void only_atomics(IN, OUT) { atomic_inc(&out[in[GID]]); } // verdict: data-race=proved
kernel void copied(IN, OUT, TILE) { // verdict: data-race=proved
  event_t e = async_work_group_copy(t, in, 16, 0);
  wait_group_events(1, &e);
  out[GID] = t[15 - LID];
}
kernel void joined_copies(IN, OUT, TILE) { // verdict: data-race=proved
  event_t e = async_work_group_copy(t, in, 16, 0);
  async_work_group_copy(t + 16, in, 16, e);
  e = async_work_group_copy(t + 32, in, 16, e);
  wait_group_events(1, &e);
  out[GID] = t[15 - LID] + t[16 + LID] + t[32 + LID];
}
constant int zeros[64] = {0};
kernel void never_set(OUT) { if (zeros[GID]) *out = GID; } // verdict: data-race=proved
kernel void pixels(write_only image2d_t image) { // verdict: data-race=proved
  write_imagei(image, (int2)(GID % 8, GID / 8), (int4)(GID));
}
kernel void flag_after_barrier(IN) { // verdict: barrier-divergence=proved
  local int again;
  if (LID == 0) again = in[GID];
  SYNC;
  if (again) SYNC;
}
kernel void rounded_up(ushort n) { // verdict: barrier-divergence=proved
  for (uint i = LID; i < (n + 15u) / 16 * 16; i += 16) SYNC;
}

kernel void scatter(IN, OUT) { out[in[GID]] = GID; } // verdict: data-race=undecided
kernel void same_value(OUT) { *out = 1; } // verdict: data-race=undecided
kernel void own_event(IN, TILE, int n) { // verdict: barrier-divergence=undecided
  event_t e[2] = {async_work_group_copy(t, in, 16, 0), async_work_group_copy(t + 16, in, 16, 0)};
  wait_group_events(1, e + LID % 2);
  wait_group_events(2, e);
}
kernel void any_offset(OUT, int by) { out[GID] = out[GID + by]; } // verdict: data-race=undecided
kernel void overflows(OUT, int pitch) { // verdict: data-race=undecided
  if (pitch > 0) out[(int)GID * pitch] = GID;
}
kernel void rare_argument(OUT, uint key) { // verdict: data-race=undecided
  if (key * key * 7 + key == 0x12345678) *out = GID;
}
kernel void late_pass(OUT, int n) { // verdict: data-race=undecided
  for (int i = 0; i < n; i++) out[i == 1 << 28 ? 0 : GID] = GID;
}
kernel void maybe_null(OUT, IN) { if (!in) *out = GID; } // verdict: data-race=undecided
kernel void by_zero(IN) { // verdict: out-of-bounds=undecided
  int a[4];
  a[3u / (uint)in[0]] = 0;
}
kernel void racy_flag(IN, OUT) { // verdict: barrier-divergence=undecided
  out[in[GID]] = 1;
  if (out[0]) SYNC;
}
int elsewhere(void), given(OUT), given_word(ulong);
kernel void unknown_callee(OUT) { out[GID] = elsewhere(); } // verdict: barrier-divergence=undecided data-race=proved // gap: no definition
kernel void unknown_callee_writes(OUT) { given(out); } // verdict: data-race=undecided // gap: no definition
kernel void unknown_callee_casts(OUT) { given_word((ulong)out); } // verdict: data-race=undecided // gap: no definition
kernel void unknown_callee_waits(TILE) { // verdict: data-race=undecided
  t[LID] = LID;
  if (LID) elsewhere(); // gap: no definition
  SYNC;
  t[15 - LID] = LID;
}
static int depth(int n) { return n ? depth(n - 1) : 0; } // gap: recursive
kernel void recursion(int n) { depth(n); } // verdict: out-of-bounds=undecided
kernel void two_entries(OUT, int n) { // verdict: data-race=undecided
  if (n & 1) goto inside;
  while (n > 0) { n--; inside: n--; }
}
