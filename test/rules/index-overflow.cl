// RUN: %{expect} %s --only=index-overflow

#define ID ((int)get_global_id(0))
#define AT(y, w) ((y) * (w))

// clcheck: global-size=100000 arg=w=50000
kernel void rows(global float *a, int w) { a[ID * w] = 0; } // warning: 'ID * w' overflows 32 bits
// clcheck: global-size=100000 arg=w=50000
kernel void in_macro(global float *a, uint w) { a[AT(ID, w) + 1] = 0; } // warning: overflows 32 bits
// clcheck: global-size=100000
kernel void divided(global int *a) { a[ID] = ID * ID / 7; } // warning: overflows 32 bits
// clcheck: global-size=10000000
kernel void short_factor(global float *a) { a[mad24(ID, 2, 1)] = 0; } // warning: needs more than 24 bits

kernel void no_facts(global float *a, int w) { a[ID * w] = a[mul24(ID, 4096)]; }
// clcheck: global-size=100000
kernel void open_pitch(global float *a, int w) { a[ID * w] = 0; }
// clcheck: global-size=100000 arg=w=50000
kernel void widened(global float *a, int w) { a[(size_t)ID * w] = 0; }
// clcheck: global-size=100000 arg=w=40000
kernel void fits_unsigned(global float *a, uint w) { a[ID * w] = 0; }
// clcheck: global-size=100000 arg=w=50000
kernel void guarded(global float *a, int w) { if (ID < 1000) a[ID * w] = 0; }
// clcheck: global-size=100000 arg=n=1000
kernel void hashed(global uint *a, uint n) { a[ID] = a[ID * 2654435761u % n] + a[(ID * 50000u) & 255]; }
// clcheck: global-size=100000
kernel void only_stored(global uint *a) { a[ID] = (uint)ID * ID; }
// clcheck: global-size=64 arg=w=100
kernel void wraps_back(global float *a, uint w) { a[(ID - 1u) * w + w] = 0; }
// clcheck: global-size=10000000
kernel void unsigned_factor(global float *a) { a[mul24((uint)ID, 2u)] = 0; }
// clcheck: global-size=1000000
kernel void low_bits(global uint *a) { a[ID] = a[(ID * 16807u) % 1024u]; }
