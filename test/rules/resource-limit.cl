// RUN: %{expect} %s --only=resource-limit

#define ID get_local_id(0)
#define SCRATCH(name, bytes) local uchar name[bytes]; name[ID] = 1; out[ID] = name[ID]
constant uint table[20000] = {1}; // warning: kernel 'big_table' needs 80000 bytes of constant memory
constant uint small_table[100] = {1};
typedef struct { float m[2000]; } settings;

kernel void big_local(global uchar *out) { SCRATCH(a, 1 << 26); } // warning: needs 67108864 bytes of local memory, but the generic profile allows 65536
kernel void together(global uchar *out) {
  SCRATCH(a, 30000);
  SCRATCH(b, 40000); // warning: needs 70000 bytes // note: 'b' takes the most
}
// clcheck: buffer=tile=n*n arg=n=200
kernel void stated(local float *tile, int n) { tile[ID] = 0; } // warning: needs 160000 bytes
kernel void big_table(global uint *out) { *out = table[*out]; }
kernel void by_value(settings s, global float *out) { *out = s.m[1]; } // warning: 8008 bytes of parameters
kernel __attribute__((reqd_work_group_size(128, 128, 1))) void wide(void) {} // warning: groups of 16384 work-items

kernel void exactly(global uchar *out) { SCRATCH(a, 65536); }
kernel void another_kernel(global uchar *out) { SCRATCH(a, 40000); }
kernel void never_used(global uchar *out) { local uchar a[100000]; *out = 0; }
kernel void unstated(local float *tile) { tile[ID] = 0; }
kernel void other_table(global uint *out) { *out = small_table[*out]; }
kernel void by_pointer(constant settings *s, global float *out) { *out = s->m[1]; }
kernel __attribute__((reqd_work_group_size(16, 16, 1))) void usual(void) {}
