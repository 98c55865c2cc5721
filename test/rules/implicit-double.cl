// RUN: %{expect} %s --only=implicit-double -DFLOAT
// RUN: %{expect} %s --only=implicit-double -DDOUBLE
// RUN: %{expect} %s --only=implicit-double -cl-single-precision-constant

#define GAMMA 2.2 // only FLOAT note: it comes from this macro
#define TWICE(x) ((x) + (x))

kernel void scaled(global float *a) { *a = *a * 0.3 + 1.0; } // only FLOAT warning: '0.3' is a double // only FLOAT note: write '0.3f' and '1.0f'
kernel void updated(global float *a) { *a /= 3.; } // only FLOAT warning: '3.'
kernel void circle(global float *a) { *a = 2 * M_PI * *a; } // only FLOAT warning: 'M_PI' // only FLOAT note: 'M_PI_F'
kernel void compared(global float *a) { if (*a > 0.1) *a = 0; } // only FLOAT warning: '0.1'
kernel void rooted(global float *a) { *a = *a * sqrt(2.0); } // only FLOAT warning: '2.0'
kernel void from_macro(global float *a) { a[0] *= GAMMA; a[1] *= GAMMA; } // only FLOAT warning: '2.2'
kernel void macro_argument(global float *a) { *a = TWICE(*a * 1e-3); } // only FLOAT warning: '1e-3'

kernel void suffixed(global float *a) { *a = *a * 0.3f + M_PI_F; }
kernel void only_converted(global float *a) { float x = 0.1; a[0] = x; a[1] = -0.7; }
kernel void folded(global float *a) { *a = 1.0 / 3.0 * 2.0f; }
kernel void cast(global float *a) { *a *= (float)(M_PI / 180.0); }
kernel void exact_comparison(global float *a) { if (*a < 0.0 || *a >= 0.5) *a = 0; }
kernel void chosen(global float *a, int n) { *a = n ? *a : 0.1; }
kernel void integers(global int *a) { *a = *a * 0.1; }
kernel void too_small_for_float(global float *a) { *a = *a * 1e-300 * 1e300; }
kernel void lanes(global float4 *a) { *a *= (float4)(0.1, 0.2, 0.3, 0.4); }
#ifdef DOUBLE
kernel void on_purpose(global double *a) { *a *= 0.1; }
#endif
