// RUN: %{expect} %s --only=misaligned-access

#define ID get_global_id(0)
#define WORD(p) (*(global uint *)(p))
static uint word_at(const uchar *p) { return *(const uint *)p; } // warning: 'bytes' is only 1-byte aligned

kernel void sliding(global uchar *in, global uint *out) {
  out[ID] = *(global uint *)(in + ID); // warning: needs 4-byte alignment is at byte 1 of 'in' // note: vloadN
}
kernel void stored(global float *out) {
  *(global float4 *)(out + 4 * ID + 1) = 0; // warning: 16-byte alignment is at byte 4 // note: vstoreN
}
kernel void in_macro(global uchar *in, global uint *out) { out[ID] = WORD(in + 3 * ID); } // warning: at byte 3
// clcheck: arg=pitch=6
kernel void stated_pitch(global float *in, global float4 *out, int pitch) {
  global float4 *row = (global float4 *)(in + ID * pitch);
  out[ID] = row[0]; // warning: at byte 24
}
kernel void plain_array(global float4 *out) {
  float lanes[8] = {1, 2, 3, 4, 5, 6, 7, 8}; // note: __attribute__((aligned(16)))
  out[0] = *(float4 *)lanes; // warning: 'lanes' is only 4-byte aligned
  out[1] = ((float4 *)lanes)[1];
}
kernel void through_helper(global uchar *in, global uint *out) {
  uchar bytes[4] = {in[0], in[1], in[2], in[3]};
  *out = word_at(bytes);
}
kernel void aligned_array_odd_place(global float4 *out) {
  float lanes[8] __attribute__((aligned(16))) = {1, 2, 3, 4, 5, 6, 7, 8};
  *out = *(float4 *)&lanes[2]; // warning: at byte 8
}

kernel void whole_vectors(global float *in, global float4 *out) { out[ID] = *(global float4 *)(in + 4 * ID); }
kernel void open_pitch(global uchar *in, global float *out, int pitch, int offset) {
  out[ID] = *(global float *)(in + offset + ID * pitch);
}
kernel void offset_from_data(global uchar *in, global int *at, global uint *out) { out[ID] = WORD(in + at[ID]); }
kernel void vector_load(global float *in, global float4 *out) { out[ID] = vload4(0, in + ID); }
kernel void guarded(global uchar *in, global uint *out) { if (ID % 4 == 0) out[ID] = WORD(in + ID); }
kernel void tested_address(global uchar *in, global uint *out) {
  out[ID] = ((size_t)(in + ID) & 3) == 0 ? WORD(in + ID) : in[ID];
}
kernel void promised(global float4 *out) {
  float lanes[8] __attribute__((aligned(16))) = {1, 2, 3, 4, 5, 6, 7, 8};
  *out = ((float4 *)lanes)[1];
}
kernel void narrower(global uchar *out) { uint words[2] = {1, 2}; *out = ((uchar *)words)[ID % 8]; }
kernel void member(global uint *out) {
  struct { uint count; uchar bytes[8]; } held = {1, {2, 3}};
  *out = *(uint *)held.bytes;
}
kernel void triples(global float *in, global float *out) { out[ID] = length(*(global float3 *)(in + 3 * ID)); } // warning: at byte 12
kernel void lanes(global float4 *in, global float *out) { out[ID] = in[ID].z + in[ID].xyz.y; }
