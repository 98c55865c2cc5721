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
