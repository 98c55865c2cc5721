#include "tile.h"
kernel void fill(global int *out, int n) { out[get_global_id(0)] = n; }
// clcheck: arg=at=8
kernel void pick(global int *to, int at) {
  int t[TILE] = {0};
  to[get_global_id(0)] = t[at + SHIFT];
  to[get_global_id(0)] <<= 40; // NOLINT(shift-range)
}
