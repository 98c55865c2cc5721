// RUN: %{expect} %s --only=printf-format,compile-warning

#define SHOW(x) printf("%d\n", x)
constant char named[] = "%f\n";

kernel void size(void) { printf("%d", get_global_id(0)); } // warning: '%d' does not match an argument of type 'size_t' // note: write '%lu'
kernel void in_macro(float x) { SHOW(x); } // warning: type 'float' // note: write '%f'
kernel void by_name(int n) { printf(named, n); } // warning: does not match
kernel void reserved(void) { printf("%zu", get_global_id(0)); } // warning: which OpenCL reserves
kernel void star(int n) { printf("%*d", n, n); } // warning: uses '*'
kernel void short_of_arguments(int n) { printf("%d %d", n); } // warning: has no argument
kernel void bare_vector(float4 v) { printf("%.2v4f", v); } // warning: lacks the length modifier // note: '%.2v4hlf'
kernel void wrong_lanes(int2 v) { printf("%v4hld", v); } // warning: type 'int2' // note: '%v2hld'
kernel void buffer_text(global char *s) { printf("%s", s); } // warning: only string literals
kernel void unknown(global int *n) { printf("%n", n); } // warning: not a conversion

kernel void scalars(int i, uint u, float f) { printf("%d %u %5.2f %c %%\n", i, u, f, 'a'); }
kernel void signs(int i, uint u) { printf("%#x %d", i, u); }
kernel void narrow(char c, ushort s) { printf("%hhd %hu %d", c, s, s); }
kernel void wide(long l) { printf("%ld %016lx", l, (ulong)l); }
kernel void sizes(void) { printf("%lu %u", get_global_id(0), (uint)get_local_id(0)); }
kernel void vectors(float4 f, uchar16 c, long2 l) { printf("%2.2v4hlf %v16hhx %v2ld", f, c, l); }
kernel void literals(int n) { printf("%s %.3s", "one", n ? "two" : "six"); }
kernel void pointer(global int *p) { printf("%p", p); }
kernel void plain(void) { printf("100%% done\n"); }
kernel void macro_fits(int n) { SHOW(n); }
