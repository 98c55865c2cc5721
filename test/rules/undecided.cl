// RUN: %{expect} %s --strict
// RUN: clcheck --no-build %s

#define LID get_local_id(0)
#define GID get_global_id(0)

int elsewhere(int);

kernel void nothing_stated(global int *out) { // note: state assume="global_size(1) == 1 && global_size(2) == 1" assume="len(out) >= global_size(0)"
  out[GID] = 0; // warning: cannot prove that 'out' is free of races // warning: its length is not known
}
// clcheck: local-size=16 global-size=64 buffer=out=4096
kernel void free_argument(global int *out, int pitch) { // note: state assume="pitch <= 65 && pitch >= 1"
  out[GID * pitch] = 0; // warning: free of races // warning: stay in bounds
}
// clcheck: local-size=16 global-size=64 buffer=in=64 buffer=out=64
kernel void scatter(global const int *in, global int *out) {
  out[in[GID] & 63] = 1; // warning: it depends on values in memory
}
kernel void undefined_call(void) {
  elsewhere(1); // warning: 'elsewhere' is not followed // warning: not followed // gap: no definition
}

kernel void touches_nothing(int n) {}
// clcheck: local-size=16 global-size=64 buffer=out=64
kernel void all_stated(global int *out) { out[GID] = 0; }
// clcheck: local-size=16 global-size=64 buffer=out=4096 arg=pitch=64
kernel void argument_stated(global int *out, int pitch) { out[GID * pitch] = 0; }
// clcheck: local-size=16 global-size=64 buffer=out=4096
kernel void argument_assumed(global int *out, int pitch) {
  __builtin_assume(pitch >= 1 && pitch <= 64);
  out[GID * pitch] = 0;
}
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void local_only(void) {
  local int t[16];
  t[LID] = 0;
}
