// Kernels that are written for one shape of group, and do not say which. The search must find it.
// RUN: %{expect} %s --only=correctness

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define X get_local_id(0)
#define Y get_local_id(1)
#define AT (get_global_id(1) * w + get_global_id(0))
#define ARGUMENTS global const float *in, global float *out, int w, int planes

// 32 by 4.
#define ROWS(name, passes)                                          \
  kernel void name(ARGUMENTS) {                                     \
    local float tile[32][32];                                       \
    for (int i = 0; i < passes; i++) tile[Y + 4 * i][X] = in[AT + i]; \
    SYNC;                                                           \
    float sum = 0;                                                  \
    for (int i = 0; i < 8; i++)                                     \
      for (int k = 0; k < 32; k++) sum += tile[k][X] * tile[Y + 4 * i][k]; \
    out[AT] = sum;                                                  \
  }
ROWS(rows_for_each, 8)
ROWS(one_row_too_many, 9) // warning: is past the end of 'tile'

// 32 by 2.
kernel void runs_of_rows(ARGUMENTS) {
  local float tile[16][33];
  for (int i = 0; i < 8; i++) tile[8 * Y + i][X] = in[AT + i];
  SYNC;
  float sum = 0;
  for (int i = 0; i < 8; i++)
    for (int k = 0; k < 8; k++) sum += tile[8 * Y + i][(X & 24) + k];
  out[AT] = sum;
}

// 32 by 8, with larger groups slow to run.
kernel void halo_of_four(ARGUMENTS) {
  local float tile[16][40];
  float sum = 0;
  for (int plane = 0; plane < planes; plane++) {
    SYNC;
    if (Y < 4) tile[Y][X + 4] = tile[Y + 12][X + 4] = in[plane];
    if (X < 4) tile[Y + 4][X] = tile[Y + 4][X + 36] = in[plane];
    tile[Y + 4][X + 4] = in[AT];
    SYNC;
    for (int k = 0; k <= 8; k++) sum += tile[Y + k][X + 4] + tile[Y + 4][X + k];
  }
  out[AT] = sum;
}

// 128 by 1. A group of 16 by 16 has more work-items, but does not fill the line.
#define LINE(name, length)                                          \
  kernel void name(ARGUMENTS) {                                     \
    local float line[length];                                       \
    for (int i = X; i < 160; i += 128) line[i] = in[AT + i];        \
    SYNC;                                                           \
    float sum = 0;                                                  \
    for (int k = 0; k <= 31; k++) sum += line[X + k];               \
    out[AT] = sum;                                                  \
  }
LINE(long_line, 160)
LINE(short_line, 159) // warning: line[159] is past the end of 'line'

// Each group takes tile after tile. A few for each show all that many would.
#define TILES(name, last)                                             \
  kernel void name(ARGUMENTS) {                                       \
    local float line[264];                                            \
    for (int t = get_group_id(0); t < planes; t += get_num_groups(0)) { \
      event_t done = async_work_group_copy(line, in + t * 256, 264, 0); \
      wait_group_events(1, &done);                                    \
      float sum = 0;                                                  \
      for (int k = 0; k < 9; k++) sum += line[X + k];                 \
      out[t * 256 + X] = sum;                                         \
      last;                                                           \
    }                                                                 \
  }
TILES(waits_for_readers, SYNC)
TILES(overwrites_readers, ) // warning: 'line' is written while another work-item reads it

// Sizes that the source holds only as a product or a difference: 144, 120, 24 by 10, and 6 by 5 by 3.
kernel void rows_by_division(ARGUMENTS) {
  local float tile[12][13];
  tile[X / 12][X % 12] = in[get_global_id(0)];
  SYNC;
  out[get_global_id(0)] = tile[X % 12][X / 12];
}
kernel void two_each_and_a_halo(ARGUMENTS) {
  local float line[256];
  line[X] = line[X + 120] = in[get_global_id(0)];
  if (X < 16) line[X + 240] = 0;
  SYNC;
  float sum = 0;
  for (int k = 0; k <= 16; k++) sum += line[X + k] + line[X + 120 + k];
  out[get_global_id(0)] = sum;
}
kernel void apron(ARGUMENTS) {
  local float tile[14][28];
  tile[Y][X] = in[AT];
  if (X < 4) tile[Y][X + 24] = 0;
  if (Y < 4) tile[Y + 10][X] = 0;
  if (X < 4 && Y < 4) tile[Y + 10][X + 24] = 0;
  SYNC;
  float sum = 0;
  for (int j = 0; j <= 4; j++)
    for (int k = 0; k <= 4; k++) sum += tile[Y + j][X + k];
  out[AT] = sum;
}
#define MIRRORS(name, length, id, between)                  \
  kernel void name(ARGUMENTS) {                             \
    local float line[length];                               \
    line[id] = in[get_group_id(0) * length + id];           \
    between;                                                \
    out[get_group_id(0) * length + id] = line[length - 1 - (id)]; \
  }
#define LINEAR (get_local_id(2) * get_local_size(1) + Y) * get_local_size(0) + X
MIRRORS(box, 90, LINEAR, SYNC)

// A race in one group and an unset read in another do not excuse each other.
MIRRORS(odd_line, 192, X, SYNC)
MIRRORS(odd_line_races, 192, X, ) // warning: 'line' is read while another work-item writes it
MIRRORS(nearly_even_line_races, 66, X, ) // warning: 'line' is read while another work-item writes it

// Its first step takes more than 128 work-items.
#define SUMS(name, first)                                   \
  kernel void name(ARGUMENTS) {                             \
    local float sums[196];                                  \
    size_t me = Y * get_local_size(0) + X;                  \
    sums[me] = in[get_group_id(0) * 196 + me];              \
    first;                                                  \
    for (int step = 128; step; step /= 2) {                 \
      if (me < step && me + step < 196) sums[me] += sums[me + step]; \
      SYNC;                                                 \
    }                                                       \
    if (me == 0) out[get_group_id(0)] = sums[0];            \
  }
SUMS(odd_sum, SYNC)
SUMS(odd_sum_races, ) // warning: 'sums' is read while another work-item writes it
