// What drivers accept and Clang rejects is a warning, so that analysis goes on.
// RUN: %{expect} %s --disable=inline-without-static

inline int plain_inline(int i) { return i + 4; }

kernel void k(global float *in, int n, int m) {
  global float2 *pairs = in; // warning: incompatible pointer types
  int a[4];
  if (0 < n < m) // warning: chained comparison
    a[plain_inline(0)] = 1; // warning: [out-of-bounds]
}
