// Made by the host.
#include "next.h"
kernel void k(global int *out, local int *tile, int n) {
  tile[get_local_id(0)] = n;
  out[get_global_id(0) + NEXT] = n;
}
