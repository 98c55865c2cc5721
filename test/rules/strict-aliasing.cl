// RUN: %{expect} %s --only=strict-aliasing

#define GID get_global_id(0)
#define IN global const uint *in
#define OUT global ulong *out

typedef uint __attribute__((may_alias)) any_uint;
typedef struct { ulong words[2]; int length; } state;

static void absorb(uint *parts, IN) { parts[0] ^= in[GID]; }

kernel void array_as_narrower_words(IN, OUT) {
  ulong word[2] = {0, 0};
  uint *parts = (uint *)word; // warning: 'word' is accessed both as 'ulong' and, through this cast, as 'uint' [strict-aliasing]
  parts[1] = in[GID];
  out[GID] = word[0];
}
kernel void float_as_bits(global const float *x, OUT) {
  float value = x[GID];
  out[GID] = *(uint *)&value; // warning: 'value' is accessed both as 'float'
}
kernel void field_passed_to_helper(IN, OUT) {
  state now = {{1, 2}, 0};
  absorb((uint *)now.words, in); // warning: 'words' is accessed both as
  out[GID] = now.words[0];
}
kernel void reported_once(IN, OUT) {
  uint pair[2] = {in[0], in[1]};
  out[2 * GID] = *(ulong *)pair; // warning: 'pair' is accessed
  out[2 * GID + 1] = *(ulong *)pair + 1;
}

kernel void through_union(IN, OUT) {
  union { ulong whole; uint parts[2]; } word = {0};
  absorb((uint *)&word.whole, in);
  out[GID] = word.whole;
}
kernel void as_bytes(IN, OUT) {
  ulong word = 0;
  ((uchar *)&word)[3] = in[GID];
  out[GID] = word;
}
kernel void other_sign(IN, OUT) {
  int word = 0;
  absorb((uint *)&word, in);
  out[GID] = word;
}
kernel void vector_and_elements(IN, OUT) {
  uint4 word = 0;
  absorb((uint *)&word, in);
  out[GID] = word.x;
}
kernel void marked_type(IN, OUT) {
  ulong word = 0;
  *(any_uint *)&word = in[GID];
  out[GID] = word;
}
kernel void to_builtin(IN, global float *x) {
  uint halves = in[GID];
  x[GID] = vload_half(1, (half *)&halves);
}
kernel void global_memory(IN, OUT) {
  out[GID] = ((global const ulong *)in)[GID] + in[0];
}
