// RUN: %{expect} %s --only=finite-math -cl-fast-relaxed-math -DFAST
// RUN: %{expect} %s --only=finite-math -cl-finite-math-only -DFAST
// RUN: %{expect} %s --only=finite-math -cl-unsafe-math-optimizations -cl-mad-enable
// RUN: %{expect} %s --only=finite-math

#define X x[get_global_id(0)]

kernel void builtin(global float *x) {
  if (isnan(X)) X = 0; // only FAST warning: the compiler may drop the test 'isnan(X)' [finite-math]
}
kernel void vector_builtin(global float4 *x) {
  X = select(X, 0.0f, isinf(X)); // only FAST warning: may drop the test
}
kernel void unequal_to_itself(global float *x) {
  float value = X;
  X = value != value ? 0 : value; // only FAST warning: 'value != value'
}
kernel void equal_to_infinity(global float *x) {
  if (X == INFINITY) X = MAXFLOAT; // only FAST warning: 'X == INFINITY'
}

kernel void tests_the_bits(global float *x) {
  if (as_uint(X) == 0x7f800000) X = 0;
}
kernel void tests_the_divisor(global float *x) { X = X == 0.0f ? 0.0f : 1 / X; }
kernel void two_values(global float *x, float y) { X = X != y; }
kernel void integers(global int *x, int y) { X = y != y; }
kernel void other_classes(global float *x) { X = signbit(X) + isequal(X, 1.0f); }
