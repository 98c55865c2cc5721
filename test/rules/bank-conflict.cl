// RUN: %{expect} %s --only=bank-conflict

#define X get_local_id(0)
#define Y get_local_id(1)

kernel void column(void) { local float t[32][32]; t[X][Y] = 0; } // warning: 128 bytes apart, so 32 of them
kernel void small_column(void) { local float t[16][16]; t[X][Y] = 0; } // warning: 8 of them
kernel void chunks(local int *t) { for (int k = 0; k < 8; k++) t[8 * X + k] = 0; } // warning: 8 of them

kernel void row(void) { local float t[32][32]; t[Y][X] = 0; }
kernel void padded(void) { local float t[32][33]; t[X][Y] = 0; }
kernel void vectors(local float4 *t) { t[X] = 0; }
kernel void broadcast(local float *t, global float *out) { out[X] = t[32 * Y]; }
kernel void pairs(local float *t) { t[2 * X] = 0; }
// clcheck: local-size=2,32
kernel void narrow_group(local float *t) { t[32 * X + Y] = 0; }
kernel void few(local float *t) { if (X < 2) t[32 * X] = 0; }
kernel void one_lane(local float8 *t) { t[X].s1 = 0; }
