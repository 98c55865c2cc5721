// Parts with one slice are explored together, and other data is tried on a few groups.
// Neither may lose a fault, invent one, or leave a gap.
// RUN: %{expect} %s --only=correctness

#define LID get_local_id(0)
#define GID get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

static int mixed(int v) {
  for (int i = 0; i < 8; i++) v = (v * 31 + i) ^ (v >> 3) ^ (v << 5) ^ (v / 7) ^ (v % 11);
  return v & 1;
}

#define SHARED(tile_at, array_at, buffer_at) \
  local int tile[64]; \
  int own[4]; \
  if (mixed(LID) > 1) return; \
  for (int i = 0; i < 4; i++) own[i] = i; \
  tile[tile_at] = LID; \
  out[buffer_at] = own[array_at] + LID

kernel void all_parts_sound(global int *out) { SHARED(LID, LID % 4, GID); }
kernel void local_part_fails(global int *out) { SHARED(LID / 2, LID % 4, GID); } // warning: 'tile' is written while another
kernel void private_part_fails(global int *out) { SHARED(LID, LID % 4 + 1, GID); } // warning: own[4] is past the end
kernel void buffer_part_fails(global int *out) { SHARED(LID, LID % 4, GID / 2); } // warning: 'out' is written while another

constant int table[4] = {1, 2, 3, 4};
kernel void data_in_first_group(global const int *in, global int *out) {
  if (get_group_id(0) == 0 && in[GID] == 7777) out[GID] = table[LID % 2 + 3]; // warning: table[4] is past the end
}
kernel void data_in_last_group(global const int *in, global int *out) {
  if (get_group_id(0) == get_num_groups(0) - 1 && in[GID] == 7777)
    out[GID] = table[LID % 2 + 3]; // warning: table[4] is past the end
}

// A vector that is filled lane by lane needs no search, unless a lane is left out and matters.
kernel void lanes_filled(global float *out) {
  float2 p;
  p.x = GID; p.y = 1;
  if (p.y > 0) out[GID] = p.x;
}
kernel void lane_left_out(global float *out) {
  float2 p;
  p.x = GID;
  if (p.yx.x > 0) out[GID] = p.x; // warning: 'p' is used before it is set
}
kernel void lane_filled_on_one_path(global float *out, int n) {
  float2 p;
  p.x = 0;
  if (GID < n) p.y = 1;
  out[GID] = p.y; // warning: 'p' is used before it is set
}

// The first launch is too large and runs out of steps before 'ids', which then
// must not count against the group that fits.
kernel void slow_and_too_large(global int *out) {
  local int tile[128];
  local int ids[32];
  int sum = 0;
  tile[(LID & 3) * 32 + (LID >> 2)] = 0;
  tile[(LID & 3) * 32 + (LID >> 2) + 16] = 0;
  SYNC;
  for (int i = 0, at = 0; i < 1800; i++, at = (at * 5 + 1) % 128) sum += tile[at];
  if (LID < 16) ids[LID] = sum;
  SYNC;
  int id = ids[LID % 32];
  if (LID < 16) out[GID] = id;
}
