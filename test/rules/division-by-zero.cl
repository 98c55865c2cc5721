// RUN: %{expect} %s --only=division-by-zero

#define ID get_global_id(0)
#define SHARE(a, b) ((a) / (b))
static int share(int total, int parts) { return total / parts; } // warning: 'total / parts' divides by zero
static int safe_share(int total, int parts) { return parts ? total / parts : 0; }

kernel void by_id(global int *out) { out[ID] = 100 / (int)ID; } // warning: divides by zero // note: work-item 0
kernel void by_counter(global int *out) {
  for (int i = 0; i < 4; i++) out[ID] += out[ID] % i; // warning: divides by zero // note: i = 0
}
kernel void by_constant(global int *out) { out[ID] /= 0; } // warning: divides by zero
kernel void in_helper(global int *out) { out[ID] = share(out[ID], 2) + share(out[ID], 0); }
kernel void in_macro(global int *out) { out[ID] = SHARE(9, get_local_id(0)); } // warning: a division in 'SHARE
kernel void one_lane(global int4 *out) { out[ID] = out[ID] / (int4)(1, 2, 0, 4); } // warning: divides by zero
// clcheck: arg=n=3
kernel void stated(global int *out, int n) { out[ID] /= n / 4; } // warning: divides by zero // note: n = 3

kernel void by_argument(global int *out, int n) { out[ID] = ID / n + ID % (n - 1); }
kernel void by_data(global int *out, global int *in) { out[ID] /= in[ID]; }
kernel void by_count(global int *out, global int *in) {
  int count = 0;
  for (int i = 0; i < 4; i++) if (in[i] > 0) count++;
  out[ID] /= count;
}
kernel void guarded(global int *out) { if (ID > 0) out[ID] = 100 / ID; }
kernel void guarded_helper(global int *out) { out[ID] = safe_share(9, 0) + safe_share(9, ID); }
kernel void discarded(global int *out) { int i = ID; out[i] = select(100 / i, 0, i == 0); }
kernel void floats(global float *out) { out[ID] = 1.0f / ID; }
kernel void by_size(global int *out) { out[ID] = ID / (get_local_size(0) / 32); }
kernel void distance_to_limit(global int *out, int n) { out[ID] = 100 / (n - (int)ID); }
kernel void halving(global int *out) { for (int s = 8; s > 0; s /= 2) out[ID] += ID / s; }
