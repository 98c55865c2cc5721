// RUN: %{expect} %s --only=misaligned-access
// Types that ask for less alignment get it.

#define ID get_global_id(0)
typedef struct __attribute__((packed)) { uchar tag; float4 value; } record;
typedef uint loose_uint __attribute__((aligned(1)));

kernel void packed(global record *in, global float *out) { out[ID] = in[ID].value.y + length(in[ID].value); }
kernel void loose(global uchar *in, global uint *out) { out[ID] = *(global loose_uint *)(in + ID); }
kernel void strict(global uchar *in, global uint *out) { out[ID] = *(global uint *)(in + ID); } // warning: at byte 1
