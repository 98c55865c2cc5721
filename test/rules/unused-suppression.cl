// RUN: %{expect} %s --enable=unused-suppression

kernel void stale(global float *a) { *a *= 0.9f; } // NOLINT(implicit-double) // warning: no finding of 'implicit-double'
kernel void bare(global float *a) { *a = 0; } // NOLINT // warning: of any rule
kernel void misspelt(global float *a) { *a = 0; } // NOLINT(data-rac) // warning: did you mean 'data-race'?
kernel void half_used(global float *a) { *a *= 0.9; } // NOLINT(implicit-double, data-race) // warning: of 'data-race'
kernel void unpaired(global float *a) { *a = 0; } // NOLINTBEGIN(shift-range) // warning: in pairs

kernel void used(global float *a) { *a *= 0.9; } // NOLINT(implicit-double)
kernel void by_group(global float *a) { *a *= 0.9; } // NOLINT(portability)
kernel void by_pattern(global float *a) { *a *= 0.9; } /* NOLINT(implicit-*): a reason */
kernel void not_run(global float *a) { *a = 0; } // NOLINT(bank-conflict, build-warning)
kernel void foreign(global float *a) { *a = 0; } // NOLINT(readability-magic-numbers)
kernel void quoted(void) { printf("// NOLINT"); }
