// RUN: %{expect} %s --only=unsigned-wrap

#define ID get_global_id(0)
#define FIRST 0
#define FLOOR0(x) ((x) < 0 ? 0 : (x))

kernel void neighbour(global int *a) { if (ID - 1 >= 0) a[ID] = 1; } // warning: 'ID - 1 >= 0' is always true
kernel void countdown(global int *a, uint n) { for (uint i = n; i >= 0; i--) a[ID] += 1; } // warning: always true
kernel void clamped(global int *a, uint w) {
  uint x = ID - 2; // note: wraps around
  if (x < 0) x = 0; // warning: always false
  if (x >= w) x = w - 1;
  a[ID] = x;
}
kernel void stencil(global int *a) {
  for (int d = -1; d <= 1; d++) if (0 <= ID + d) a[ID] += d; // warning: always true
}
kernel void limited(global int *a, uint x) { a[ID] = max(x - 1, 0u); } // warning: sets no lower limit
kernel void in_macro(global int *a, uint x) { a[ID] = FLOOR0(x - 4); } // warning: always false

kernel void signed_value(global int *a) { if ((int)ID - 1 >= 0) a[ID] = 1; }
kernel void needless(global int *a, uint x) { if (x < 0 || ID + 1 < 0) return; a[ID] = 1; }
kernel void both_ends(global int *a, uint w) { if (ID - 1 >= 0 && ID - 1 < w) a[ID] = 1; }
kernel void both_ends_apart(global int *a, uint w) {
  uint x = ID - 1;
  if (x < 0) return;
  if (x >= w) return;
  a[x] = 1;
}
kernel void needless_clamp(global int *a, uint w) { uint x = ID; if (x < 0) x = 0; if (x >= w) x = w - 1; a[x] = 1; }
kernel void named_limit(global int *a, uint x) { if (x - 1 >= FIRST) a[ID] = 1; }
kernel void cannot_wrap(global int *a, uint x) { if (7 - x % 8 >= 0) a[ID] = 1; }
kernel void can_fail(global int *a, uint n) { for (uint i = n; i > 0; i--) a[ID] += 1; }
kernel void remaining(global int *a, uint n) { uint i = ID; if (i < n) a[i] = clamp(n - i, 0u, 4u); }
