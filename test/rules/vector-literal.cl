// RUN: %{expect} %s --only=vector-literal,compile-warning

#define UP (0.0f, 1.0f, 0.0f, 0.0f) // note: it comes from this macro
static float4 twice(float4 v) { return v + v; }

kernel void initial(global float4 *v) { float4 w = (1, 2, 3, 4); *v = w; } // warning: every lane of the 'float4' // note: '(float4)'
kernel void operand(global int2 *v, int x, int y) { *v += (x, y); } // warning: comma operator
kernel void argument(global float4 *v) { *v = twice((1.0f, 2.0f, 3.0f, 4.0f)); } // warning: comma operator
kernel void doubled(global int2 *v) { *v = (int2)((1, 2)); } // warning: comma operator
kernel void in_macro(global float4 *v) { *v = UP; } // warning: comma operator
kernel void ids(global ulong2 *v) { *v = (get_global_id(0), get_global_id(1)); } // warning: comma operator

kernel void typed(global float4 *v) { *v = (float4)(1, 2, 3, 4); }
kernel void nested(global float4 *v) { *v = (float4)((float2)(1, 2), (3), 4); }
kernel void splat(global float4 *v) { *v = (2.0f); }
kernel void braces(global int2 *v) { int2 w = {1, 2}; *v = w; }
kernel void stepped(global int2 *v, int i) { *v = (i++, i); }
kernel void assigned(global int2 *v, int i) { *v = (i = 2 * i, i + 1); }
