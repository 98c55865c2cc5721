// RUN: %{expect} %s --only=nonstandard-syntax -DOLD
// RUN: %{expect} %s --only=nonstandard-syntax -cl-std=CL3.0

#define X_OF(v) (v)[0] // note: it comes from this macro
#define SUM(...) sum(__VA_ARGS__) // only OLD warning: a variadic macro is not OpenCL C 1.2
#define UNUSED(...)
typedef long long huge; // warning: 'long long' is not
struct packet { int length; int body[]; }; // warning: a flexible array member
static int sum(int a, int b) { return a + b; }
static int odd(int n);
static int even(int n) { return n == 0 || odd(n - 1); } // warning: 'odd' is recursive
static int odd(int n) { return n != 0 && even(n - 1); } // note: leads back
static int depth(int n) { return n ? depth(n - 1) + depth(n / 2) : 0; } // warning: 'depth' is recursive

kernel void lane(global float4 *v) { v[0][1] = 0; } // warning: a subscript on a vector // note: write '.y'
kernel void any_lane(global float8 *v, global float *out, int i) { *out = (*v)[i]; } // warning: subscript // note: vstoreN
kernel void in_macro(global float4 *v) { v[0].y = X_OF(v[1]) + X_OF(v[2]); } // warning: subscript
kernel void reserved(global int *a) { *a = sizeof(huge) + (long double)*a; } // warning: 'long double'

kernel void components(global float4 *v) { v[0].y = v[1].s2 + v->x; }
kernel void array_of_vectors(global float4 *v) { float4 rows[2] = {v[0], v[1]}; v[2] = rows[1]; }
kernel void repeated_calls(global int *a) { *a = sum(sum(1, 2), SUM(3, 4)); }
kernel void constant_length(global int *a) { const int n = 2; int t[n]; t[0] = 1; *a = t[0]; }
kernel void longs(global long *a) { unsigned long int x = 1UL << 40; *a = x; }
kernel void gnu(global int *a) { *a = ({ int t = a[1] ?: 2; t * t; }); }
kernel void cases(global int *a) { switch (*a) { case 1 ... 3: *a = 0; } }
