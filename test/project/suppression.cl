// RUN: %{expect} %s --device=pocl

#define ME get_local_id(0)
#define GAMMA 2.2 // NOLINT(implicit-double)

kernel void on_the_line(global int *a) { *a <<= 40; } // NOLINT
kernel void other_rule(global int *a) { *a <<= 40; } // NOLINT(data-race) // warning: [shift-range]
kernel void excepted(global int *a) { *a <<= 40; } // NOLINT(*,-shift-range) // warning: [shift-range]
kernel void excepted_first(global int *a) { *a <<= 40; } // NOLINT(-shift-range,*)
kernel void with_reason(global int *a) { *a <<= 40; } // NOLINT (wraps on purpose)
// NOLINTNEXTLINE(data-race, shift-range)
kernel void below(global int *a) { *a <<= 40; }
kernel void further_below(global int *a) { *a <<= 40; } // warning: [shift-range]
/* NOLINTBEGIN(correctness) */
kernel void in_block(global int *a) { *a <<= 40; }
/* NOLINTEND(correctness) */
kernel void after_block(global int *a) { *a <<= 40; } // warning: [shift-range]
kernel void at_macro(global float *a) { *a *= GAMMA; }
kernel void in_string(global int *a) { *a <<= sizeof "// NOLINT" * 8; } // warning: [shift-range]
kernel void of_compilers(global int *a) { *a == 1; } // NOLINT(compile-warning)

kernel void at_write(global int *a, local int *t) {
  t[ME] = 1; // NOLINT(data-race)
  a[get_global_id(0)] = t[ME ^ 1];
}
kernel void at_read(global int *a, local int *t) {
  t[ME] = 1;
  a[get_global_id(0)] = t[ME ^ 1]; // NOLINT(data-race)
}
