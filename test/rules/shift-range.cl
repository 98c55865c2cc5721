// RUN: %{expect} %s --only=shift-range

#define ID get_global_id(0)
#define ROTL(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define BITS 32
static uint rotl(uint x, uint n) { return x << n | x >> (32 - n); }
static uint low_bits(uint n) { return (1u << n) - 1; } // warning: shifted by 32, which OpenCL reduces to 0

kernel void join(global ulong *out, uint high) { *out = high << 32; } // warning: a 32-bit value is shifted by 32 // note: wider
kernel void negative(global int *out) { *out >>= -1; } // warning: reduces to 31
kernel void lanes(global uchar4 *out) { *out = *out << 8; } // warning: 8-bit value
kernel void counted(global ulong *out) {
  for (int i = 0; i < 64; i++) out[ID] |= 1 << i; // warning: shifted by 32 // note: i = 32
}
kernel void in_helper(global uint *out) { *out = low_bits(4) + low_bits(32); }
// clcheck: local-size=64
kernel void by_id(global uint *out) { out[ID] = 1u << get_local_id(0); } // warning: shifted by 32

kernel void wide(global ulong *out, uint high) { *out = (ulong)high << 32; }
kernel void promoted(global uint *out, uchar c) { c <<= 9; *out = c << 24; }
kernel void rotations(global uint *out) { for (int i = 0; i < 4; i++) out[ID] += ROTL(out[ID], 0) + rotl(out[ID], i); }
kernel void ruled_out(global uint *out) { *out = BITS < 32 ? 1u << BITS : 0; if (BITS > 32) *out >>= BITS; }
kernel void masked(global uint *out) { for (int i = 0; i < 64; i++) out[ID] += 1u << (i & 31); }
kernel void bit_set(global uint *out) { for (uint i = 0; i < 64; i++) out[2 * ID + i / 32] |= 1u << i; }
kernel void by_argument(global uint *out, int n) { out[ID] = 1u << n | out[ID] >> out[0]; }
kernel void open_group(global uint *out) { out[ID] = 1u << get_local_id(0); }
kernel void discarded(global uint *out) { uint l = get_local_id(0) % 32; out[ID] = select(~0u >> (32 - l), 0u, (uint)(l == 0)); }
kernel void chosen(global uint *out) { for (int i = 0; i < 64; i++) { uint low = 1u << i, high = 1u << (i - 32); out[ID] += i < 32 ? low : high; } }
kernel void halves(global uint *out) { for (int n = 0; n < 4; n++) { uint x = out[ID], a = x << n, b = x >> (32 - n); out[ID] = a | b; } }
